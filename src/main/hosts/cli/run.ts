// The commands that evaluate: run, resume and report.

import { join } from 'node:path';
import { type Command, Option } from 'commander';
import type { Outputs } from '../../../shared/api';
import { downloadText } from '../../../shared/downloads';
import { AppError } from '../../../shared/errors';
import { READERS, type ReaderName } from '../../../shared/outcomes';
import type { RunRequest } from '../../../shared/requests';
import { type RunDetail, totalEstimate } from '../../../shared/runs';
import { CONDITIONS, IN_CONDITION } from '../../../shared/search';
import { reportSheet } from '../../../shared/stats/sheet';
import { sumOf } from '../../../shared/stats/sum';
import { count, dollars } from '../../../shared/text';
import { datasetFor, logUntil } from '../../api/evaluation';
import { statOf } from '../../formats/source';
import { agreeing } from './agree';
import { unfinishedStatus, waitingLines } from './batches';
import { noteFindings, withDemoBuilt } from './data';
import { writeSubmission } from './export-dataset';
import { follow } from './follow';
import { type RunFlags, requestFrom, withCommonFlags, withRunFlags } from './run-flags';
import { ablationText, noteEstimate, notePlan, progressLine } from './run-text';
import { printReport } from './score';
import { type Session, wholeNumber } from './session';
import { comparisonText, withRoundedScores } from './text';

type Started = Outputs['runs.start'];
type Finished = RunDetail & { logDir?: string };

/** Waits for the run, printing and logging its samples where the flags or its benchmark call for that. */
async function waitLogged(session: Session, id: number, flags: RunFlags): Promise<Finished> {
  const { searches } = await session.call('runs.get', { run: id });
  const out = flags.retryDir ?? flags.logDir;
  const logs = out !== undefined || (flags.autoLogDir ?? searches);
  const wait = () => session.call('runs.wait', { run: id, once: flags.wait === false });
  if (!logs && !searches && !flags.verbose) return wait();
  const logDir = logs
    ? (await session.call('logs.open', { run: id, out, retry: flags.retryDir !== undefined })).folder
    : undefined;
  if (logDir) session.note(`Logging to ${logDir}`);
  const ended = wait();
  await logUntil(session.call, id, ended, {
    folder: logDir,
    verbose: flags.verbose,
    ordered: flags.orderedOutput ?? !process.stdout.isTTY,
    onSample: (text) => session.line(text),
    onWarning: (message) => session.note(`Warning: ${message}`),
  });
  return { ...(await ended), logDir };
}

/** Follows runs that were started together to their end, and writes their files. Undefined if they were paused. */
export async function complete(session: Session, ids: number[], flagsFor: (index: number) => RunFlags) {
  const runs = await follow(session, {
    runs: ids,
    progress: async () => progressLine(await Promise.all(ids.map((run) => session.call('runs.get', { run })))),
    control: (action) => session.call(`runs.${action}`, { run: ids[0] ?? 0 }),
    wait: async () => {
      const ended: Finished[] = [];
      for (const [index, id] of ids.entries()) ended.push(await waitLogged(session, id, flagsFor(index)));
      return ended;
    },
  });
  const [done, total] = [sumOf(runs, (run) => run.done), sumOf(runs, (run) => run.total)];
  const saved = `${done} of ${total} results are saved, and the same command continues from there.`;
  const stopped = runs.find(({ status }) => status === 'stopped');
  const out = runs.flatMap(({ waiting }) => waitingLines(waiting));
  if (stopped) throw new AppError('model', [`The run stopped: ${stopped.error}`, saved, ...out].join('\n'));
  const paused = runs.find(({ status }) => status !== 'done');
  if (paused) {
    session.print({ run: paused.name, status: paused.status, done, total, waiting: paused.waiting }, () =>
      [`The run is ${paused.status}. ${saved}`, ...out].join('\n'),
    );
    session.status = unfinishedStatus(
      runs.map(({ status }) => status),
      flagsFor(0),
    );
    return undefined;
  }
  const cost = sumOf(runs, ({ spent }) => spent.cost ?? 0);
  if (cost)
    session.note(
      `Spent ${dollars(cost)} on ${count(
        sumOf(runs, ({ spent }) => spent.calls),
        'call',
      )}.`,
    );
  for (const [index, { id, name }] of runs.entries()) {
    const { out } = flagsFor(index);
    if (out !== undefined)
      await session.call('runs.export', { run: id, out }).catch((error) => {
        session.note(`The run "${name}" is done and saved, so running it again makes no call.`);
        throw error;
      });
  }
  return runs;
}

const start = (session: Session, request: RunRequest, { yes }: RunFlags): Promise<Started> =>
  agreeing(session, yes, (download) => session.call('runs.start', { ...request, download }));

async function finish(session: Session, { id, after }: Started, flags: RunFlags): Promise<void> {
  const [run] = (await complete(session, [id], () => flags)) ?? [];
  if (!run) return;
  const more = {
    run: run.name,
    run_id: id,
    label: run.label ?? undefined,
    step: run.step ?? undefined,
    spent: run.spent,
    log_dir: run.logDir,
    submission: run.withheld ? await writeSubmission(session, run, flags.out) : undefined,
  };
  await printReport(session, await session.call('runs.report', { run: id, after }), flags.items, more);
}

