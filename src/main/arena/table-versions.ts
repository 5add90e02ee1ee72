// Tells a new version of a vote table from another table. Equal rows alone cannot: two raters' tables have many by chance.
import { createHash } from 'node:crypto';
import { basename, extname } from 'node:path';
import { personKey } from '../../shared/people';
import { hashOf } from '../formats/hash';
import { isFile } from '../formats/source';
import type { StoredRow, StoredTable } from '../store/vote-tables';
import { rowId, tableEntry, type VoteTable } from './files/read';

/** Fewer equal rows than this may be chance, where the earlier file is still there. */
const FEWEST_ROWS = 5;
/** The share of a renamed table's rows that must be unchanged. */
const UNCHANGED = 0.8;
/** The same where the rows name no rater, which is more than two raters usually agree on. */
const UNCHANGED_BY_NO_RATER = 0.9;

type Row = Omit<StoredRow, 'uid' | 'voteId' | 'battleId'>;

/** What a row says. A rater who is only the file's name is no part of it. */
export function voteKey(
  { videoId, qid, question, models, votes: [vote] }: Row,
  { unnamed }: Pick<VoteTable, 'unnamed'>,
): string {
  return JSON.stringify([
    videoId,
    qid,
    question,
    models.a,
    models.b,
    vote?.winner,
    unnamed || personKey(vote?.judge ?? ''),
  ]);
}

/** How many of `a` are in `b`, each counted as often as both have it. */
export function overlap(a: string[], b: string[]): number {
  const left = Map.groupBy(b, (key) => key);
  return a.filter((key) => left.get(key)?.pop() !== undefined).length;
}

function isSubsequence(short: string[], long: string[]): boolean {
  let found = 0;
  for (const key of long) if (key === short[found]) found++;
  return found === short.length;
}

const withoutExtension = (path: string): string => path.slice(0, path.length - extname(path).length);
const stemOf = (path: string): string => basename(withoutExtension(path)).toLowerCase();

/** As `votes (1)` and `votes-v2` are named after `votes`, and `rater12` is not after `rater1`. */
function isNamedAfter(a: string, b: string): boolean {
  const [short = '', long = ''] = [stemOf(a), stemOf(b)].sort((x, y) => x.length - y.length);
  return short !== '' && long.startsWith(short) && /^[^\p{L}\p{N}]/u.test(long.slice(short.length));
}

export function exists(path: string | undefined): boolean {
  return path !== undefined && isFile(path.replace(/(\.zip)[\\/].*$/i, '$1'));
}

/** Whether `table` is `stored` again: under its path, saved in another format, copied, or renamed. */
export function isVersionOf(table: VoteTable, stored: StoredTable): boolean {
  const votes = stored.rows.flatMap((row) => row.votes);
  const rater = table.rows[0]?.votes[0]?.judge;
  const isAnotherModels = table.modelJudge && votes.every(({ kind, judge }) => kind === 'model' && judge !== rater);
  if (isAnotherModels || votes.length === 0) return false;
  if (stored.path === table.path) return true;

  const [before, now] = [stored.rows.map((row) => voteKey(row, table)), table.rows.map((row) => voteKey(row, table))];
  const [short, long] = before.length <= now.length ? [before, now] : [now, before];
  const shared = overlap(short, long);
  if (stored.path && withoutExtension(stored.path) === withoutExtension(table.path))
    return shared >= UNCHANGED * short.length;
  const inPlace = short.filter((key, index) => key === long[index]).length;
  const isLong = short.length >= FEWEST_ROWS;
  const nearInSize = long.length <= short.length / UNCHANGED + 3;
  const isWhole =
    inPlace === short.length || shared === long.length || (isLong && nearInSize && isSubsequence(short, long));

  // Where the path is not known, a file of another name may still be there.
  const isRenamed = stored.path ? !exists(stored.path) : !table.unnamed || votes[0]?.judge === rater;
  if (!isRenamed) {
    // Raters who are each given the same sheet of battles may well agree on all of them.
    const isSheet = table.unnamed && table.rows.some((row) => row.question !== '' || rowId(row) !== undefined);
    return isWhole && ((isLong && !isSheet) || isNamedAfter(table.path, stored.path ?? ''));
  }
  const isDistinctive = new Set(short).size >= UNCHANGED * short.length;
  if (isWhole) return short.length > 2 || shared === long.length;
  return (
    isLong && (isDistinctive ? shared : inPlace) >= (table.unnamed ? UNCHANGED_BY_NO_RATER : UNCHANGED) * short.length
  );
}

/**
 * Parts the votes that format 6 imported into their tables. A table with no ids named its battles by its own digest, so
 * its end is where the digest of the rows so far gives the first row's name. `rest` is from tables that cannot be parted.
 */
export function splitUnlisted(rows: StoredRow[]): { tables: StoredRow[][]; rest: StoredRow[] } {
  const isBare = (row: StoredRow) => row.question === '' && rowId(row) === undefined;
  const tables: StoredRow[][] = [];
  let open: StoredRow[] = [];
  let digest = createHash('sha256');
  for (const row of rows.filter(isBare)) {
    digest.update((open.push(row) === 1 ? '[' : ',') + JSON.stringify(tableEntry(row)));
    if (hashOf([digest.copy().update(']').digest('hex').slice(0, 32), 0]) !== open[0]?.uid) continue;
    tables.push(open);
    [open, digest] = [[], createHash('sha256')];
  }
  const parted = new Set(tables.flat());
  return { tables, rest: rows.filter((row) => !parted.has(row)) };
}
