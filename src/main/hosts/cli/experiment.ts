// The commands that run a grid of models, datasets and settings, and show what came of it.
import type { Command } from 'commander';
import { COST_MEASURES } from '../../../shared/compare/measures';
import { AppError } from '../../../shared/errors';
import type { Experiment } from '../../../shared/experiments/api';
import { curveOf, curveTable } from '../../../shared/experiments/curve';
import { cellName, experimentProgress } from '../../../shared/experiments/text';
import type { ExperimentDetail } from '../../../shared/experiments/types';
import { gridTable, TIES_NOTE } from '../../../shared/paper/grid';
import { estimateText, isActive, notCalledText } from '../../../shared/runs';
import { reportSheet } from '../../../shared/stats/sheet';
import { type Cell, cellText } from '../../../shared/tables';
import { count, round } from '../../../shared/text';
import { datasetFor } from '../../api/evaluation';
import { isExperimentFile } from '../../api/experiment-file';
import { agreeing, yesOption } from './agree';
import { unfinishedStatus, waitingLines } from './batches';
import { noteFindings } from './data';
import { type ExperimentFlags, outOptions, withExperimentFlags, withFlags } from './experiment-flags';
import { dollarSum } from './flag-values';
import { follow } from './follow';
import { checkJudge } from './run';
import { noteEstimate } from './run-text';
import type { Session } from './session';
import { columns } from './text';

/** A terminal has no bold. */
const markedText = (cell: Cell): string =>
  `${typeof cell === 'object' && 'isBest' in cell && cell.isBest ? '* ' : ''}${cellText(cell)}`;

/** Prints its table, its curve and its decisions, writes its files, and sets the exit status if anything failed. */
async function report(session: Session, detail: ExperimentDetail, { out, against }: ExperimentFlags, after?: number) {
  const { name, status, cells, spent } = detail;
  const { table, scores, decisions } = await session.call('experiments.results', { name });
  const curve = curveOf(scores, against);
  const runs = [];
  for (const { run, dataset, values } of cells) {
    if (!run) continue;
    const scored = await session.call('runs.report', { run: run.id, after });
    const { warnings } = scored;
    if (run.overall.failed > 0) session.warn([], [`${count(run.overall.failed, 'item')} failed in "${run.name}".`]);
    runs.push({
      ...reportSheet(scored),
      run: run.name,
      run_id: run.id,
      status: run.status,
      dataset,
      values,
      spent: run.spent,
      warnings,
    });
  }
  // Some of a model's runs may have been finished before, which is what an experiment counts on.
  const called = runs.flatMap(({ model, replies }) => (replies?.new ? notCalledText(model) : []));
  session.warn(new Set(runs.flatMap(({ warnings }) => warnings).filter((warning) => !called.includes(warning))));
  const failed = cells.flatMap(({ run, problem, dataset, title, values }) =>
    problem === null ? [] : { dataset, model: title, values, run_id: run?.id ?? null, error: problem },
  );
  session.warn(
    [],
    cells.flatMap((cell) => (cell.problem === null ? [] : `${cellName(cell)} failed: ${cell.problem}`)),
  );
  const { files = [] } = out === undefined ? {} : await session.call('experiments.save', { name, out, against });
  const rows = gridTable(table, 'markdown', { intervals: true }).map((row) => row.map(markedText));
  const numbers = (first: number, width: number) => Array.from({ length: width }, (_, index) => first + index);
  const rounded = decisions.map((own) => ({
    ...own,
    difference: round(own.difference),
    low: round(own.low),
    high: round(own.high),
  }));
  session.print(
    {
      experiment: name,
      status,
      runs,
      failed,
      ...(detail.untilDecided && { decisions: rounded }),
      table,
      curve,
      spent,
      files,
    },
    () =>
      [
        `${name}: ${status}, ${experimentProgress(detail).join(', ')} (95% intervals)`,
        columns(rows, numbers(1, table.columns.length)),
        table.notes.map((note) => (note === TIES_NOTE ? note.replace('Bold:', '*') : note)).join('\n'),
        curve &&
        (against !== undefined ||
          curve.points.length > new Set(curve.points.map(({ line, dataset }) => line + dataset)).size)
          ? columns(
              curveTable(curve).map((row) => row.map(cellText)),
              numbers(2, 7),
            )
          : '',
        files.length ? `Wrote ${count(files.length, 'file')} in ${out}` : '',
      ]
        .filter(Boolean)
        .join('\n\n'),
  );
}

async function complete(session: Session, { name, after }: { name: string; after: number }, flags: ExperimentFlags) {
  const get = () => session.call('experiments.get', { name });
  const detail = await follow(session, {
    runs: (await get()).cells.flatMap(({ run }) => run?.id ?? []),
    progress: async () => {
      const now = await get();
      const ended = now.cells.filter(({ run }) => !run || !isActive(run.status)).length;
      return [`${ended} of ${count(now.cells.length, 'run')} ended`, ...experimentProgress(now)].join(', ');
    },
    control: (action) => session.call(`experiments.${action}`, { name }),
    wait: () => session.call('experiments.wait', { name, once: flags.wait === false }),
  });
  const { status, done, total, cells } = detail;
  if (['done', 'partial', 'stopped'].includes(status)) return report(session, detail, flags, after);
  session.status = unfinishedStatus([status], flags);
  session.print({ experiment: name, status, done, total }, () =>
    [
      `The experiment is ${status}. ${done} of ${total} results are saved, and the same command continues from there.`,
      ...cells.flatMap(({ run }) => waitingLines(run?.waiting ?? null)),
    ].join('\n'),
  );
}

