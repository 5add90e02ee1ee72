// An arena follows each vote table that it was given: importing one again adds, corrects and removes votes to match.
import type { BattleRecord, Vote } from '../../shared/arena/types';
import { AppError } from '../../shared/errors';
import { type Finding, fileWarning } from '../../shared/items';
import { Pairing } from '../../shared/pairing';
import { count } from '../../shared/text';
import { hashOf } from '../formats/hash';
import { statOf } from '../formats/source';
import type { Arena } from '../store/arenas';
import { freeName } from '../store/database';
import type { Store } from '../store/store';
import { type StoredRow, type StoredTable, VoteTableStore } from '../store/vote-tables';
import { rowId, type VoteTable } from './files/read';
import { exists, isVersionOf, overlap, splitUnlisted, voteKey } from './table-versions';

/** With this many votes gone, a file that is mostly new is not taken for a correction. */
const MANY_VOTES = 10;

const voteOf = ({ votes }: Pick<BattleRecord, 'votes'>): Vote => votes[0] as Vote;
const ratersOf = (rows: Pick<BattleRecord, 'votes'>[]) => new Set(rows.map((row) => voteOf(row).judge));
const warning = (message: string): Finding => fileWarning('vote-table', message);

function pairRows(table: VoteTable, stored: StoredRow[]): Pairing<BattleRecord, StoredRow> {
  type Row = BattleRecord | StoredRow;
  const said = (row: Row) => voteKey(row, table);
  // A row with an id says which battle it is. Any other is known by what it says.
  const loose = (key: (row: Row) => string) => (row: Row) =>
    row.question === '' && rowId(row) !== undefined ? undefined : key(row);
  const pairing = new Pairing(table.rows, stored);
  for (const key of [
    (row: Row) => said(row) + row.uid,
    loose((row) => said(row) + JSON.stringify(row.extra)),
    loose(said),
  ])
    pairing.byKey(key, key);
  return pairing;
}

/** Of votes whose tables are not known: those of this table's raters, from the first that it still has to the last. */
function stretchOf(table: VoteTable, rest: StoredRow[]): StoredRow[] {
  const raters = ratersOf(table.rows);
  const rows = table.unnamed && ratersOf(rest).size === 1 ? rest : rest.filter((row) => raters.has(voteOf(row).judge));
  const paired = new Set(pairRows(table, rows).pairs.values());
  const isPaired = (row: StoredRow) => paired.has(row);
  return rows.slice(rows.findIndex(isPaired), rows.findLastIndex(isPaired) + 1);
}

/** Each table's earlier versions in an arena. There are several where format 6 took each version for a new table. */
export function earlierVersions(store: Store, arena: Arena, tables: VoteTable[]): Map<VoteTable, StoredTable[]> {
  if (tables.length === 0) return new Map();
  const stored = new VoteTableStore(store.db);
  const listed = stored.of(arena.id);
  const unlisted = stored.unlisted(arena.id);
  const parts = splitUnlisted(unlisted);
  // The arena's source is the first file that it was given.
  const hasSource = !listed.some(({ path }) => path === arena.source) && !statOf(arena.source)?.isDirectory();
  const asTable = (rows: StoredRow[]): StoredTable => ({
    rows,
    path: hasSource && rows[0] === unlisted[0] ? arena.source : undefined,
  });
  const free = new Set([...listed, ...parts.tables.map(asTable)]);
  const paths = new Set(tables.map(({ path }) => path));
  return new Map(
    tables.map((table) => {
      const candidates = [...free, asTable(stretchOf(table, parts.rest))];
      const versions = candidates.filter(
        (candidate) =>
          (candidate.path === table.path || !paths.has(candidate.path ?? '')) && isVersionOf(table, candidate),
      );
      const [best] = [...versions.filter(({ path }) => path === table.path), ...versions];
      const isOfSameRater = ({ rows }: StoredTable) =>
        !table.unnamed || ratersOf([...rows, ...(best?.rows ?? [])]).size === 1;
      const earlier = versions.filter(
        (version) => version === best || (!best?.id && !version.id && isOfSameRater(version)),
      );
      for (const table of earlier) free.delete(table);
      return [table, earlier];
    }),
  );
}

