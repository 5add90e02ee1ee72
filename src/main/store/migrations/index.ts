import { initial } from './001-initial';
import { arena } from './002-arena';
import { review } from './003-review';
import { making } from './004-making';
import { releases } from './005-releases';
import { indexes } from './006-indexes';
import { sources } from './007-sources';

/** A workspace's format version is the number of these that it has had. A released one is never edited: add another. */
export const MIGRATIONS: readonly string[] = [initial, arena, review, making, releases, indexes, sources];
