// Vote tables read for their ratings alone, a row at a time and by column. A cell means what it does in `toRecord`.
import { createHash, type Hash } from 'node:crypto';
import { resolve } from 'node:path';
import type { JudgeKind, Winner } from '../../../shared/arena/types';
import type { BareVote, JudgedBattle } from '../../../shared/arena/verdicts';
import { AppError } from '../../../shared/errors';
import { type Finding, unreadable } from '../../../shared/items';
import { personKey } from '../../../shared/people';
import { RowFault } from '../../formats/fields';
import { fieldName, streamGrid } from '../../formats/records';
import { diskFile, isFile } from '../../formats/source';
import { leftOut, raterOf } from './read';
import { FULL_VOTES } from './record';
import {
  isBlindIn,
  kindIn,
  NO_MODELS,
  RATERS,
  ROW_ID,
  roundIn,
  winnerCalled,
  winnerIn,
  withPlainSpaces,
} from './vote-cells';
import { type Context, numberFor, VoteColumns } from './vote-columns';

export interface VoteSource {
  path: string;
  /** Names the judge of a table that holds a model's votes. */
  modelJudge?: string;
}

export interface RatedBattles {
  battles: Iterable<JudgedBattle>;
  findings: Finding[];
}

type Cells = unknown[];

/** A table with one of these holds whole battles. */
const WHOLE_BATTLES = [...FULL_VOTES, 'model a answer', 'model b answer', 'battle_digest', 'names_shown'].map(
  fieldName,
);
const WINNERS = ['a', 'b', 'tie', 'bad', null];

/** As `memoize`, but with no limit, and several times as fast. */
function cached<V>(make: (text: string) => V): (text: string) => V {
  const known = new Map<string, V>();
  let empty: V | undefined;
  return (text) => {
    const found = text === '' ? empty : known.get(text);
    if (found !== undefined) return found;
    // A slice of a file's text is slow to compare, and keeps the whole of it in memory.
    const copy = Buffer.from(text, 'utf16le').toString('utf16le');
    const value = make(copy);
    if (text === '') empty = value;
    else known.set(copy, value);
    return value;
  };
}

/** Gives the first of a row's cells under `wanted` that is filled, or ''. */
function column(names: string[], ...wanted: string[]): (cells: Cells) => string {
  const present = wanted.map((name) => names.map(fieldName).indexOf(fieldName(name))).filter((at) => at >= 0);
  if (present.length === 0) return () => '';
  return (cells) => {
    for (const at of present) {
      const text = (cells[at] as string | undefined)?.trim();
      if (text) return text;
    }
    return '';
  };
}

function contextReader(names: string[], file: number): (cells: Cells, by: Context['by']) => Context {
  const wanted = ['duration_group', 'topic_category', 'evol_round', 'evol'];
  const columns = wanted.map((name) => column(names, name));
  const hasAny = names.some((name) => wanted.map(fieldName).includes(fieldName(name)));
  const contextOf = cached((by) =>
    cached((said): Context => {
      const [length, topic, round, evolved] = said.split('\0');
      return {
        file,
        by: by as Context['by'],
        length: Number(length) || undefined,
        topic: topic || undefined,
        round: roundIn(round, evolved),
        subject: null,
      };
    }),
  );
  return (cells, by) => contextOf(by)(hasAny ? columns.map((cell) => cell(cells)).join('\0') : '');
}

class VoteTables {
  readonly findings: Finding[] = [];
  readonly columns = new VoteColumns();
  private readonly digests = new Set<string>();
  private readonly spellings = new Map<string, string>();
  private files = 0;
  private models = 0;
  private readonly modelCalled = cached((name): { name: string; index: number; pairs: JudgedBattle['models'][] } =>
    name === withPlainSpaces(name)
      ? { name, index: this.models++, pairs: [] }
      : this.modelCalled(withPlainSpaces(name)),
  );

  /** A rater's votes: one list for each thing that a row can say. */
  private votesBy(name: string, kind: JudgeKind) {
    if (kind === 'person' && !this.spellings.has(personKey(name))) this.spellings.set(personKey(name), name);
    const judge = kind === 'person' ? (this.spellings.get(personKey(name)) as string) : name;
    const lists: BareVote[][] = [];
    return (winner: Winner | null, blind: boolean): BareVote[] => {
      const said = 2 * WINNERS.indexOf(winner) + Number(blind);
      lists[said] ??= [{ judge, kind, winner, blind, swapped: false, undone: false, time: 0 }];
      return lists[said];
    };
  }

