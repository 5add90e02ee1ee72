import { baseline } from './006-baseline';
import { arena7 } from './007-arena';
import { batches7 } from './007-batches';
import { core7 } from './007-core';
import { downloads7 } from './007-downloads';
import { items7 } from './007-items';
import { labels7 } from './007-labels';
import { releases7 } from './007-releases';
import { review7 } from './007-review';
import { runs7 } from './007-runs';
import { sources } from './007-sources';
import { workloads7 } from './007-workloads';

export const OLDEST_FORMAT = 6;

/** The first makes the oldest format, and each later one the next. A released one is never edited: add another. */
export const MIGRATIONS: readonly string[] = [
  baseline,
  sources + runs7 + arena7 + review7 + releases7 + core7 + items7 + workloads7 + downloads7 + batches7 + labels7,
];

export const formatAfter = (migrations: readonly string[]): number => OLDEST_FORMAT + migrations.length - 1;
export const FORMAT = formatAfter(MIGRATIONS);