/** Runs them together, and gives their reports. Undefined if they were paused. */
async function completeAll(session: Session, requests: RunRequest[], flagsFor: (index: number) => RunFlags) {
  const { ids, after } = await agreeing(session, flagsFor(0).yes, (download) =>
    session.call('runs.startAll', { requests, download }),
  );
  if (!(await complete(session, ids, flagsFor))) return undefined;
  const reports = await Promise.all(ids.map((run) => session.call('runs.report', { run, after })));
  session.warn(new Set(reports.flatMap((report) => report.warnings)));
  if (reports.some(({ tasks }) => tasks.some(({ failed }) => failed))) session.status = 1;
  return { ids, sheets: reports.map(reportSheet) };
}

const inFolder = (folder: string | undefined, name: string | undefined) => folder && join(folder, name ?? '');

async function runBothConditions(session: Session, requests: RunRequest[], flags: RunFlags): Promise<void> {
  const done = await completeAll(session, requests, (index) => ({
    ...flags,
    logDir: inFolder(flags.logDir, ['plain', 'gaze'][index]),
  }));
  if (!done) return;
  const [a = 0, b = 0] = done.ids;
  const comparison = await session.call('runs.compare', { a, b });
  session.print({ ...done.sheets[0], with_gaze: done.sheets[1], comparison: withRoundedScores(comparison) }, () =>
    comparisonText(comparison),
  );
}

async function runAblation(session: Session, requests: RunRequest[], flags: RunFlags): Promise<void> {
  const done = await completeAll(session, requests, (index) => ({
    ...flags,
    logDir: inFolder(flags.logDir, CONDITIONS[index]),
    out: inFolder(flags.out, CONDITIONS[index]),
  }));
  if (!done) return;
  const ablation = await session.call('runs.ablation', { run: done.ids[0] ?? 0 });
  const conditions = Object.fromEntries(
    CONDITIONS.map((name, index) => [name, { ...done.sheets[index], run_id: done.ids[index] }]),
  );
  session.print({ ...done.sheets[0], conditions, unseen: ablation.unseen }, () => ablationText(ablation));
}

async function retryFolder(session: Session, path: string, given: string | undefined, flags: RunFlags): Promise<void> {
  const logged = await session.call('logs.read', { path });
  if (flags.model !== undefined && flags.model !== logged.request.model)
    throw new AppError(
      'input',
      `${path} holds the results of "${logged.request.model}", and one folder never mixes two models. Leave out --model.`,
    );
  const here = (await session.call('datasets.list', {})).find(({ source }) => source === logged.source);
  const { name: dataset } = await datasetFor(session.call, given ?? here?.name ?? logged.source, flags);
  const {
    concurrency,
    judge = logged.request.judge,
    budget,
    batch,
    allowRemoteImages,
    sameModel,
    label = logged.request.label,
  } = requestFrom(flags, dataset);
  const whole = { ...logged.request, dataset, concurrency, judge, budget, batch, allowRemoteImages, sameModel, label };
  session.note(`${count(logged.unanswered.length, 'sample')} in ${path} to redo.`);
  if (flags.dryRun || flags.limit === 0)
    return session.print({ dry_run: true, dataset, samples: logged.unanswered }, () => 'Nothing was sent.');
  await session.call('logs.prepareRetry', { path, dataset });
  const { resumes } = await session.call('runs.plan', whole);
  session.fetchFfmpegIfMissing();
  // The run that wrote the folder is mended too, if it is in this workspace.
  if (resumes?.name === logged.run) return finish(session, await start(session, whole, flags), flags);
  if (logged.unanswered.length) {
    const { id } = await start(
      session,
      {
        ...whole,
        tasks: undefined,
        available: undefined,
        shard: undefined,
        indices: logged.unanswered,
      },
      flags,
    );
    if (!(await complete(session, [id], () => flags))) return;
  }
  await printReport(session, await session.call('score', { path }), flags.items, { log_dir: path });
}

export async function checkJudge(session: Session, flags: Pick<RunFlags, 'judge' | 'judgeModel'>): Promise<void> {
  if (flags.judge && flags.judgeModel === undefined && (await session.call('models.list', {})).judgeModel === null)
    throw new AppError(
      'config',
      '--judge needs a judge. Give --judge-model, or set defaults.judge_model in the model config.',
    );
}

