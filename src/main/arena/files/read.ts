// Battles from a file, a folder or a zip.
import { basename } from 'node:path';
import type { ArenaContents, BattleRecord } from '../../../shared/arena/types';
import { AppError, errorFrom } from '../../../shared/errors';
import { type Finding, unreadable } from '../../../shared/items';
import { personKey } from '../../../shared/people';
import { Fields, RowFault } from '../../formats/fields';
import { hashOf } from '../../formats/hash';
import { RECORD_EXTENSIONS, readRecords, streamRecords } from '../../formats/records';
import { doubtsIn, holds, openSource, type Source, type SourceFile } from '../../formats/source';
import { contentsOf, isPlainVote, toRecord } from './record';
import { ROW_ID } from './vote-cells';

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
  /** A `judge_kind` column says whose each vote is. */
  saysKind: boolean;
  modelJudge?: string;
}

/** A row's own id for its battle. */
export function rowId({ extra }: Pick<BattleRecord, 'extra'>): string | undefined {
  const id = Object.entries(extra).find(([name]) => ROW_ID.test(name))?.[1];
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
      const [vote] = record.votes;
      const turn = JSON.stringify([id, record.models, personKey(vote?.judge ?? ''), vote?.kind]);
      seen.set(turn, (seen.get(turn) ?? 0) + 1);
      record.uid = hashOf([id, record.models, seen.get(turn)]);
    }
  });
}

/** The name that stands for a rater whom the file does not name. */
export const raterOf = ({ name }: Pick<SourceFile, 'name'>): string => basename(name).replace(/\.\w+$/, '');

export const leftOut = (
  file: SourceFile,
  { index = 0, place }: { index?: number; place: string },
  fault: RowFault,
): Finding =>
  unreadable(`${file.path}, record ${index + 1} (${place}): ${fault.message}. The record is left out until then.`);

async function readFile(file: SourceFile, modelJudge?: string, storedModels?: string[]): Promise<BattleFiles> {
  const { rows, faults } = await streamRecords(file, 'winner');
  const findings: Finding[] = [];
  const origin = { name: raterOf(file), modelJudge, storedModels };
  const plain: BattleRecord[] = [];
  const contents: ArenaContents[] = [];
  const records: BattleRecord[] = [];
  let saysKind = false;
  for (const row of rows) {
    try {
      const fields = new Fields(row);
      const listed = contentsOf(fields);
      if (listed) contents.push(listed);
      // An arena with no battle is exported as this one field.
      if (listed && row.fields.length === 1) continue;
      const record = toRecord(fields, origin);
      if (isPlainVote(fields)) plain.push(record);
      saysKind ||= fields.has('judgekind');
      records.push(record);
    } catch (error) {
      if (!(error instanceof RowFault)) throw error;
      findings.push(leftOut(file, row, error));
    }
  }
  identify(records);
  const unnamed = plain.every(({ votes }) => votes[0]?.judge === origin.name);
  return {
    records,
    findings: [...faults.map(unreadable), ...findings],
    contents,
    tables: plain.length ? [{ path: file.path, rows: plain, unnamed, saysKind, modelJudge }] : [],
  };
}

/** A bad record or file is reported while the rest load. */
export async function readBattles(path: string, modelJudge?: string, storedModels?: string[]): Promise<BattleFiles> {
  const source = openSource(path);
  const parts: BattleFiles[] = [];
  for (const file of candidates(source)) {
    // A folder may hold other things, but a JSON Lines file in it is taken for a record, however damaged.
    if (source.kind !== 'file' && file.extension !== 'jsonl' && !(await fileHoldsBattles(file))) continue;
    const part: BattleFiles = await readFile(file, modelJudge, storedModels).catch((error) => {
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
