import { initial } from './001-initial';
import { arena } from './002-arena';

/** A workspace's format version is the number of these that it has had. A released one is never edited: add another. */
export const MIGRATIONS: readonly string[] = [initial, arena];
