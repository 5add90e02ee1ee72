// The rows of vote tables, kept as columns of shared objects so that a million take little memory, and joined into battles
// as `readBattles` and `mergeRecords` join them.
import type { BareVote, JudgedBattle } from '../../../shared/arena/verdicts';

/** What many rows have in common. */
export interface Context extends Pick<JudgedBattle, 'length' | 'topic' | 'round' | 'subject'> {
  /** Its file's place among those given. */
  file: number;
  /** What tells a row from others on its subject: its `battle_id`, or its turn among the file's rows or its rater's. */
  by: 'id' | 'file' | 'rater' | 'nothing';
}

const NO_STYLES = { a: null, b: null };
const NO_VOTES: BareVote[] = [];

/** A 53-bit hash, never 0. It stands for a text, which would take several times the memory. */
export function numberFor(text: string, seed = 0): number {
  let low = Math.imul(seed + 1, 0x85ebca6b);
  let high = Math.imul(seed + 1, 0xc2b2ae35);
  for (let at = 0; at < text.length; at++) {
    low = Math.imul(low ^ (low >>> 15) ^ text.charCodeAt(at), 0x9e3779b1);
    high = Math.imul(high ^ (high >>> 13) ^ text.charCodeAt(at), 0x735a2d97);
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0) || 1;
}

/** The places of each value other than 0 that occurs more than once. A Map of a million takes several times as long. */
function* repeated(hashes: number[]): Iterable<number[]> {
  const bits = Math.ceil(Math.log2(hashes.length + 1)) + 1;
  const latest = new Int32Array(2 ** bits).fill(-1);
  const next = new Int32Array(hashes.length);
  for (let row = 0; row < hashes.length; row++) {
    const hash = hashes[row] as number;
    if (hash === 0) continue;
    let slot = hash >>> (32 - bits);
    while (latest[slot] !== -1 && hashes[latest[slot] as number] !== hash) slot = (slot + 1) % latest.length;
    if (latest[slot] !== -1) next[latest[slot] as number] = row;
    latest[slot] = row;
  }
  for (let first = 0; first < hashes.length; first++) {
    if (next[first] === 0) continue;
    const rows = [first];
    for (let row = first; next[row] !== 0; row = rows.at(-1) as number) {
      rows.push(next[row] as number);
      next[row] = 0;
    }
    yield rows;
  }
}

export class VoteColumns {
  private readonly models: JudgedBattle['models'][] = [];
  private readonly votes: BareVote[][] = [];
  private readonly contexts: Context[] = [];
  private readonly subjects: number[] = [];
  private readonly ids: number[] = [];

  get length(): number {
    return this.votes.length;
  }

  /** `models` is one object for each pair in each order. `subject` and `id` are from `numberFor`, or 0. */
  add(models: JudgedBattle['models'], vote: BareVote[], context: Context, subject: number, id: number): void {
    if (id) this.ids[this.length] = id;
    this.models.push(models);
    this.votes.push(vote);
    this.contexts.push(context);
    this.subjects.push(subject);
  }

  /** Drops the rows from `start` on that have nothing to know them by. */
  dropUnnamed(start: number): void {
    for (let row = start; row < this.length; row++)
      if (this.contexts[row]?.by === 'nothing') [this.votes[row], this.subjects[row]] = [NO_VOTES, 0];
  }

  /** Of rows on one subject and pair, moves the votes of each battle to its first row. */
  private join(rows: number[]): void {
    const battles = new Map<number | string, { first: number; votes: BareVote[] }>();
    const turns = new Map<string, number[]>();
    let lastFile = 0;
    for (const row of rows) {
      const { file, by, length, topic } = this.contexts[row] as Context;
      const vote = this.votes[row]?.[0] as BareVote;
      const side = Number(this.models[row] !== this.models[rows[0] as number]);
      if (file !== lastFile) turns.clear();
      lastFile = file;
      let slot: number | string = by === 'id' ? `${side} ${this.ids[row]}` : -1 - battles.size;
      if (by === 'file' || by === 'rater') {
        const owner = by === 'rater' ? vote.judge : '';
        const counts = turns.get(owner) ?? [0, 0, 0, 0];
        const which = side + 2 * Number(by === 'rater' && vote.kind === 'model');
        slot = 2 * (counts[which] as number) + side;
        counts[which] = (counts[which] as number) + 1;
        turns.set(owner, counts);
      }
      const battle = battles.get(slot);
      if (!battle) {
        battles.set(slot, { first: row, votes: [vote] });
        continue;
      }
      battle.votes.push(vote);
      this.votes[row] = NO_VOTES;
      const own = this.contexts[battle.first] as Context;
      if ((length && !own.length) || (topic && !own.topic))
        this.contexts[battle.first] = { ...own, length: own.length ?? length, topic: own.topic ?? topic };
    }
    const subject = battles.size > 1 ? String(rows[0]) : null;
    for (const { first, votes } of battles.values()) {
      this.votes[first] = votes;
      if (subject) this.contexts[first] = { ...(this.contexts[first] as Context), subject };
    }
  }

  /** Call it once, after the last row. The result can be gone through many times. */
  battles(): Iterable<JudgedBattle> {
    for (const rows of repeated(this.subjects)) this.join(rows);
    const { models, votes, contexts } = this;
    return {
      *[Symbol.iterator]() {
        for (let row = 0; row < votes.length; row++) {
          if (votes[row] === NO_VOTES) continue;
          const { length, topic, round, subject } = contexts[row] as Context;
          yield {
            models: models[row],
            votes: votes[row],
            styles: NO_STYLES,
            length,
            topic,
            round,
            subject,
          } as JudgedBattle;
        }
      },
    };
  }
}
