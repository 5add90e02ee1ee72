import { baseline } from './006-baseline';
import { format7 } from './007/index';
import { format8 } from './008/index';

export const OLDEST_FORMAT = 6;

/** The first makes the oldest format, and each later one the next. A released one is never edited: add another. */
export const MIGRATIONS: readonly string[] = [baseline, format7, format8];

export const formatAfter = (migrations: readonly string[]): number => OLDEST_FORMAT + migrations.length - 1;
export const FORMAT = formatAfter(MIGRATIONS);
