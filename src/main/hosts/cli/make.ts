// Making datasets, conflicting videos and single questions.

import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Input } from '../../../shared/api';
import { FORMATS, type Format } from '../../../shared/benchmarks/registry';
import { type Aspect, recordText } from '../../../shared/benchmarks/tempcompass';
import type { Story } from '../../../shared/benchmarks/tempcompass-schemas';
import type { Cut, MediumDetail } from '../../../shared/curation/make-api';
import { importedText } from '../../../shared/curation/making';
import { AppError } from '../../../shared/errors';
import type { Box } from '../../../shared/geometry';
import { KINDS } from '../../../shared/items';
import { count } from '../../../shared/text';
import { decimal, repeated, time } from './flag-values';
import { rendering } from './follow';
import { type SourceFlags, sourceOf, withSourceFlags } from './gaze';
import { addQuestionsCommand } from './make-brief';
import { aspectOption, type Flags } from './make-flags';
import { addStreamGazeCommands, addTempCompassCommands } from './make-questions';
import { type Session, wholeNumber } from './session';
import { columns } from './text';

function box(value: string): Box {
  const corners = value.split(',').map(wholeNumber(0));
  if (corners.length !== 4) throw new InvalidArgumentError('Give x1,y1,x2,y2 in pixels.');
  return corners as Box;
}

function facet(given: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, value] = /^([^=]+)=(.+)$/.exec(given) ?? [];
  if (!name || !value) throw new InvalidArgumentError('Give NAME=VALUE.');
  return { ...earlier, [name]: value };
}

function detailText({ name, path, records, episodes, actions, items }: MediumDetail): string {
  const span = ({ start, end }: { start: number; end: number }) => `${start.toFixed(2)}-${end.toFixed(2)} s`;
  const names = (things: { name: string }[]) => things.map((thing) => thing.name).join(', ');
  const rows = [
    ...records.map((record) => ['record', record.aspect, `${record.subject}: ${recordText(record)}`]),
    ...episodes.map((episode) => [
      'episode',
      span(episode),
      `${episode.main?.name ?? '(no objects yet)'}; in: ${names(episode.inside)}; out: ${names(episode.outside)}`,
    ]),
    ...actions.map((action) => ['action', span(action), action.text]),
  ];
  return `${name} (${path}), ${count(items.length, 'item')}\n${columns(rows)}`.trimEnd();
}

function addDatasetCommands(make: Command, session: Session): void {
  make
    .command('dataset')
    .description('start an empty dataset')
    .argument('<name>')
    .addOption(new Option('--format <format>').choices(Object.keys(FORMATS)).default('custom'))
    .action(async (name: string, { format }: { format: Format }) => {
      const made = await session.call('make.create', { name, benchmark: format });
      session.print(made, () => `Made the dataset "${made.name}".`);
    });

  withSourceFlags(
    make.command('add').option('--gaze <file>', "the video's raw gaze (default: a file with the video's name)"),
  )
    .description('add videos or pictures, which stay where they are')
    .argument('<dataset>')
    .argument('<paths...>', 'files or folders')
    .action(async (dataset: string, paths: string[], flags: SourceFlags & { gaze?: string }) => {
      session.fetchFfmpegIfMissing();
      const added = await session.call('make.add', {
        dataset,
        paths,
        gaze: flags.gaze ? sourceOf(flags.gaze, flags) : undefined,
      });
      session.warn(added.warnings);
      session.print(added, () => added.names.join('\n'));
    });

  make
    .command('remove')
    .description('take videos or pictures out, with the questions made from them; their files stay')
    .argument('<dataset>')
    .argument('<media...>')
    .option('--person <name>', "who is doing this (default: the system's user)")
    .action(async (dataset: string, media: string[], { person }: { person?: string }) => {
      const change = await session.call('make.remove', { dataset, media, person });
      session.print({ change }, () => `${change.summary}. "review undo" takes that back.`);
    });

  make
    .command('show')
    .description("print a video's records, episodes and actions")
    .argument('<dataset>')
    .argument('<media>')
    .action(async (dataset: string, media: string) => {
      const detail = await session.call('make.medium', { dataset, media });
      session.print(detail, () => detailText(detail));
    });

  make
    .command('import')
    .description("read StreamGaze's metadata CSV, a table of actions, or TempCompass's meta_info.json")
    .argument('<dataset>')
    .argument('<file>')
    .option('--media <name>', 'the video that it is for, if it has no video_name column')
    .option('--videos <dir>', 'where the videos that the metadata names are')
    .action(async (dataset: string, path: string, flags: { media?: string; videos?: string }) => {
      const report = await session.call('make.import', { dataset, path, ...flags });
      session.warn([], report.faults);
      session.print(report, () => importedText(report));
    });

  make
    .command('item')
    .description('add one question')
    .argument('<dataset>')
    .argument('<media>')
    .requiredOption('--question <text>')
    .requiredOption(
      '--answer <text>',
      "an option's text or letter, yes or no, free text, a number, spans (2-5, 8-10) or x1,y1,x2,y2",
    )
    .option('--option <text>', 'repeat for each', repeated)
    .addOption(
      new Option('--kind <kind>', "for a table, with no option (default: the benchmark's, or from the answer)").choices(
        KINDS.filter((kind) => kind !== 'choice'),
      ),
    )
    .option('--task <task>', 'for a benchmark that has tasks')
    .option('--facet <name=value>', 'a facet that the benchmark file names; repeat for each', facet)
    .option('--tag <name>', 'a tag, a TempCompass aspect or a VisualNeedle category', repeated)
    .option('--start <time>', 'the first moment that the model sees', time)
    .option('--at <time>', 'when it is asked, which is the last', time)
    .option('--box <x1,y1,x2,y2>', 'the target in a picture', box)
    .option('--also-right <text>', 'repeat for each', repeated)
    .option('--always-wrong <text>', 'repeat for each', repeated)
    .option('--persona <text>', 'for VideoAutoBench: who asks')
    .option('--rejected <text>', 'for VideoAutoBench: the answer that lost')
    .option('--person <name>', "who wrote it (default: the system's user)")
    .action(
      async (
        dataset: string,
        media: string,
        flags: Flags<'make.item'> & {
          option?: string[];
          tag?: string[];
          facet?: Record<string, string>;
          at?: number;
          box?: Box;
        },
      ) => {
        const added = await session.call('make.item', {
          ...flags,
          dataset,
          media,
          options: flags.option,
          groups: flags.tag,
          facets: flags.facet,
          end: flags.at,
          target: flags.box,
        });
        session.print(added, () => `Added ${added.items.join(' and ')}`);
      },
    );
}