async function runCommand(session: Session, named: string | undefined, flags: RunFlags): Promise<void> {
  const given = flags.datasetFile ?? named;
  if (named !== undefined && given !== named)
    throw new AppError('input', 'Give the dataset once: first, or with --dataset-file.');
  if (flags.retryDir !== undefined) return retryFolder(session, flags.retryDir, given, flags);
  if (given === undefined)
    throw new AppError('input', 'Name a dataset, or give its path: framejudge run DATASET --model M.');
  await checkJudge(session, flags);
  const benchmark = flags.benchmark ?? (flags.task?.includes('custom') && statOf(given) ? 'custom' : undefined);
  const videos = flags.videos ?? flags.videoRoot;
  const source = await withDemoBuilt(session, given);
  const dataset = await agreeing(session, flags.yes, (download) =>
    datasetFor(session.call, source, { videos, benchmark, download }),
  );
  noteFindings(session, dataset.findings);

  const request = requestFrom(flags, dataset.name);
  const requests = flags.ablation
    ? CONDITIONS.map((condition) => ({ ...request, ...IN_CONDITION[condition] }))
    : flags.bothConditions
      ? [false, true].map((gaze) => ({ ...request, gaze }))
      : [request];
  const [plan, ...others] = await Promise.all(requests.map((request) => session.call('runs.plan', request)));
  if (!plan) return;
  const estimate = totalEstimate([plan, ...others].map((plan) => plan.estimate));
  notePlan(session, { ...plan, estimate }, dataset.name, new Set(dataset.findings.map(({ item }) => item)));
  if (flags.batch && plan.batch?.plain.length)
    session.note(`The calls to "${plan.batch.plain[0]}" stay plain, as it has no batch service.`);
  if (flags.dryRun || flags.limit === 0) {
    if (plan.download) session.note(`Media: ${downloadText(plan.download)}`);
    const prompt = await session.call('runs.preview', requests[0] ?? request);
    const shown = prompt?.text ? `The prompt for ${prompt.item}:\n\n${prompt.text}\n\n` : '';
    return session.print(
      { dry_run: true, dataset: dataset.name, ...plan, estimate, prompt: prompt?.text ?? null },
      () => `${shown}${count(plan.items, 'item')} of "${dataset.name}" would be run. Nothing was sent.`,
    );
  }
  if (dataset.hasVideo) session.fetchFfmpegIfMissing();
  if (flags.ablation) return runAblation(session, requests, flags);
  if (flags.bothConditions) return runBothConditions(session, requests, flags);
  return finish(session, await start(session, request, flags), flags);
}

async function resumeCommand(session: Session, ref: string, flags: RunFlags & { failures?: boolean }): Promise<void> {
  const { id, imported, searches } = await session.call('runs.get', { run: ref });
  const judge = flags.judge === false ? null : flags.judgeModel;
  if (flags.failures && (judge !== undefined || flags.budget !== undefined))
    throw new AppError(
      'input',
      '--failures keeps the judge and the budget that the run has. Change them in a command of its own.',
    );
  if (!imported && !searches) session.fetchFfmpegIfMissing();
  const changed = await session.call('runs.changedMedia', { run: id });
  if (changed && !flags.failures && judge === undefined) session.warn([`${changed} They will be asked for again.`]);
  for (const estimate of judge ? await session.call('runs.judgeEstimates', { run: id, judges: [judge] }) : [])
    noteEstimate(session, { estimate, warnings: [] });
  const started = await agreeing(session, flags.yes, (download) => {
    const answers = { run: id, sameModel: flags.sameModel, batch: flags.batch, download };
    return flags.failures
      ? session.call('runs.retry', answers)
      : session.call('runs.resume', { ...answers, judge, budget: flags.budget });
  });
  await finish(session, started, flags);
}

interface ReportFlags {
  htmlDir?: string;
  reader?: ReaderName;
  maxImageBytes?: number;
  allowRemoteImages?: boolean;
  limit?: number;
}

export function addRunCommands(program: Command, session: Session): void {
  withRunFlags(program.command('run'))
    .description('evaluate a model; the same command again resumes')
    .argument('[dataset]', "a dataset's name, a benchmark's id, or a path or address that is imported first")
    .action((dataset: string | undefined, flags: RunFlags) => runCommand(session, dataset, flags));

  withCommonFlags(program.command('resume'))
    .description('continue a run by name, or have imported results judged')
    .argument('<run>', "a run's name or number")
    .option('--failures', 'ask again only for the items that failed')
    .action((ref: string, flags: RunFlags) => resumeCommand(session, ref, flags));

  program
    .command('report')
    .description('write a self-contained HTML report')
    .argument('<run>', "a run's name or number, or a log folder")
    .option(
      '--html-dir <dir>',
      'where to write it (default: html/ in the log folder, or in runs/<name>/ of the workspace)',
    )
    .option('--max-image-bytes <n>', 'shrink a larger picture to fit (default: 12000000)', wholeNumber(1))
    .option('--allow-remote-images', 'show a picture that is only on the web from its address')
    .option('--limit <n>', 'pages for only the first samples', wholeNumber(0))
    .addOption(new Option('--reader <name>', "how a run's replies are read").choices(READERS))
    .action(async (run: string, { htmlDir, ...flags }: ReportFlags) => {
      const written = await session.call('report', { run, out: htmlDir, ...flags });
      session.warn(written.warnings);
      session.print(written, () => `Wrote ${count(written.samples, 'sample page')} and ${written.index}`);
    });
}
