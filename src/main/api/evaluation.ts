// The steps around a run that the command line and the library share. They need only the API.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Call } from '../../shared/api';
import type { Finding } from '../../shared/items';
import { statOf } from '../formats/source';

const POLL_MS = 250;

/** The dataset of that name; else the path is imported. A name that is also the path it came from is imported again. */
export async function datasetFor(
  call: Call,
  given: string,
  { videos, benchmark }: { videos?: string; benchmark?: string },
): Promise<{ name: string; benchmark: string; findings: Finding[] }> {
  const known = (await call('datasets.list', {})).find(({ name }) => name === given);
  const stats = statOf(given);
  if (known ? stats?.ino !== statOf(known.source)?.ino || !stats : !stats && !/[\\/.]/.test(given)) {
    if (videos !== undefined) await call('datasets.relink', { dataset: given, path: videos });
    return { name: given, benchmark: known?.benchmark ?? '', findings: [] };
  }
  const { dataset, findings } = await call('datasets.import', { path: given, videos, benchmark, questionsOnly: true });
  return { name: dataset.name, benchmark: dataset.benchmark, findings };
}

export interface LogOptions {
  /** Where to write the samples, if anywhere. */
  folder?: string;
  verbose?: boolean;
  /** Samples are passed on in the dataset's order, not as they finish. */
  ordered?: boolean;
  onSample?(text: string): void;
  onWarning?(message: string): void;
}

/** Logs each sample as it finishes, until `ended` settles, and then writes the summaries. */
export async function logUntil(call: Call, run: number, ended: Promise<unknown>, options: LogOptions): Promise<void> {
  const { folder, verbose, ordered, onSample, onWarning } = options;
  const waiting = new Map<number, string>();
  const shown = new Set<number>();
  const warned = new Set<string>();
  let after = 0;
  const update = async (last: boolean) => {
    const news = await call('logs.update', { run, folder, after, last, verbose });
    after = news.after;
    for (const message of news.warnings) {
      if (!warned.has(message)) onWarning?.(message);
      warned.add(message);
    }
    for (const { place, text } of news.samples) if (!shown.has(place)) waiting.set(place, text);
    for (const [index, text] of [...waiting].sort(([a], [b]) => a - b)) {
      if (ordered && !last && index !== shown.size) break;
      waiting.delete(index);
      shown.add(index);
      onSample?.(text);
    }
  };
  const over = ended.then(
    () => true,
    () => true,
  );
  do await update(false);
  while (!(await Promise.race([over, sleep(POLL_MS, false, { ref: false })])));
  await update(true);
}
