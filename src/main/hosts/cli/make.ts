// Making datasets, videos and questions.
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Input } from '../../../shared/api';
import type { Cut, Made, MediumDetail, Story, Thresholds } from '../../../shared/curation/make-api';
import {
  ASPECTS,
  type Aspect,
  FORMATS,
  type Format,
  type MakeStepName,
  madeText,
  recordText,
  THRESHOLDS,
} from '../../../shared/curation/making';
import { AppError } from '../../../shared/errors';
import type { Box } from '../../../shared/geometry';
import { count } from '../../../shared/text';
import { decimal, rendering, type SourceFlags, sourceOf, time, withSourceFlags } from './gaze';
import { type Session, wholeNumber } from './session';
import { columns } from './text';
import { followWork, workLine } from './work';

type Flags<M extends Parameters<Session['call']>[0]> = Omit<Input<M>, 'dataset'>;

const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];
const aspectOption = (about: string) => new Option('--aspect <aspect>', about).choices(ASPECTS);
const forMedia = (command: Command) => command.option('--media <name>', 'only this video (default: all)');
const seeded = (command: Command) =>
  command.option('--seed <n>', 'for the choice and order of options (default: 0)', wholeNumber(0));

function box(value: string): Box {
  const corners = value.split(',').map(wholeNumber(0));
  if (corners.length !== 4) throw new InvalidArgumentError('Give x1,y1,x2,y2 in pixels.');
  return corners as Box;
}

function warn(session: Session, warnings: string[], failures: string[] = []): void {
  for (const message of [...warnings, ...failures]) session.note(`Warning: ${message}`);
  if (failures.length) session.status = 1;
}

const printMade = (session: Session, made: Made) => session.print(made, () => madeText(made));

