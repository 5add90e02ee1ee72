// Keeps a log folder in step with a run.
import { join } from 'node:path';
import type { Input, Outputs } from '../../../shared/api';
import { AppError } from '../../../shared/errors';
import { statOf } from '../../formats/source';
import { safeName } from '../../formats/write';
import { freeName } from '../../store/database';
import type { Services } from '../services';
import { jobOf } from '../steps';
import { LogFolder, timeStamp } from './folder';
import { RunSamples } from './samples';
import { resultLine, traceText } from './text';

export function openLog(services: Services, { run: ref, out, force, retry }: Input<'logs.open'>): Outputs['logs.open'] {
  const run = services.store.runs.get(ref);
  const automatic = join(services.store.folder, 'runs', `${safeName(run.model)}_${timeStamp()}`);
  const folder = new LogFolder(out ?? freeName(automatic, (path) => statOf(path) !== undefined));
  if (!retry) folder.begin(new RunSamples(services, run).head(), force);
  return { folder: folder.path };
}

export async function updateLog(services: Services, input: Input<'logs.update'>): Promise<Outputs['logs.update']> {
  const { store, gradebook } = services;
  const run = store.runs.get(input.run);
  const changed = store.calls.jobsSince(run.id, input.after);
  const jobs = new Set(changed.map(({ job }) => job));
  const { items, rows } = gradebook.of(run);
  // A run that has just been started again is about to retry its failures, so those are not yet results.
  const settled = rows.filter(
    (row) => !row.awaitsJudge && jobs.has(jobOf(row.item, run)) && !(input.after === 0 && row.retryable),
  );
  const due = input.last ? rows : settled;
  const folder = input.folder === undefined ? undefined : new LogFolder(input.folder);
  const samples = due.length ? new RunSamples(services, run) : undefined;
  const output: Outputs['logs.update'] = {
    after: changed.reduce((last, { id }) => Math.max(last, id), input.after),
    samples: [],
    warnings: [],
  };
  const positions = new Map(due.length ? items.map((item, index) => [item.id, index]) : []);
  for (const { item } of due) {
    const pictured = await samples?.of(item);
    if (!pictured) continue;
    output.warnings.push(...((await folder?.write(pictured)) ?? []));
    output.samples.push({
      position: positions.get(item.id) as number,
      text: (input.verbose ? traceText : resultLine)(pictured.sample),
    });
  }
  if (input.last && folder) {
    const log = folder.read();
    // A retry may bring a judge to a log that had none.
    if (log.head.record) log.head.record.judge ??= run.judge;
    folder.summarise(log);
  }
  return output;
}

export function loggedRun(path: string): Outputs['logs.read'] {
  const folder = new LogFolder(path);
  const { head } = folder.read();
  const unanswered = head.planned.filter(({ index }) => {
    const sample = folder.sample(index);
    return !sample || sample.prediction === null || (sample.outcome === 'unread' && sample.judge_result !== null);
  });
  return {
    run: head.run,
    source: head.dataset_file,
    // An older log records no prompts, and must not get those that its model has been given since.
    request: { recordedPrompts: {}, ...head.request },
    unanswered: unanswered.map(({ index }) => index),
  };
}

/** Checks that the folder's samples are still this dataset's, and backs up its summaries. */
export function prepareRetry(
  { store }: Services,
  { path, dataset }: Input<'logs.prepareRetry'>,
): Outputs['logs.prepareRetry'] {
  const folder = new LogFolder(path);
  const { list } = store.datasets.items(store.datasets.named(dataset).id);
  const moved = folder.read().head.planned.find(({ index, id }) => list[index]?.id !== id);
  if (moved)
    throw new AppError(
      'input',
      `Item ${moved.index} of "${dataset}" is no longer "${moved.id}", so ${folder.path} cannot be mended in place. Run again into a new folder: saved replies are reused.`,
    );
  return { backups: folder.backUpSummaries() };
}
