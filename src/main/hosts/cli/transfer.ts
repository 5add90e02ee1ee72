// The commands that carry runs between workspaces: merge, bundle and reproduce.
import type { Command } from 'commander';
import type { Input } from '../../../shared/api';
import { AppError } from '../../../shared/errors';
import { answerText, figureTitle, reproductionSummary, valueText } from '../../../shared/reproduction';
import { reportSheet } from '../../../shared/stats/sheet';
import { count, fileSize, some } from '../../../shared/text';
import type { BundleImport, Reproduction } from '../../../shared/transfer-api';
import { isBundle } from '../../eval/transfer/bundle-file';
import { agreeing, yesOption } from './agree';
import { noteFindings } from './data';
import { dollarSum, repeated } from './flag-values';
import { complete } from './run';
import type { RunFlags } from './run-flags';
import { noteEstimate } from './run-text';
import { itemsOption, printReport } from './score';
import { type Session, wholeNumber } from './session';
import { columns, reportText, withRoundedScores } from './text';

const ITEMS_SHOWN = 20;

async function merge(session: Session, paths: string[], { items, sameModel }: Pick<RunFlags, 'items' | 'sameModel'>) {
  const { runs, warnings, unmerged } = await session.call('shards.merge', { paths, sameModel });
  session.warn(warnings, unmerged);
  for (const { name, shards, isNew, calls } of runs)
    session.note(
      isNew
        ? `Merged ${count(shards, 'shard')} into "${name}".`
        : `"${name}" holds these shards already${calls ? `, and has gained their ${count(calls, 'new call')}` : ''}.`,
    );
  const merged = await Promise.all(
    runs.map(async ({ id, name, shards }) => {
      const [report, { spent }] = await Promise.all([
        session.call('runs.report', { run: id, after: 0 }),
        session.call('runs.get', { run: id }),
      ]);
      return { report: { ...report, replies: undefined }, more: { run: name, run_id: id, shards, spent } };
    }),
  );
  const sheets = merged.map(({ report, more }) => ({ ...reportSheet(report), ...more }));
  const [first, second] = merged;
  if (first && !second) return printReport(session, first.report, items, { ...first.more, runs: sheets, unmerged });
  if (items !== undefined)
    session.warn([], ['--items is for one run, so it was not written. "run --items" writes it for each.']);
  session.warn(new Set(merged.flatMap(({ report }) => report.warnings)));
  session.print({ runs: sheets, unmerged }, () => merged.map(({ report }) => reportText(report)).join('\n\n'));
  if (merged.some(({ report }) => report.tasks.some(({ failed }) => failed))) session.status = 1;
}

