// Commands that fill and check the workspace: import, datasets, relink, demo and doctor.

import type { Command } from 'commander';
import type { Input } from '../../../shared/api';
import { mergeText } from '../../../shared/curation/review';
import type { DatasetSummary } from '../../../shared/datasets';
import { isAddress } from '../../../shared/downloads';
import { AppError } from '../../../shared/errors';
import type { Finding } from '../../../shared/items';
import { CONDITIONS } from '../../../shared/search';
import { reportSheet, toSheet } from '../../../shared/stats/sheet';
import { count, percent, some } from '../../../shared/text';
import type { BundleImport } from '../../../shared/transfer-api';
import { statOf } from '../../formats/source';
import { agreeing, yesOption } from './agree';
import { printArenaImport } from './arena-merges';
import { previewText } from './import-text';
import type { Session } from './session';
import { benchmarkOption, predictionsOption } from './session';
import { columns, shareCells } from './text';

const FINDINGS_SHOWN = 20;

export function noteFindings(session: Session, findings: Finding[]): void {
  for (const { severity, message } of findings.slice(0, FINDINGS_SHOWN))
    session.note(`${severity === 'error' ? 'Error' : 'Warning'}: ${message}`);
  if (findings.length > FINDINGS_SHOWN)
    session.note(`${findings.length - FINDINGS_SHOWN} more are listed on the dataset's page, and by "import --json".`);
}

function datasetLine({ name, benchmarkTitle, items, media, missing, downloadable }: DatasetSummary): string {
  return `${name} (${benchmarkTitle}): ${count(items, 'item')} on ${count(media, 'file')}${missing ? `, ${missing} of them ${downloadable ? 'not downloaded' : 'missing'}` : ''}`;
}

async function printBundle(session: Session, report: BundleImport): Promise<void> {
  const lines = report.runs.map(
    ({ id, name, isNew }) => `${report.dry_run ? 'run' : `run ${id}`}: ${name}${isNew ? '' : ' (here already)'}`,
  );
  const sheetOf = async (run: BundleImport['runs'][number]) => ({
    ...run,
    sheet: report.dry_run ? undefined : reportSheet(await session.call('runs.report', { run: run.id })),
  });
  session.print({ ...report, runs: await Promise.all(report.runs.map(sheetOf)) }, () =>
    [...report.datasets.map(datasetLine), ...lines, ...(report.dry_run ? ['Nothing was stored.'] : [])].join('\n'),
  );
}

async function importPath(
  session: Session,
  { saveBenchmark: out, yes, ...given }: Input<'import'> & { saveBenchmark?: string; yes?: boolean },
) {
  const fetch = (download?: true) => session.call('downloads.address', { address: given.path, download });
  const input = isAddress(given.path) ? { ...given, ...(await agreeing(session, yes, fetch)) } : given;
  const saved = out === undefined ? undefined : await session.call('datasets.saveBenchmark', { ...input, out });
  const report = await session.call('import', input);
  noteFindings(session, report.findings);
  if (saved) session.note(`Saved the benchmark file ${saved.path}.`);
  if ('bundle' in report) return printBundle(session, report);
  if ('arena' in report) return printArenaImport(session, report, input.dryRun);
  if ('reviewed' in report) {
    const text = input.dryRun ? `${report.preview}\nNothing was merged.` : mergeText(report.review);
    return session.print(
      { dry_run: input.dryRun, dataset: report.reviewed, ...report.review },
      () => `${report.reviewed}: ${text}`,
    );
  }
  // A dry run ends as the import would.
  if ('dry_run' in report && report.needs) session.status = 2;
  session.print({ ...report, benchmark_file: saved?.path }, () =>
    'dry_run' in report
      ? previewText(report)
      : [datasetLine(report.dataset), ...report.runs.map(({ id, name }) => `run ${id}: ${name}`)].join('\n'),
  );
}

async function relink(
  session: Session,
  dataset: string,
  path: string | undefined,
  { dryRun, undo }: { dryRun?: boolean; undo?: boolean },
) {
  if (undo ? path !== undefined || dryRun : path === undefined)
    throw new AppError('input', 'Give either the folder to look in, or --undo by itself.');
  if (path === undefined) {
    const result = await session.call('datasets.undoRelink', { dataset });
    return session.print(result, () => `Put back ${count(result.undone, 'link')}.`);
  }
  const result = await session.call('datasets.relink', { dataset, path, dryRun });
  if (result.ambiguous.length)
    session.note(`Warning: several files fit ${some(result.ambiguous)}. Give a folder further in.`);
  if (result.different.length)
    session.note(`Warning: the content differs of ${some(result.different)}. Give --force to use them.`);
  const summary = `${count(result.found, 'file')} found, ${result.missing} still missing.`;
  const links = columns(result.links.map((link) => [link.name, link.path]));
  session.print(result, () => (dryRun ? `${links}\n${summary} Nothing was changed.`.trim() : summary));
}

