import { type Command, InvalidArgumentError, Option } from 'commander';
import { AppError } from '../../../shared/errors';
import type { RunRequest } from '../../../shared/requests';
import type { RunDetail, RunPlan } from '../../../shared/runs';
import { reportSheet } from '../../../shared/stats/sheet';
import { count, duration, some } from '../../../shared/text';
import { statOf } from '../../formats/source';
import { noteFindings } from './data';
import { follow, INTERRUPTED } from './follow';
import { type RingFlags, ringOf, withRingFlags } from './gaze';
import { itemsOption, printReport } from './score';
import { type Session, wholeNumber } from './session';
import { comparisonText } from './text';

interface RunFlags extends Omit<RunRequest, 'dataset' | 'judge' | 'tasks'>, RingFlags {
  useGazeInstruction?: boolean;
  bothConditions?: boolean;
  videoRoot?: string;
  gazeVizVideoRoot?: string;
  task?: string[];
  judge?: boolean;
  judgeModel?: string;
  videos?: string;
  dryRun?: boolean;
  out?: string;
  items?: string;
}

function indexList(value: string, earlier: number[] = []): number[] {
  const parts = value.split(/[\s,]+/).filter(Boolean);
  return parts.reduce((indices, part) => {
    const [, from, to = from] = /^(\d{1,7})(?:-(\d{1,7}))?$/.exec(part) ?? [];
    if (from === undefined || Number(to) < Number(from))
      throw new InvalidArgumentError('Give positions from 0, such as 0,4,10-19.');
    return indices.concat(Array.from({ length: Number(to) - Number(from) + 1 }, (_, step) => Number(from) + step));
  }, earlier);
}

/** The dataset of that name; else the path is imported. A name that is also the path it came from is imported again. */
async function datasetFor(session: Session, given: string, videos: string | undefined): Promise<string> {
  const known = (await session.call('datasets.list', {})).find(({ name }) => name === given);
  const stats = statOf(given);
  if (known ? stats?.ino !== statOf(known.source)?.ino || !stats : !stats && !/[\\/.]/.test(given)) {
    if (videos !== undefined) await session.call('datasets.relink', { dataset: given, path: videos });
    return given;
  }
  const report = await session.call('datasets.import', { path: given, videos, questionsOnly: true });
  noteFindings(session, report.findings);
  return report.dataset.name;
}

function notePlan(session: Session, plan: RunPlan): void {
  if (plan.resumes)
    session.note(`Continuing "${plan.resumes.name}": ${plan.resumes.done} of ${plan.items} already answered.`);
  if (plan.missing) {
    session.note(
      `Warning: ${count(plan.missing, 'item')} will fail, as ${count(plan.missingNames.length, 'file is', 'files are')} missing (${some(plan.missingNames, 3)}). Give --videos DIR, or skip them with --available.`,
    );
  }
}

function progressLine({ done, total, overall, secondsLeft, spent }: RunDetail): string {
  const extras = [secondsLeft !== null && `${duration(secondsLeft)} left`, spent.cost && `$${spent.cost.toFixed(2)}`];
  return [
    `${done}/${total}`,
    `${overall.correct} correct`,
    `${overall.unread} unread`,
    `${overall.failed} failed`,
    ...extras,
  ]
    .filter(Boolean)
    .join(', ');
}

/** Follows a run to its end and writes its files. Undefined if it was paused. */
async function complete(session: Session, id: number, { out }: RunFlags): Promise<RunDetail | undefined> {
  const run = await follow(session, {
    progress: async () => progressLine(await session.call('runs.get', { run: id })),
    control: (action) => session.call(`runs.${action}`, { run: id }),
    wait: () => session.call('runs.wait', { run: id }),
  });
  const saved = `${run.done} of ${run.total} results are saved, and the same command continues from there.`;
  if (run.status === 'stopped') throw new AppError('model', `The run stopped: ${run.error}\n${saved}`);
  if (run.status !== 'done') {
    session.print(
      { run: run.name, status: run.status, done: run.done, total: run.total },
      () => `The run is ${run.status}. ${saved}`,
    );
    session.status = INTERRUPTED;
    return undefined;
  }
  if (out !== undefined) await session.call('runs.export', { run: id, out });
  return run;
}

async function finish(session: Session, id: number, flags: RunFlags): Promise<void> {
  const run = await complete(session, id, flags);
  if (run)
    printReport(session, await session.call('runs.report', { run: id }), flags.items, {
      run: run.name,
      run_id: id,
      spent: run.spent,
    });
}

