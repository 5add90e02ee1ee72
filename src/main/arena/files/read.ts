// Battles from a file, a folder or a zip.
import { basename } from 'node:path';
import type { ArenaContents, BattleRecord } from '../../../shared/arena/types';
import { AppError, errorFrom } from '../../../shared/errors';
import { type Finding, unreadable } from '../../../shared/items';
import { personKey } from '../../../shared/people';
import { Fields, RowFault } from '../../formats/fields';
import { hashOf } from '../../formats/hash';
import { RECORD_EXTENSIONS, readRecords } from '../../formats/records';
import { doubtsIn, holds, openSource, type Source, type SourceFile } from '../../formats/source';
import { contentsOf, isPlainVote, toRecord } from './record';

export interface BattleFiles {
  records: BattleRecord[];
  findings: Finding[];
  tables?: VoteTable[];
  contents?: ArenaContents[];
}

/** The records of one file that are each a row with a winner. */
export interface VoteTable {
  path: string;
  rows: BattleRecord[];
  /** No row names its rater, so the file's name stands for one. */
  unnamed: boolean;
  modelJudge?: string;
}

/** A row's own id for its battle. */
export function rowId({ extra }: Pick<BattleRecord, 'extra'>): string | undefined {
  const id = Object.entries(extra).find(([name]) => /^(?:question_)?id$/i.test(name))?.[1];
  return id === undefined || id === null || id === '' ? undefined : String(id);
}

/** What the battles of a table with no ids are named from. */
export const tableEntry = ({ models, votes, extra }: Pick<BattleRecord, 'models' | 'votes' | 'extra'>): unknown[] => [
  models,
  votes.map((vote) => vote.uid),
  extra,
];

const FIRST_FILES = 20;
const SIGNS =
  /"(?:model[ _-]?a|framejudge_arena)"\s*:|"left"\s*:[^{}]{0,20000}"winner"\s*:|"winner"\s*:[^{}]{0,20000}"left"\s*:|^(?=.*\bwinner\b)(?=.*\b(?:left|model[ _-]?a)\b)[^\n{]{0,500}$/im;

const candidates = (source: Source): SourceFile[] =>
  source.files.filter((file) => RECORD_EXTENSIONS.includes(file.extension));

async function fileHoldsBattles(file: SourceFile): Promise<boolean> {
  try {
    return file.extension === 'xlsx' ? (await readRecords(file, 'winner')).rows.length > 0 : holds(file, SIGNS);
  } catch {
    return false;
  }
}

/** By the files' names alone. */
export const mayHoldBattles = (source: Source): boolean => candidates(source).length > 0;

export async function holdsBattles(source: Source): Promise<boolean> {
  for (const file of candidates(source).slice(0, FIRST_FILES)) if (await fileHoldsBattles(file)) return true;
  return false;
}

/**
 * Gives each row of a table with no question an identity. Rows that share an `id` are one battle, voted on by several
 * raters; a rater who comes twice is counted twice, as the table has it. A row with no id is named by the whole table and its place in
 * it; an import gives it an earlier name where it knows the table (`tables.ts`).
 */
function identify(records: BattleRecord[]): void {
  let table: string | undefined;
  const seen = new Map<string, number>();
  records.forEach((record, index) => {
    if (record.uid || record.question) return;
    const id = rowId(record);
    if (id === undefined) {
      table ??= hashOf(records.map(tableEntry));
      record.uid = hashOf([table, index]);
    } else {
      const turn = JSON.stringify([id, record.models, personKey(record.votes[0]?.judge ?? '')]);
      seen.set(turn, (seen.get(turn) ?? 0) + 1);
      record.uid = hashOf([id, record.models, seen.get(turn)]);
    }
  });
}

async function readFile(file: SourceFile, modelJudge: string | undefined): Promise<BattleFiles> {
  const { rows, faults } = await readRecords(file, 'winner');
  const findings = faults.map(unreadable);
  const origin = { name: basename(file.name).replace(/\.\w+$/, ''), modelJudge };
  const plain: BattleRecord[] = [];
  const contents: ArenaContents[] = [];
  const records = rows.flatMap((row) => {
    try {
      const fields = new Fields(row);
      const listed = contentsOf(fields);
      if (listed) contents.push(listed);
      // An arena with no battle is exported as this one field.
      if (listed && row.fields.length === 1) return [];
      const record = toRecord(fields, origin);
      if (isPlainVote(fields)) plain.push(record);
      return record;
    } catch (error) {
      if (!(error instanceof RowFault)) throw error;
      findings.push(
        unreadable(
          `${file.path}, record ${row.index + 1} (${row.place}): ${error.message}. The record is left out until then.`,
        ),
      );
      return [];
    }
  });
  identify(records);
  const unnamed = plain.every(({ votes }) => votes[0]?.judge === origin.name);
  return {
    records,
    findings,
    contents,
    tables: plain.length ? [{ path: file.path, rows: plain, unnamed, modelJudge }] : [],
  };
}

/** A bad record or file is reported while the rest load. */
export async function readBattles(path: string, modelJudge?: string): Promise<BattleFiles> {
  const source = openSource(path);
  const parts: BattleFiles[] = [];
  for (const file of candidates(source)) {
    // A folder may hold other things, but a JSON Lines file in it is taken for a record, however damaged.
    if (source.kind !== 'file' && file.extension !== 'jsonl' && !(await fileHoldsBattles(file))) continue;
    const part: BattleFiles = await readFile(file, modelJudge).catch((error) => {
      if (error instanceof AppError) return { records: [], findings: [unreadable(error)] };
      throw error;
    });
    const empty = part.records.length + part.findings.length === 0 && !part.contents?.length && source.kind !== 'file';
    parts.push(
      empty
        ? { records: [], findings: [unreadable(`${file.path} holds no record. Make it again, or remove it.`)] }
        : part,
    );
  }
  const all = { records: parts.flatMap((part) => part.records), findings: parts.flatMap((part) => part.findings) };
  const tables = parts.flatMap((part) => part.tables ?? []);
  const contents = parts.flatMap((part) => part.contents ?? []);
  if (all.records.length || contents.length)
    return { ...all, tables, contents, findings: [...all.findings, ...doubtsIn(source)] };
  const expected =
    'Give a battle file (with "model a" and "model b"), a history, a judge\'s folder or zip, or a vote table with model_a, model_b, winner or left, right, winner.';
  throw errorFrom(all.findings[0] ?? { message: `${source.path} holds no battles. ${expected}` });
}
