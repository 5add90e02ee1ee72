// The steps around a run that the command line and the library share.

import { setTimeout as sleep } from 'node:timers/promises';
import type { Call } from '../../shared/api';
import type { OptionField } from '../../shared/datasets';
import { isAddress } from '../../shared/downloads';
import { AppError } from '../../shared/errors';
import type { Finding } from '../../shared/items';
import type { BenchmarkOptions } from '../../shared/requests';
import { checkTemplate, DEFAULT_SCOPE } from '../../shared/templates';
import { isBenchmarkFile } from '../datasets/benchmark-file';
import { formatNamed } from '../datasets/registry';
import { allBenchmarks } from '../eval/benchmark';
import { optionFieldsOf } from '../eval/options';
import { diskFile, statOf } from '../formats/source';

const POLL_MS = 250;

/** The options of every benchmark, which hosts offer as flags and fields of their own. */
export const benchmarkOptionFields = (): OptionField[] => allBenchmarks().flatMap(optionFieldsOf);

export function givenOptions(flags: object): BenchmarkOptions {
  const names = new Set(benchmarkOptionFields().map(({ name }) => name));
  return Object.fromEntries(Object.entries(flags).filter(([name, value]) => names.has(name) && value !== undefined));
}

/** The template in a file, checked here so that a fault names the file. */
export function templateIn(path: string): string {
  const text = diskFile(path).text();
  checkTemplate(text, DEFAULT_SCOPE, path);
  return text;
}

/** A benchmark's id that is no path here, or a benchmark file that says where its questions are published. */
function isDownloadable(given: string): boolean {
  if (!statOf(given)) return allBenchmarks().some(({ id, download }) => download && id === given.toLowerCase());
  const source = isBenchmarkFile(given) ? formatNamed(given).definition?.source : undefined;
  return source?.download !== undefined && source.questions === undefined;
}

/**
 * The dataset of that name; else the path or the address is imported, or the benchmark's questions are downloaded. A name
 * that is also the path it came from is imported again.
 */
export async function datasetFor(
  call: Call,
  given: string,
  { videos, benchmark, download }: { videos?: string; benchmark?: string; download?: boolean },
): Promise<{ name: string; benchmark: string; hasVideo: boolean; findings: Finding[] }> {
  if (isAddress(given))
    return datasetFor(call, (await call('downloads.address', { address: given, download })).path, {
      videos,
      benchmark,
    });
  const known = (await call('datasets.list', {})).find(({ name }) => name === given);
  const stats = statOf(given);
  if (!known && isDownloadable(given)) {
    const { dataset, findings } = await call('downloads.questions', { benchmark: given, download });
    return { ...(await datasetFor(call, dataset, { videos, benchmark })), findings };
  }
  if (known ? stats?.ino !== statOf(known.source)?.ino || !stats : !stats && !/[\\/.]/.test(given)) {
    if (known && benchmark !== undefined && !isBenchmarkFile(benchmark) && benchmark !== known.benchmark)
      throw new AppError(
        'input',
        `"${given}" is a dataset of ${known.benchmarkTitle}. Leave out --benchmark, or give the path of its files.`,
      );
    if (known && benchmark !== undefined && isBenchmarkFile(benchmark))
      return datasetFor(call, known.source, { videos, benchmark });
    if (videos !== undefined) await call('datasets.relink', { dataset: given, path: videos });
    return { name: given, benchmark: known?.benchmark ?? '', hasVideo: known?.hasVideo ?? true, findings: [] };
  }
  const { dataset, findings } = await call('datasets.import', { path: given, videos, benchmark, questionsOnly: true });
  return { name: dataset.name, benchmark: dataset.benchmark, hasVideo: dataset.hasVideo, findings };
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
    for (const { position, text } of news.samples) if (!shown.has(position)) waiting.set(position, text);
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