function reproductionText(report: Reproduction): string {
  const { original, run, figures, items, media } = report;
  const table = (title: string, rows: string[][], right?: number[]) =>
    rows.length > 0 && columns([[title, 'bundle', 'now'], ...rows], right);
  const values = (rows: Reproduction['settings']) =>
    rows.map(({ name, original, now }) => [name, valueText(original), valueText(now)]);
  return [
    `${run.name} against ${original.name}\n${reproductionSummary(report)}`,
    table(
      'figure',
      figures.map(({ name, original, now }) => [figureTitle(name), original?.toFixed(2) ?? '', now?.toFixed(2) ?? '']),
      [1, 2],
    ),
    table(
      'item',
      items.slice(0, ITEMS_SHOWN).map(({ id, original, now }) => [id, answerText(original), answerText(now)]),
    ),
    items.length > ITEMS_SHOWN && `and ${items.length - ITEMS_SHOWN} more; --json lists them all.`,
    table('setting', values(report.settings)),
    table('version', values(report.versions)),
    media.length > 0 && `The content differs of ${some(media)}.`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

interface ReproduceFlags extends Omit<RunFlags, 'model'> {
  run?: string[];
  model?: string[];
}

/** `--model MINE` is for a bundle with one model, and `--model THEIRS=MINE` for any. */
function chosenRuns({ runs }: BundleImport, flags: ReproduceFlags): Input<'reproduce.start'>['runs'] {
  const isNamed = (run: (typeof runs)[number], name: string) => run.name === name || run.model === name;
  const unknown = flags.run?.find((name) => !runs.some((run) => isNamed(run, name)));
  if (unknown !== undefined)
    throw new AppError(
      'input',
      `The bundle has no run "${unknown}". It has: ${some(
        runs.map(({ name }) => name),
        20,
      )}.`,
    );
  const chosen = runs.filter((run) => flags.run?.some((name) => isNamed(run, name)) ?? run.repeatable);
  if (chosen.length === 0)
    throw new AppError(
      'input',
      'The bundle holds only results that were not made by a call, so nothing can be run again.',
    );
  const theirs = [...new Set(chosen.map(({ model }) => model))];
  const mine = new Map(
    (flags.model ?? []).map((value): [string, string] => {
      const model = theirs.find((name) => value.startsWith(`${name}=`));
      if (model !== undefined) return [model, value.slice(model.length + 1)];
      if (theirs.length === 1) return [theirs[0] as string, value];
      throw new AppError(
        'input',
        `Say which model "${value}" stands for, as in --model ${theirs[0]}=${value}. The bundle has: ${some(theirs, 20)}.`,
      );
    }),
  );
  const judge = flags.judge === false ? null : flags.judgeModel;
  return chosen.map(({ id, model, versions }) => ({ run: id, model: mine.get(model), judge, versions }));
}

/** A benchmark's questions come from the catalogue's own source. The runs then download the media that they need. */
async function joinCatalogue(session: Session, { datasets }: BundleImport, yes: boolean | undefined): Promise<void> {
  const lacking = datasets.filter(({ missing, downloadable }) => missing > 0 && !downloadable);
  for (const { id: benchmark, source } of lacking.length ? await session.call('benchmarks.list', {}) : [])
    if (source && lacking.some((dataset) => dataset.benchmark === benchmark))
      await agreeing(session, yes, (download) => session.call('downloads.questions', { benchmark, download }));
}

async function reproduce(session: Session, path: string, flags: ReproduceFlags): Promise<void> {
  const { videos, budget, concurrency, allowRemoteImages, yes } = flags;
  const imported = isBundle(path) && (await session.call('import', { path, videos }));
  if (!imported || !('bundle' in imported))
    throw new AppError('input', `${path} is not a bundle. Give a file that "framejudge bundle" wrote.`);
  noteFindings(session, imported.findings);
  const request = { runs: chosenRuns(imported, flags), budget, concurrency, allowRemoteImages };
  if (videos === undefined) await joinCatalogue(session, imported, yes);
  const passed = imported.runs.filter(({ repeatable }) => !repeatable && !flags.run);
  session.warn(passed.map(({ name }) => `"${name}" was not made by calls, and is left out.`));
  const plan = await session.call('reproduce.plan', request);
  noteEstimate(session, plan);
  if (flags.dryRun) return session.print({ dry_run: true, ...plan }, () => 'Nothing was sent.');
  if (plan.hasVideo) session.fetchFfmpegIfMissing();
  const { ids } = await agreeing(session, yes, (download) => session.call('reproduce.start', { ...request, download }));
  if (!(await complete(session, ids, () => ({ autoLogDir: false })))) return;
  const reports = await Promise.all(ids.map((run) => session.call('reproduce.report', { run })));
  const scores = await Promise.all(ids.map((run) => session.call('runs.report', { run })));
  session.warn(new Set(scores.flatMap(({ warnings }) => warnings)));
  const runs = reports.map((report, index) => ({
    ...report,
    overall: withRoundedScores(report.overall),
    sheet: scores.map(reportSheet)[index],
  }));
  session.print({ reproduced: reports.every(({ reproduced }) => reproduced), runs }, () =>
    reports.map(reproductionText).join('\n\n\n'),
  );
  if (scores.some(({ tasks }) => tasks.some(({ failed }) => failed))) session.status = 1;
}

export function addTransferCommands(program: Command, session: Session): void {
  program
    .command('merge')
    .description('join the shards of a run into one run here, with no call, and print its scores')
    .argument('[paths...]', "the shards' workspaces or backups, or a folder of them (default: this workspace)")
    .option('--same-model', 'the shards had the same weights, though their servers or files say otherwise')
    .addOption(itemsOption())
    .action((paths: string[], flags) => merge(session, paths, flags));

  program
    .command('bundle')
    .description('write runs as one file for someone else, with no media, keys or folder names')
    .argument('<runs...>', "runs' names or numbers")
    .requiredOption('--out <file>', 'such as runs.fjbundle; "import" reads it')
    .action(async (runs: string[], { out }: { out: string }) => {
      const written = await session.call('bundle.write', { runs, out });
      session.warn(written.warnings);
      session.print(
        written,
        () =>
          `Wrote ${count(written.runs.length, 'run')} on ${count(written.items, 'item')} to ${written.path} (${fileSize(written.bytes)}).`,
      );
    });

  program
    .command('reproduce')
    .description('import a bundle, run it afresh with your own models, and show what differs; the same command resumes')
    .argument('<file>', 'a bundle')
    .option('--run <name>', "only this run, or this model's runs; repeatable", repeated)
    .option(
      '--model <name>',
      'your model, or THEIRS=YOURS; repeatable (default: the one of the same name in your config)',
      repeated,
    )
    .option('--judge-model <name>', 'your judge (default: the one of the same name in your config)')
    .option('--no-judge', 'use none')
    .option('--videos <dir>', 'look for the media in this folder, by their content')
    .option('--allow-remote-images', 'fetch the pictures that the bundle gives by address')
    .option('--budget <dollars>', 'stop before the runs have spent more than this in all', dollarSum)
    .option('--concurrency <n>', "calls at once (default: the model's, or 4)", wholeNumber(1))
    .option('--dry-run', 'import and estimate, and send nothing')
    .addOption(yesOption())
    .action((path: string, flags: ReproduceFlags) => reproduce(session, path, flags));
}
