// Tells a battle that is already known from a new one. A qid repeats across battles, so it cannot.
import type { ArenaQuestion, BattleRecord } from '../../../shared/arena/types';
import { hashOf } from '../../formats/hash';
import { freeName } from '../../store/database';

type Content = Pick<BattleRecord, 'videoId' | 'qid' | 'persona' | 'question' | 'models' | 'answers'>;
type Known = Content & { uid: string };

type Merged = BattleRecord & { uid: string };

export const questionKey = ({ videoId, qid, persona, question, round }: ArenaQuestion): string =>
  JSON.stringify([videoId, qid, persona, question, round]);

const subject = ({ videoId, qid, persona, question, models }: Content): string =>
  hashOf([videoId, qid, persona, question, models.a, models.b]).slice(0, 20);

const compatible = (x: Content, y: Content): boolean =>
  subject(x) === subject(y) &&
  (['a', 'b'] as const).every(
    (side) => x.answers[side] === null || y.answers[side] === null || x.answers[side] === y.answers[side],
  );

/**
 * A uid for each record of one source. It is a known battle's where the question and the models are the same and no
 * answer differs, so a file that comes back with answers or verdicts added joins its battles. Equal records within one
 * source stay separate battles, unless they carry the same `battle_id`.
 */
export function assignUids(records: readonly BattleRecord[], known: Iterable<Known>): string[] {
  const battles = [...known];
  const byUid = new Map<string, Content>(battles.map((battle) => [battle.uid, battle]));
  // Only a record that has no uid needs these two.
  const lacksUid = records.some(({ uid }) => !uid);
  const bySubject = Map.groupBy(lacksUid ? battles : [], subject);
  const claimed = new Set(lacksUid ? records.flatMap(({ uid }) => uid ?? []) : []);
  // A file of bare votes has thousands on one subject, so each search for a name goes on where the last one ended.
  const lastNumber = new Map<string, number>();
  const newUid = (wanted: string) => {
    for (let number = lastNumber.get(wanted) ?? 1; ; number++) {
      const name = number === 1 ? wanted : `${wanted}-${number}`;
      if (byUid.has(name) || claimed.has(name)) continue;
      lastNumber.set(wanted, number);
      return name;
    }
  };
  return records.map((record) => {
    const fits = (uid: string) => !byUid.has(uid) || compatible(record, byUid.get(uid) as Content);
    const twin = record.uid
      ? undefined
      : bySubject.get(subject(record))?.find((battle) => !claimed.has(battle.uid) && compatible(record, battle));
    const uid = twin?.uid ?? (record.uid ? freeName(record.uid, (name) => !fits(name)) : newUid(subject(record)));
    if (lacksUid) claimed.add(uid);
    if (!byUid.has(uid)) byUid.set(uid, record);
    return uid;
  });
}

/**
 * A `battle_id` that comes again with the sides swapped is stored as `ID-2`. This gives both the same subject, and any
 * other uid none.
 */
export function turnedSubjects(battles: readonly { uid?: string }[]): (uid?: string) => string | null {
  const uids = new Set(battles.map(({ uid }) => uid));
  return (uid = '') => {
    if (uid.endsWith('-2') && uids.has(uid.slice(0, -2))) return uid.slice(0, -2);
    return uids.has(`${uid}-2`) ? uid : null;
  };
}

/** Several sources as one list, with each battle and each vote once. */
export function mergeRecords(sources: readonly BattleRecord[][]): BattleRecord[] {
  const merged = new Map<string, Merged>();
  for (const records of sources) {
    assignUids(records, merged.values()).forEach((uid, index) => {
      const record = records[index] as BattleRecord;
      const known = merged.get(uid);
      if (!known && record.uid === uid && record.votes.length < 2) {
        merged.set(uid, record as Merged);
        return;
      }
      const earlier = known ?? { ...record, uid, votes: [] };

      const votes = new Map(earlier.votes.map((vote) => [vote.uid, vote]));
      for (const vote of record.votes) if (vote.undone || !votes.has(vote.uid)) votes.set(vote.uid, vote);
      const answers = { a: earlier.answers.a ?? record.answers.a, b: earlier.answers.b ?? record.answers.b };
      merged.set(uid, {
        ...earlier,
        answers,
        votes: [...votes.values()],
        shown: known ? [...(known.shown ?? []), ...(record.shown ?? [])] : record.shown,
        length: earlier.length ?? record.length,
        topic: earlier.topic ?? record.topic,
      });
    });
  }
  return [...merged.values()];
}
