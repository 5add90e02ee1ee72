// Battles from a file, a folder or a zip.
import { basename } from 'node:path';
import type { BattleRecord } from '../../../shared/arena/types';
import { AppError } from '../../../shared/errors';
import { type Finding, unreadable } from '../../../shared/items';
import { Fields, RowFault } from '../../formats/fields';
import { hashOf } from '../../formats/hash';
import { RECORD_EXTENSIONS, readRecords } from '../../formats/records';
import { doubtsIn, openSource, type Source, type SourceFile } from '../../formats/source';
import { toRecord } from './record';

export interface BattleFiles {
  records: BattleRecord[];
  findings: Finding[];
}

const FIRST_FILES = 20;
const FIRST_CHARACTERS = 200_000;
const SIGNS =
  /"model[ _-]?a"\s*:|"left"\s*:[^{}]{0,20000}"winner"\s*:|"winner"\s*:[^{}]{0,20000}"left"\s*:|^(?=.*\bwinner\b)(?=.*\b(?:left|model[ _-]?a)\b)[^\n{]{0,500}$/im;

const candidates = (source: Source): SourceFile[] =>
  source.files.filter((file) => RECORD_EXTENSIONS.includes(file.extension));

async function fileHoldsBattles(file: SourceFile): Promise<boolean> {
  try {
    return file.extension === 'xlsx'
      ? (await readRecords(file, 'winner')).rows.length > 0
      : SIGNS.test(file.text().slice(0, FIRST_CHARACTERS));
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
 * raters; a rater who comes twice is counted twice, as the table has it. Without ids, only the same file is the same votes.
 */
function identify(records: BattleRecord[]): void {
  let table: string | undefined;
  const seen = new Map<string, number>();
  records.forEach((record, index) => {
    if (record.uid || record.question) return;
    const id = Object.entries(record.extra).find(([name]) => /^(?:question_)?id$/i.test(name))?.[1];
    if (id === undefined || id === null || id === '') {
      table ??= hashOf(records.map(({ models, votes, extra }) => [models, votes.map((vote) => vote.uid), extra]));
      record.uid = hashOf([table, index]);
    } else {
      const turn = JSON.stringify([String(id), record.models, record.votes[0]?.judge]);
      seen.set(turn, (seen.get(turn) ?? 0) + 1);
      record.uid = hashOf([String(id), record.models, seen.get(turn)]);
    }
  });
}

async function readFile(file: SourceFile, modelJudge: string | undefined): Promise<BattleFiles> {
  const { rows, faults } = await readRecords(file, 'winner');
  const findings = faults.map(unreadable);
  const origin = { name: basename(file.name).replace(/\.\w+$/, ''), modelJudge };
  const records = rows.flatMap((row) => {
    try {
      return toRecord(new Fields(row), origin);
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
  return { records, findings };
}

/** A bad record or file is reported while the rest load. */
export async function readBattles(path: string, modelJudge?: string): Promise<BattleFiles> {
  const source = openSource(path);
  const parts: BattleFiles[] = [];
  for (const file of candidates(source)) {
    // A folder may hold other things, but a JSON Lines file in it is taken for a record, however damaged.
    if (source.kind !== 'file' && file.extension !== 'jsonl' && !(await fileHoldsBattles(file))) continue;
    const part = await readFile(file, modelJudge).catch((error) => {
      if (error instanceof AppError) return { records: [], findings: [unreadable(error.message)] };
      throw error;
    });
    const empty = part.records.length + part.findings.length === 0 && source.kind !== 'file';
    parts.push(
      empty
        ? { records: [], findings: [unreadable(`${file.path} holds no record. Make it again, or remove it.`)] }
        : part,
    );
  }
  const all = { records: parts.flatMap((part) => part.records), findings: parts.flatMap((part) => part.findings) };
  if (all.records.length) return { ...all, findings: [...all.findings, ...doubtsIn(source)] };
  const expected =
    'Give a battle file (with "model a" and "model b"), a history, a judge\'s folder or zip, or a vote table with model_a, model_b, winner or left, right, winner.';
  throw new AppError('input', all.findings[0]?.message ?? `${source.path} holds no battles. ${expected}`);
}
