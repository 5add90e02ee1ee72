// The steps that write TempCompass and StreamGaze questions.
import type { Command } from 'commander';
import type { MakeStepName } from '../../../shared/benchmarks/registry';
import { THRESHOLDS } from '../../../shared/benchmarks/streamgaze';
import type { Thresholds } from '../../../shared/benchmarks/streamgaze-schemas';
import type { Aspect } from '../../../shared/benchmarks/tempcompass';
import type { Story } from '../../../shared/benchmarks/tempcompass-schemas';
import { madeText } from '../../../shared/curation/making';
import { decimal, flagOf, repeated } from './flag-values';
import { rendering } from './follow';
import { aspectOption, type Flags, forMedia, seeded } from './make-flags';
import { runStep, type StepFlags, withStepFlags } from './make-step';
import type { Session } from './session';
import { columns } from './text';

const stepCommand = (make: Command, session: Session, step: MakeStepName, about: string): Command =>
  withStepFlags(make.command(step).description(about)).action((dataset: string, flags: StepFlags) =>
    runStep(session, { ...flags, dataset, step }),
  );

export function addTempCompassCommands(make: Command, session: Session): void {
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
          (record) => record.aspect !== aspect,
        );
        const records = [...before, { aspect, subject, type, value: shows, after: other }];
        await session.call('make.records', { dataset, media, records });
        session.print({ records }, () => 'Saved.');
      },
    );
  stepCommand(make, session, 'records', 'TempCompass: a model drafts the records that videos lack').addOption(
    aspectOption("default: from the video's name"),
  );
  unreviewed(
    stepCommand(make, session, 'formats', 'TempCompass, step 2: the other three formats, from the accepted questions'),
  );
  unreviewed(forMedia(make.command('captioning')))
    .description('TempCompass: only the captioning variants, which need no model')
    .argument('<dataset>')
    .action(async (dataset: string, flags: Flags<'make.captioning'>) => {
      const made = await session.call('make.captioning', { ...flags, dataset });
      session.print(made, () => madeText(made));
    });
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

export function addStreamGazeCommands(make: Command, session: Session): void {
  const fixations = forMedia(make.command('fixations'))
    .description('StreamGaze: find the fixations, and merge them into episodes')
    .argument('<dataset>')
    .action(async (dataset: string, { media, ...thresholds }: Partial<Thresholds> & { media?: string }) => {
      const found = await rendering(session, () => session.call('make.fixations', { dataset, media, thresholds }));
      session.warn(found.warnings, found.failures);
      const rows = found.videos.map((video) =>
        [video.name, video.fixations, video.dark, video.sceneChange, video.episodes].map(String),
      );
      session.print(found, () =>
        columns([['video', 'fixations', 'dark', 'scene change', 'episodes'], ...rows], [1, 2, 3, 4]),
      );
    });
  for (const [name, help] of Object.entries(THRESHOLD_HELP)) {
    fixations.option(`${flagOf(name)} <n>`, `${help} (default: ${THRESHOLDS[name as keyof Thresholds]})`, decimal);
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
      const rows = made.tasks.map((task) => [
        task.task,
        String(task.questions),
        task.questions ? '' : `needs ${task.needs}`,
      ]);
      const filtered = [...Map.groupBy(made.filtered, ({ filter }) => filter)].map(
        ([filter, dropped]) => `${dropped.length} ${filter}`,
      );
      session.print(
        made,
        () => `${columns(rows, [1])}\n\nFiltered out: ${filtered.join(', ') || 'none'}.\n${madeText(made)}`,
      );
    });
}