interface SetFlags extends Omit<Cut, 'path'>, Partial<Story> {
  secondStart?: number;
  secondEnd?: number;
  secondSpeed?: number;
  factor?: number;
  id?: string;
  out?: string;
}

function addSetCommands(make: Command, session: Session): void {
  const command = (kind: Input<'make.set'>['recipe']['kind'], about: string, shows: string) =>
    make
      .command(kind)
      .description(about)
      .argument('<dataset>')
      .argument('<clip>')
      .option('--start <time>', 'trim the clip from this time', time)
      .option('--end <time>', 'and up to this one', time)
      .option('--speed <n>', 'play it this many times as fast', decimal)
      .option('--id <name>', "the X in the videos' names (default: the file's name)")
      .option('--out <dir>', 'where to write (default: made/<dataset>/videos in the workspace)')
      .option('--subject <text>', 'for the records: who or what is shown')
      .option('--shows <text>', `for the records: ${shows}`)
      .action(async (_dataset, _clip, ...rest) => {
        const command = rest.at(-1) as Command;
        const [dataset, path, second] = command.args as [string, string, string?];
        const { start, end, speed, secondStart, secondEnd, secondSpeed, factor, id, out, ...story } =
          command.opts<SetFlags>();
        const { shows: said } = story;
        if (said === undefined && Object.keys(story).length) throw new AppError('input', 'A record needs --shows too.');
        const recipe = {
          ...{ kind, factor, id, clip: { path, start, end, speed } },
          second:
            second === undefined ? undefined : { path: second, start: secondStart, end: secondEnd, speed: secondSpeed },
        };
        const made = await rendering(session, () =>
          session.call('make.set', {
            dataset,
            recipe,
            out,
            story: said === undefined ? undefined : { ...story, shows: said },
          }),
        );
        session.print(made, () => made.videos.map((video) => `Wrote ${video.path}`).join('\n'));
      });
  const typed = (command: Command, aspect: Aspect) =>
    command
      .addOption(aspectOption(`for the records (default: ${aspect})`))
      .option('--type <type>', 'and its fine type');

  typed(command('clip', 'trim a clip or change its speed: X', 'what the subject does'), 'action');
  typed(command('reverse', 'make X and X_reverse', 'what the subject does'), 'direction').option(
    '--other <text>',
    'and what it does backwards',
  );
  command('speeds', 'stack two speeds: X_concat_0, _1 and _2', 'what the subject does').option(
    '--factor <n>',
    "the changed copy's speed (default: 2)",
    decimal,
  );
  command('order', 'join two clips at once and in both orders: X_Y_0, _1 and _2', 'the first event')
    .argument('<second>')
    .option('--second-start <time>', 'as --start, for the second clip', time)
    .option('--second-end <time>', 'as --end', time)
    .option('--second-speed <n>', 'as --speed', decimal)
    .option('--other <text>', 'for the records: the second event');
}

export function addMakeCommands(program: Command, session: Session): void {
  const make = program.command('make').description('make datasets, conflicting videos and questions');
  for (const add of [
    addDatasetCommands,
    addQuestionsCommand,
    addSetCommands,
    addTempCompassCommands,
    addStreamGazeCommands,
  ])
    add(make, session);
}
