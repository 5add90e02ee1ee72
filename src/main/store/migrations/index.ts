import { initial } from './001-initial';
import { arena } from './002-arena';
import { review } from './003-review';
import { making } from './004-making';
import { releases } from './005-releases';
import { indexes } from './006-indexes';
import { arena7 } from './007-arena';
import { core7 } from './007-core';
import { releases7 } from './007-releases';
import { review7 } from './007-review';
import { runs7 } from './007-runs';
import { sources } from './007-sources';
import { workloads7 } from './007-workloads';

/** A workspace's format version is the number of these that it has had. A released one is never edited: add another. */
export const MIGRATIONS: readonly string[] = [
  initial,
  arena,
  review,
  making,
  releases,
  indexes,
  sources + runs7 + arena7 + review7 + releases7 + core7 + workloads7,
];