  /** The result adds a row, or throws a `RowFault`. `unnamed` stands for a rater whom the row does not name. */
  private rowReader(names: string[], unnamed: string, isModels: boolean): (cells: Cells) => void {
    const cell = (...wanted: string[]) => column(names, ...wanted);
    const [left, right, winner] = [cell('model a', 'left'), cell('model b', 'right'), cell('winner')];
    const [rater, kind, anony] = [cell(...RATERS), cell('judge_kind'), cell('anony')];
    const [question, video, qid, persona] = [cell('question'), cell('video_id'), cell('qid'), cell('persona')];
    const [battleId, rowId] = [cell('battle_id'), cell(...names.filter((name) => ROW_ID.test(name)).slice(0, 1))];
    const contextIn = contextReader(names, this.files++);
    const [called, isBlind] = [cached((said) => winnerCalled(said) ?? null), cached(isBlindIn)];
    const votesOf = cached((said) => {
      const whose = isModels ? 'model' : kindIn(said || undefined);
      return cached((name) => this.votesBy(name || unnamed, whose));
    });

    return (cells) => {
      const a = this.modelCalled(left(cells));
      const b = this.modelCalled(right(cells));
      if (!a.name || !b.name) throw new RowFault(NO_MODELS);
      a.pairs[b.index] ??= { a: a.name, b: b.name };
      const models = a.pairs[b.index] as JudgedBattle['models'];
      const said = winner(cells);
      const vote = votesOf(kind(cells))(rater(cells))(called(said) ?? winnerIn(said, models), isBlind(anony(cells)));
      const asked = question(cells);
      const id = battleId(cells);
      const own = rowId(cells);
      const context = contextIn(cells, id ? 'id' : asked ? 'file' : own ? 'rater' : 'nothing');
      const isPlaced = asked || video(cells) || qid(cells);
      // Beside a battle_id, an id may be the row's own.
      const name = asked || (id && (own || !isPlaced) ? `\n${id}` : own);
      const subject = isPlaced ? [video(cells), qid(cells), persona(cells), name].join('\0') : name;
      const pair = Math.min(a.index, b.index) * 2 ** 15 + Math.max(a.index, b.index);
      this.columns.add(models, vote, context, subject ? numberFor(subject, pair) : 0, id ? numberFor(id) : 0);
    };
  }

  /** Returns false for a file that is not a delimited table of plain votes. */
  read({ path, modelJudge }: VoteSource, digest?: Hash): boolean {
    const file = diskFile(resolve(path));
    const grid = streamGrid(file, 'winner');
    if (!grid || grid.names.some((name) => WHOLE_BATTLES.includes(fieldName(name)))) return false;
    const unnamed = modelJudge ?? raterOf(file);
    const readRow = this.rowReader(grid.names, unnamed, modelJudge !== undefined);
    const faults: Finding[] = [];
    const start = this.columns.length;
    for (const row of grid.rows) {
      try {
        readRow(row.cells);
        digest?.update(`${row.cells.join('\0')}\n`);
      } catch (error) {
        if (!(error instanceof RowFault)) throw error;
        faults.push(leftOut(file, row, error));
      }
    }
    for (const finding of [...grid.faults.map(unreadable), ...faults]) this.findings.push(finding);
    // Rows with nothing to know them by count once if their whole table comes twice, from the same raters.
    const namesRaters = grid.names.some((name) => RATERS.includes(fieldName(name)));
    const table = digest?.update(namesRaters ? '' : unnamed).digest('hex') ?? '';
    if (this.digests.has(table)) this.columns.dropUnnamed(start);
    this.digests.add(table);
    return this.columns.length > start;
  }
}

/** Undefined unless every source is a CSV or TSV file with votes that can be read. `readBattles` then says what is wrong. */
export function readVoteTables(sources: VoteSource[]): RatedBattles | undefined {
  if (!sources.every(({ path }) => /\.(?:[ct]sv|txt)$/i.test(path) && isFile(path))) return undefined;
  const tables = new VoteTables();
  try {
    for (const source of sources)
      if (!tables.read(source, sources.length > 1 ? createHash('sha256') : undefined)) return undefined;
  } catch (error) {
    if (error instanceof AppError) return undefined;
    throw error;
  }
  return { battles: tables.columns.battles(), findings: tables.findings };
}