function detailText({ name, path, records, episodes, actions, items }: MediumDetail): string {
  const span = ({ start, end }: { start: number; end: number }) => `${start.toFixed(2)}-${end.toFixed(2)} s`;
  const names = (things: { name: string }[]) => things.map((thing) => thing.name).join(', ');
  const rows = [
    ...records.map((record) => ['record', record.aspect, `${record.subject}: ${recordText(record)}`]),
    ...episodes.map((own) => [
      'episode',
      span(own),
      `${own.main?.name ?? '(no objects yet)'}; in: ${names(own.inside)}; out: ${names(own.outside)}`,
    ]),
    ...actions.map((own) => ['action', span(own), own.text]),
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
      warn(session, added.warnings);
      session.print(added, () => added.names.join('\n'));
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

  forMedia(make.command('import'))
    .description("read StreamGaze's metadata CSV, a table of actions, or TempCompass's meta_info.json")
    .argument('<dataset>')
    .argument('<file>')
    .option('--videos <dir>', 'where the videos that the metadata names are')
    .action(async (dataset: string, path: string, flags: { media?: string; videos?: string }) => {
      const report = await session.call('make.import', { dataset, path, ...flags });
      warn(session, [], report.faults);
      session.print(report, () => `Read ${report.rows} ${report.kind} for ${count(report.videos, 'video')}.`);
    });

  make
    .command('item')
    .description('add one question')
    .argument('<dataset>')
    .argument('<media>')
    .requiredOption('--question <text>')
    .requiredOption('--answer <text>', "an option's text or letter, yes or no, or free text")
    .option('--option <text>', 'repeat for each', repeated)
    .option('--task <task>', 'for TempCompass and StreamGaze')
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
        flags: Flags<'make.item'> & { option?: string[]; tag?: string[]; at?: number; box?: Box },
      ) => {
        const added = await session.call('make.item', {
          ...flags,
          dataset,
          media,
          options: flags.option,
          groups: flags.tag,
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
        const own = rest.at(-1) as Command;
        const [dataset, path, second] = own.args as [string, string, string?];
        const { start, end, speed, secondStart, secondEnd, secondSpeed, factor, id, out, ...story } =
          own.opts<SetFlags>();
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
  const typed = (own: Command, aspect: Aspect) =>
    own.addOption(aspectOption(`for the records (default: ${aspect})`)).option('--type <type>', 'and its fine type');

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

function stepCommand(make: Command, session: Session, step: MakeStepName, about: string): Command {
  return forMedia(make.command(step))
    .description(about)
    .argument('<dataset>')
    .option('--model <name>', "default: the config's judge_model")
    .option('--limit <n>', 'do no more jobs than this', wholeNumber(0))
    .option('--concurrency <n>', 'calls at once', wholeNumber(1))
    .option('--dry-run', 'count the calls, and make none')
    .action(async (dataset: string, { dryRun, ...flags }: Flags<'make.start'> & { dryRun?: boolean }) => {
      const request = { ...flags, dataset, step };
      if (dryRun) {
        const pending = await session.call('make.pending', request);
        return session.print(pending, () =>
          `${count(pending.jobs, 'job')}, ${count(pending.calls, 'call')}. ${pending.waiting ?? ''}`.trim(),
        );
      }
      session.fetchFfmpegIfMissing();
      const { run, waiting } = await session.call('make.start', request);
      warn(session, [], waiting ? [waiting] : []);
      const [work = null] = await followWork(session, run === null ? [] : [run], {
        list: () => session.call('make.work', { dataset }),
        control: (id, action) => session.call('make.control', { run: id, action }),
        wait: (id) => session.call('make.wait', { run: id }),
      });
      session.print({ work, waiting }, () => (work ? `${step} ${workLine(work)}` : 'Nothing was left to do.'));
    });
}

function addTempCompassCommands(make: Command, session: Session): void {
  const unreviewed = (command: Command) =>
    seeded(command).option('--unreviewed', 'build on multi-choice questions that nobody has accepted');
  make
    .command('record')
    .description('TempCompass: say what a video shows for one aspect')
    .argument('<dataset>')
    .argument('<media>')
    .addOption(aspectOption('what the record is about').makeOptionMandatory())
    .requiredOption('--shows <text>', 'what the subject does, or the first event')
    .option('--subject <text>', 'who or what', 'entire video')
    .option('--other <text>', 'for order: the second event')
    .option('--type <type>', 'the fine type')
    .action(
      async (
        dataset: string,
        media: string,
        { aspect, subject, shows, other, type }: Story & { aspect: Aspect; subject: string },
      ) => {
        const before = (await session.call('make.medium', { dataset, media })).records.filter(
          (own) => own.aspect !== aspect,
        );
        const records = [...before, { aspect, subject, type, value: shows, after: other }];
        await session.call('make.records', { dataset, media, records });
        session.print({ records }, () => 'Saved.');
      },
    );
  stepCommand(make, session, 'records', 'TempCompass: a model drafts the records that videos lack').addOption(
    aspectOption("default: from the video's name"),
  );
  seeded(
    stepCommand(
      make,
      session,
      'questions',
      'TempCompass, step 1: a model writes multi-choice questions from the records',
    ),
  );
  unreviewed(
    stepCommand(make, session, 'formats', 'TempCompass, step 2: the other three formats, from the accepted questions'),
  );
  unreviewed(forMedia(make.command('captioning')))
    .description('TempCompass: only the captioning variants, which need no model')
    .argument('<dataset>')
    .action(async (dataset: string, flags: Flags<'make.captioning'>) =>
      printMade(session, await session.call('make.captioning', { ...flags, dataset })),
    );
}

const THRESHOLD_HELP: Record<keyof Thresholds, string> = {
  radius: 'how far gaze may stray, from 0 to 1',
  minSeconds: 'the shortest fixation that is kept',
  blinkSeconds: 'the longest gap that is forgiven',
  darkBelow: 'the mean grey, of 255, under which it is dark',
  sceneChange: 'the change of colours, from 0 to 1, that is a cut',
  mergeSeconds: 'fixations closer in time than this are merged',
  mergeDistance: 'if their centres are no further apart than this',
};

function addStreamGazeCommands(make: Command, session: Session): void {
  const fixations = forMedia(make.command('fixations'))
    .description('StreamGaze: find the fixations, and merge them into episodes')
    .argument('<dataset>')
    .action(async (dataset: string, { media, ...thresholds }: Partial<Thresholds> & { media?: string }) => {
      const found = await rendering(session, () => session.call('make.fixations', { dataset, media, thresholds }));
      warn(session, found.warnings, found.failures);
      const rows = found.videos.map((own) =>
        [own.name, own.fixations, own.dark, own.sceneChange, own.episodes].map(String),
      );
      session.print(found, () =>
        columns([['video', 'fixations', 'dark', 'scene change', 'episodes'], ...rows], [1, 2, 3, 4]),
      );
    });
  for (const [name, help] of Object.entries(THRESHOLD_HELP)) {
    const flag = name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
    fixations.option(`--${flag} <n>`, `${help} (default: ${THRESHOLDS[name as keyof Thresholds]})`, decimal);
  }
  stepCommand(make, session, 'objects', "StreamGaze: a model lists each episode's objects");
  stepCommand(make, session, 'attributes', 'StreamGaze: a model writes an attribute of each main object');
  seeded(forMedia(make.command('generate')))
    .description('StreamGaze: generate the ten tasks from the episodes and actions')
    .argument('<dataset>')
    .option('--task <task>', 'only this task; repeat for more', repeated)
    .action(async (dataset: string, { task, ...flags }: Flags<'make.generate'> & { task?: string[] }) => {
      session.fetchFfmpegIfMissing();
      const made = await session.call('make.generate', { ...flags, dataset, tasks: task });
      const rows = made.tasks.map((own) => [
        own.task,
        String(own.questions),
        own.questions ? '' : `needs ${own.needs}`,
      ]);
      const filtered = [...Map.groupBy(made.filtered, ({ filter }) => filter)].map(
        ([filter, own]) => `${own.length} ${filter}`,
      );
      session.print(
        made,
        () => `${columns(rows, [1])}\n\nFiltered out: ${filtered.join(', ') || 'none'}.\n${madeText(made)}`,
      );
    });
}

export function addMakeCommands(program: Command, session: Session): void {
  const make = program.command('make').description('make datasets, conflicting videos and questions');
  for (const add of [addDatasetCommands, addSetCommands, addTempCompassCommands, addStreamGazeCommands])
    add(make, session);
}