async function experimentFrom(session: Session, given: string[], flags: ExperimentFlags): Promise<Experiment> {
  const { yes, benchmark, videos = flags.videoRoot } = flags;
  for (const path of given) {
    if (!(await isExperimentFile(path))) continue;
    if (given.length > 1 || benchmark !== undefined || videos !== undefined)
      throw new AppError('input', `${path} names its own benchmarks. Give it alone, and put any others in it.`);
    return agreeing(session, yes, (download) => session.call('experiments.read', { path, download }));
  }
  const datasets = [];
  for (const name of given) {
    const dataset = await agreeing(session, yes, (download) =>
      datasetFor(session.call, name, { videos, benchmark, download }),
    );
    noteFindings(session, dataset.findings);
    datasets.push({ dataset: dataset.name });
  }
  const { activeModel } = flags.model ? { activeModel: null } : await session.call('models.list', {});
  if (!flags.model && activeModel === null) throw new AppError('input', 'No model was named. Give --model for each.');
  return { datasets, models: activeModel === null ? [] : [{ model: activeModel }] };
}

async function fetchFfmpegFor(session: Session, datasets: string[]): Promise<void> {
  const known = await session.call('datasets.list', {});
  if (known.some(({ name, hasVideo }) => hasVideo && datasets.includes(name))) session.fetchFfmpegIfMissing();
}

async function experimentCommand(session: Session, given: string[], flags: ExperimentFlags, command: Command) {
  await checkJudge(session, flags);
  const experiment = withFlags(await experimentFrom(session, given, flags), command);
  const axes = [
    ...(experiment.axes ?? []).flatMap(({ name, values }) =>
      values.some(({ value }) => typeof value === 'number') ? name : [],
    ),
    ...COST_MEASURES,
  ];
  if (flags.against !== undefined && !axes.includes(flags.against))
    throw new AppError('input', `--against cannot be "${flags.against}". Choose one of: ${axes.join(', ')}.`);
  const { sameModel } = flags;
  const dryRun = flags.dryRun || flags.limit === 0;
  const plan = await session.call('experiments.plan', { ...experiment, sameModel, dryRun });
  const begun = plan.cells.filter(({ resumes }) => resumes).length;
  session.note(
    `${count(plan.cells.length, 'run')}${begun ? `, of which ${begun} exist${begun === 1 ? 's' : ''} already` : ''}.`,
  );
  noteEstimate(session, plan);
  if (experiment.untilDecided && plan.estimate.requests > 0)
    session.note('That is the most: it stops once it is decided.');
  if (dryRun) {
    for (const text of plan.downloads) session.note(`Media of ${text}`);
    const lines = plan.cells.map((cell) => [cellName(cell), count(cell.items, 'item'), estimateText(cell.estimate)]);
    return session.print({ dry_run: true, ...plan }, () => `${columns(lines, [1])}\n\nNothing was sent.`);
  }
  await fetchFfmpegFor(
    session,
    experiment.datasets.map(({ dataset }) => dataset),
  );
  const started = await agreeing(session, flags.yes, (download) =>
    session.call('experiments.start', { ...experiment, sameModel, download }),
  );
  return complete(session, started, flags);
}

type ShowFlags = ExperimentFlags & { resume?: boolean; finish?: boolean; remove?: boolean };

async function showCommand(session: Session, name: string | undefined, flags: ShowFlags) {
  const { resume, finish, remove, budget, yes } = flags;
  if (name === undefined) {
    if (Object.keys(flags).length > 0) throw new AppError('input', 'Name an experiment: framejudge experiments NAME.');
    const all = await session.call('experiments.list', {});
    const rows = all.map((own) => [
      own.name,
      own.status,
      `${own.done}/${own.total}`,
      own.models.join(', '),
      own.datasets.join(', '),
    ]);
    return session.print(all, () =>
      all.length
        ? columns([['name', 'status', 'done', 'models', 'datasets'], ...rows], [2])
        : 'There is no experiment yet.',
    );
  }
  if (remove) {
    await session.call('experiments.remove', { name });
    return session.print({ removed: name }, () => `Removed "${name}". Its runs stay.`);
  }
  const detail = await session.call('experiments.get', { name });
  if (!resume && !finish) {
    if (budget !== undefined) throw new AppError('input', '--budget is for --resume or --finish.');
    return report(session, detail, flags);
  }
  await fetchFfmpegFor(session, detail.datasets);
  const started = await agreeing(session, yes, (download) =>
    session.call('experiments.resume', { name, budget, finish, download }),
  );
  return complete(session, started, flags);
}

export function addExperimentCommands(program: Command, session: Session): void {
  withExperimentFlags(program.command('experiment'))
    .description('run models by datasets by settings, as in --frames 4,8, into a table; the same command again resumes')
    .argument('<datasets...>', 'each as for run; or one experiment file (.yaml), whose settings the flags replace')
    .action((given: string[], flags: ExperimentFlags, command: Command) =>
      experimentCommand(session, given, flags, command),
    );

  outOptions(program.command('experiments'))
    .description("list the experiments, or show one's table, curve and decisions")
    .argument('[name]')
    .option('--resume', 'go on with it, and ask again where calls failed')
    .option('--finish', 'the same, and ask the items that --until-decided left')
    .option('--budget <dollars>', 'with those: the most that it may have spent in all', dollarSum)
    .option('--remove', 'forget it, and keep its runs')
    .addOption(yesOption())
    .action((name: string | undefined, flags: ShowFlags) => showCommand(session, name, flags));
}
