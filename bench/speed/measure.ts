// What every row of the speed benchmark shares: child processes, medians, scratch folders and the table.
import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { bundledPath } from '../../src/main/formats/bundled';

export interface Row {
  work: string;
  measured: string;
  /** The ratio that the target is about, and its bound. A row that has none only informs. */
  check?: { what: string; value: number; atLeast?: number; atMost?: number };
}

export const REPEATS = Number(process.env.FRAMEJUDGE_BENCH_REPEATS ?? 3);

let root: string | undefined;
process.on('exit', () => root && rmSync(root, { recursive: true, force: true }));

export function scratch(): string {
  root ??= mkdtempSync(join(tmpdir(), 'framejudge-bench-'));
  return mkdtempSync(join(root, 'part-'));
}

export const run = (command: string, args: string[], env: NodeJS.ProcessEnv = process.env, timeout = 0) =>
  promisify(execFile)(command, args, { env, maxBuffer: 2 ** 28, timeout, killSignal: 'SIGKILL' });

/** Runs a script of this folder on the Python that has the other libraries. It prints one JSON value. */
export async function runPeer<T>(script: string, args: (string | number)[]): Promise<T> {
  const python = process.env.FRAMEJUDGE_PEERS_PYTHON ?? 'python3';
  return JSON.parse((await run(python, [bundledPath('bench/speed', script), ...args.map(String)])).stdout);
}

export async function timed(work: () => unknown): Promise<number> {
  const started = performance.now();
  await work();
  return (performance.now() - started) / 1000;
}

export async function repeated<T>(trial: () => Promise<T>, times = REPEATS): Promise<T[]> {
  const results: T[] = [];
  while (results.length < times) results.push(await trial());
  return results;
}

export const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
export const medianOf = <K extends string>(trials: Record<K, number>[], key: K): number =>
  median(trials.map((trial) => trial[key]));

export const seconds = (value: number): string => `${value.toFixed(value < 10 ? 2 : 1)} s`;

export const TABLE_HEAD = '| Work | Measured | Ratio | Target | Met |\n|---|---|---|---|---|';

export function tableLine({ work, measured, check }: Row): string {
  if (!check) return `| ${work} | ${measured} | | | |`;
  const { what, value, atLeast = 0, atMost = Number.POSITIVE_INFINITY } = check;
  const target = atLeast ? `${atLeast} or more` : `${atMost} or less`;
  const met = value >= atLeast && value <= atMost;
  return `| ${work} | ${measured} | ${value.toFixed(2)} ${what} | ${target} | ${met ? 'Yes' : 'No'} |`;
}