/** Gives the rows that are stored already their battles' and votes' names, so that saving them adds nothing. */
function takeStoredNames(table: VoteTable, stored: StoredRow[]): void {
  const { pairs } = pairRows(table, stored);
  const claimed = new Set([...pairs.values()].map(({ uid }) => uid));
  // A renamed file is still the same rater's, and a model's table is still a model's.
  const first = stored[0] && table.unnamed && ratersOf(stored).size === 1 ? voteOf(stored[0]) : undefined;
  for (const row of table.rows) {
    const [vote, before] = [voteOf(row), pairs.get(row)];
    if (first?.kind === 'model' && !table.saysKind) vote.kind = 'model';
    if (before) {
      row.uid = before.uid;
      row.votes = [{ ...vote, uid: voteOf(before).uid, judge: voteOf(before).judge }];
      continue;
    }
    if (row.uid && row.question === '' && rowId(row) === undefined)
      row.uid = freeName(row.uid, (uid) => claimed.has(uid));
    if (first && first.judge !== vote.judge)
      row.votes = [{ ...vote, judge: first.judge, uid: hashOf([first.judge, vote.uid]) }];
  }
}

/** Call it inside a transaction. `save` stores the records, and gives each one's battle. */
export function followTables<Saved extends { byRecord: Map<BattleRecord, number> }>(
  store: Store,
  arena: Arena,
  tables: VoteTable[],
  save: () => Saved,
): { saved: Saved; findings: Finding[]; removed: number; corrected: number } {
  const findings: Finding[] = [];
  const updates = [...earlierVersions(store, arena, tables)].flatMap(([table, versions]) => {
    const stored = versions.flatMap(({ rows }) => rows);
    const said = (row: BattleRecord | StoredRow) =>
      voteKey(row, { unnamed: table.unnamed || table.modelJudge !== undefined });
    const shared = overlap(stored.map(said), table.rows.map(said));
    const gone = stored.length - shared;
    if (gone >= MANY_VOTES && shared < gone && 2 * shared < table.rows.length)
      throw new AppError(
        'input',
        `${table.path} keeps only ${shared} of the ${stored.length} votes that it gave "${arena.name}". To add these votes to those, import them from a file with another name. To count these alone, import them into a new arena (--name).`,
      );
    takeStoredNames(table, stored);
    const original = versions.find(({ path }) => path !== table.path && exists(path))?.path;
    if (original)
      findings.push(
        warning(
          `${table.path} was read as a version of ${original}, so the rows that they share count once. If it is another rater's, name each rater in a judge column.`,
        ),
      );
    // An older copy takes nothing away from the table that it is a copy of.
    if (original && shared === table.rows.length && gone > 0) return [];
    if (gone > 0)
      findings.push(
        warning(
          `${table.path} no longer holds ${count(gone, 'earlier vote')}. "${arena.name}" now counts the table as it is.`,
        ),
      );
    return { table, versions, stored };
  });

  const saved = save();
  const links = new VoteTableStore(store.db);
  let [removed, corrected] = [0, 0];
  for (const { table, versions } of updates) {
    const [kept, ...others] = versions.flatMap(({ id }) => id ?? []);
    for (const id of others) links.drop(id);
    const rows = table.rows.map((row) => ({ battleId: saved.byRecord.get(row) as number, vote: voteOf(row) }));
    corrected += links.save(arena.id, table.path, rows, kept);
  }
  for (const { voteId, battleId, videoId } of updates.flatMap(({ stored }) => stored)) {
    if (!links.removeVote(voteId)) continue;
    removed += 1;
    if (videoId === '' && store.votes.of(battleId).length === 0) store.battles.remove(battleId);
  }
  return { saved, findings, removed, corrected };
}