async function runCommand(session: Session, given: string, flags: RunFlags): Promise<void> {
  const {
    task: tasks,
    judge,
    judgeModel,
    videos = flags.videoRoot,
    dryRun,
    out: _out,
    items: _items,
    ...settings
  } = flags;
  const request: RunRequest = {
    ...settings,
    tasks,
    gaze: flags.gaze || flags.useGazeInstruction,
    ring: ringOf(flags),
    overlayVideos: flags.gazeVizVideoRoot,
    dataset: await datasetFor(session, given, videos),
    judge: judge === false ? null : judgeModel,
  };
  const plan = await session.call('runs.plan', request);
  notePlan(session, plan);
  if (dryRun || flags.limit === 0) {
    return session.print(
      { dry_run: true, dataset: request.dataset, ...plan },
      () => `${count(plan.items, 'item')} of "${request.dataset}" would be run. Nothing was sent.`,
    );
  }
  session.fetchFfmpegIfMissing();
  if (!flags.bothConditions) return finish(session, (await session.call('runs.start', request)).id, flags);

  const ids: number[] = [];
  for (const gaze of [false, true]) {
    const { id } = await session.call('runs.start', { ...request, gaze });
    if (!(await complete(session, id, flags))) return;
    ids.push(id);
  }
  const [a = 0, b = 0] = ids;
  const reports = await Promise.all(ids.map((run) => session.call('runs.report', { run })));
  for (const warning of new Set(reports.flatMap((report) => report.warnings))) session.note(`Warning: ${warning}`);
  if (reports.some(({ tasks: own }) => own.some(({ failed }) => failed))) session.status = 1;
  const comparison = await session.call('runs.compare', { a, b });
  const [plain, withGaze] = reports.map(reportSheet);
  session.print({ ...plain, with_gaze: withGaze, comparison }, () => comparisonText(comparison));
}

export function addRunCommands(program: Command, session: Session): void {
  const outputs = (command: Command) =>
    command.option('--out <dir>', "also write the benchmark's own result files").addOption(itemsOption());
  const judging = (command: Command) =>
    command
      .option('--judge-model <name>', "grades captions and unread replies (default: the config's judge_model)")
      .option('--no-judge', 'leave them unread');

  withRingFlags(outputs(judging(program.command('run'))))
    .description('evaluate a model; the same command again resumes')
    .argument('<dataset>', 'a name, or a path that is imported first')
    .option('--model <name>', "a model in the config (default: the config's active_model)")
    .option('--task <task>', 'only this task; repeatable', (task, earlier: string[] = []) => [
      ...earlier,
      ...task.split(','),
    ])
    .option('--available', 'only items whose media exist')
    .option('--videos <dir>', 'look for the media in this folder')
    .option('--start <n>', 'skip this many items', wholeNumber(0))
    .option('--limit <n>', 'at most this many items; 0 only checks', wholeNumber(0))
    .option('--indices <list...>', 'only these positions, from 0, such as 0,4,10-19', indexList)
    .option(
      '--frames <n>',
      'frames sent for each video (default: 8; 16 for StreamGaze; up to 64 for VideoAutoBench)',
      wholeNumber(1),
    )
    .option(
      '--max-side <pixels>',
      'shrink to this long side (default: 768 for frames, 2048 for pictures)',
      wholeNumber(16),
    )
    .option('--concurrency <n>', "calls at once (default: the model's, or 4)", wholeNumber(1))
    .addOption(new Option('--reader <name>', 'how replies are read (default: robust)').choices(['robust', 'official']))
    .addOption(
      new Option('--spacing <how>', 'of the frames: even (the default), or more of them recent').choices([
        'even',
        'recent',
      ]),
    )
    .option('--gaze', 'frames carry the gaze overlay, and the prompt explains it')
    .option('--use-gaze-instruction', 'the same')
    .addOption(
      new Option('--both-conditions', 'run without and with gaze, and compare them').conflicts([
        'gaze',
        'useGazeInstruction',
        'items',
      ]),
    )
    .option('--video-root <dir>', 'the same as --videos')
    .option('--gaze-viz-video-root <dir>', "overlay videos, in place of the dataset's own")
    .addOption(
      new Option(
        '--alert <wording>',
        'an alert is due once its event has been seen (the default), or only now',
      ).choices(['seen', 'now']),
    )
    .option('--dry-run', 'say what would be run, and send nothing')
    .option('--fresh', 'start a new run that takes nothing from the reply cache')
    .action((dataset: string, flags: RunFlags) => runCommand(session, dataset, flags));

  outputs(judging(program.command('resume')))
    .description('continue a run by name, or have imported results judged')
    .argument('<run>', "a run's name or number")
    .option('--failures', 'ask again only for the items that failed')
    .action(async (ref: string, flags: RunFlags & { failures?: boolean }) => {
      const { id, imported } = await session.call('runs.get', { run: ref });
      const judge = flags.judge === false ? null : flags.judgeModel;
      if (flags.failures && judge !== undefined)
        throw new AppError(
          'input',
          '--failures keeps the judge that the run has. Change the judge in a command of its own.',
        );
      if (!imported) session.fetchFfmpegIfMissing();
      await (flags.failures
        ? session.call('runs.retry', { run: id })
        : session.call('runs.resume', { run: id, judge }));
      await finish(session, id, flags);
    });
}
