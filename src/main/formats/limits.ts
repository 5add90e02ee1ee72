// How much a file may hold. Each limit is checked before the memory for it is taken.
import { AppError } from '../../shared/errors';

const MB = 2 ** 20;

export const LIMITS = {
  /** Far above any question set, and below the longest string that the runtime can hold. */
  bytes: 400 * MB,
  unzippedBytes: 1024 * MB,
  /** The YAML parser compares each key of a map with every other. */
  yamlBytes: MB / 4,
  files: 500_000,
  rows: 2_000_000,
  /** Cells of a table, or values in JSON. An hour of gaze at 200 Hz in Pupil's 21 columns has 15 million. */
  values: 20_000_000,
  objects: 4_000_000,
  depth: 200,
  faultyLines: 10_000,
};

export class OverLimit extends AppError {
  constructor(file: string, holds: string, fix = 'Split it into smaller files.') {
    super('input', `${file} holds ${holds}. ${fix}`);
  }
}

export function checkBytes(file: string, bytes: number, limit = LIMITS.bytes, fix?: string): void {
  if (bytes > limit) throw new OverLimit(file, `${Math.ceil(bytes / MB)} MB, over the limit of ${limit / MB} MB`, fix);
}

export function checkCount(file: string, what: 'files' | 'rows' | 'values' | 'objects', count: number): void {
  if (count > LIMITS[what])
    throw new OverLimit(file, `more than the limit of ${LIMITS[what].toLocaleString('en')} ${what}`);
}

/** Counts by the sign that goes with each, as a comma does with a value, so that nothing need be parsed first. */
export function checkSigns(file: string, what: 'rows' | 'values' | 'objects', text: string, sign: string): void {
  if (text.length <= LIMITS[what]) return;
  let count = 0;
  for (let at = text.indexOf(sign); at >= 0 && count <= LIMITS[what]; at = text.indexOf(sign, at + 1)) count++;
  checkCount(file, what, count);
}

/** Workbooks and parquet store a repeated text once, so their size does not say how much text they hold. */
export function checkText(file: string, rows: unknown[]): void {
  const lengthOf = (value: unknown): number => {
    if (typeof value === 'string') return value.length;
    if (!Array.isArray(value) && value?.constructor !== Object) return 0;
    return Object.values(value as object).reduce((sum: number, member) => sum + lengthOf(member), 0);
  };
  checkBytes(file, lengthOf(rows));
}