function buildDemo(session: Session) {
  session.fetchFfmpegIfMissing();
  session.note('Drawing the demo and running the baselines...');
  return session.call('demo.build', {});
}

/** `run demo` works in a new workspace. A dataset or a path of that name comes first. */
export async function withDemoBuilt(session: Session, given: string): Promise<string> {
  if (given !== 'demo' || statOf(given)) return given;
  const isThere = (await session.call('datasets.list', {})).some(({ name }) => name === given);
  return isThere ? given : (await buildDemo(session)).dataset;
}

async function demo(session: Session): Promise<void> {
  const { dataset, runs, arena, gazeRuns, searchRuns } = await buildDemo(session);
  const reports = await Promise.all(runs.map((run) => session.call('runs.report', { run })));
  const gaze = await Promise.all(gazeRuns.map((run) => session.call('runs.report', { run })));
  const searches = await Promise.all(searchRuns.map((run) => session.call('runs.report', { run })));
  const found = searches.map(({ tasks }, index) => `${percent(tasks[0]?.accuracy ?? 0)}% ${CONDITIONS[index]}`);
  const [plain, withGaze] = gaze.map(({ headline }) => percent(headline.value));
  const rows = reports.flatMap(({ model, tasks }) =>
    tasks.map((scores, index) => [
      index ? '' : model,
      scores.task,
      ...shareCells(scores).slice(0, 2),
      ...(scores.sets ? shareCells(scores.sets) : []),
    ]),
  );
  const sheets = reports.map(({ benchmark, reader, tasks, model }, index) => ({
    ...toSheet(benchmark, reader, tasks),
    model,
    run_id: runs[index],
  }));
  session.note(`Battles to judge and evolve are in the arena "${arena}".`);
  session.print(
    {
      dataset,
      runs: sheets,
      arena,
      gaze_runs: gaze.map(reportSheet),
      search_runs: searches.map((report, index) => ({
        ...reportSheet(report),
        condition: CONDITIONS[index],
        run_id: searchRuns[index],
      })),
    },
    () =>
      `${columns([['model', 'task', 'accuracy', '95%', 'set accuracy', '95%', 'groups'], ...rows], [2, 4, 6])}\n\nbaseline-gaze on the ten StreamGaze tasks: ${plain}% without the overlay, ${withGaze}% with it\nbaseline-search on the dense pictures: ${found.join(', ')}`,
  );
}

export function addDataCommands(program: Command, session: Session): void {
  program
    .command('demo')
    .description('build the demo, run the baselines and print their scores')
    .action(() => demo(session));

  program
    .command('import')
    .description('bring in a dataset, results, a bundle, videos or battles, recognised by content')
    .argument('<path>', 'a file or folder, hf:OWNER/NAME for a data set on the hub, or a web address')
    .addOption(yesOption())
    .option('--name <name>', "the dataset's name, or the dataset or arena to add to")
    .option('--videos <dir>', 'look for the media in this folder')
    .addOption(benchmarkOption())
    .addOption(predictionsOption())
    .option('--model-judge <name>', 'the votes in this table are those of a model judge')
    .option('--dry-run', 'say what was understood, and store nothing')
    .option('--save-benchmark <file>', "write the table's mapping as a benchmark file (.yaml)")
    .action((path: string, flags) => importPath(session, { path, ...flags }));

  program
    .command('datasets')
    .description('list the datasets in the workspace')
    .action(async () => {
      const datasets = await session.call('datasets.list', {});
      session.print(datasets, () => datasets.map(datasetLine).join('\n') || 'This workspace has no dataset yet.');
    });

  program
    .command('relink')
    .description("look for a dataset's missing media in a folder")
    .argument('<dataset>')
    .argument('[dir]')
    .option('--dry-run', 'list what would be linked, and change nothing')
    .option('--undo', 'take back the latest relink')
    .action((dataset: string, path: string | undefined, flags) => relink(session, dataset, path, flags));

  program
    .command('doctor')
    .description('check Node, ffmpeg, the config and the workspace')
    .action(async () => {
      session.fetchFfmpegIfMissing();
      const checks = await session.call('workspace.check', {});
      const ok = checks.every((check) => check.ok);
      session.print({ ok, checks }, () =>
        checks.map((check) => `${check.ok ? 'ok    ' : 'FAULT '} ${check.name.padEnd(10)} ${check.detail}`).join('\n'),
      );
      if (!ok) session.status = 1;
    });
}
