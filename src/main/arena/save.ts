// Stores battles in an arena. Whatever is there already is recognised, never doubled.
import type { MergeChanges } from '../../shared/arena/merge';
import {
  type ArenaContents,
  type ArenaQuestion,
  type BattleRecord,
  type Evolution,
  isDecided,
  SIDES,
} from '../../shared/arena/types';
import type { Battle } from '../store/battles';
import type { Store } from '../store/store';
import { shownIn } from './blindness';
import { assignUids, questionKey } from './files/identity';

const noChanges = (): MergeChanges => ({
  overlap: { questions: 0, battles: 0, votes: 0 },
  added: { videos: 0, questions: 0, battles: 0, answers: 0, evolutions: 0, votes: 0 },
  judges: [],
  votes: { withdrawn: 0, corrected: 0, unblinded: 0 },
  leftOut: { battles: 0, votes: 0 },
  conflicts: 0,
  renamed: [],
});

/** The records whose question was rejected or withdrawn here, and those evolved from them. */
export function rejectedHere(store: Store, arenaId: number, records: BattleRecord[]): Set<BattleRecord> {
  const byParent = Map.groupBy(
    records.filter(({ parent }) => parent),
    ({ parent }) => parent as string,
  );
  const rejected = new Set<BattleRecord>();
  for (const [parent, children] of byParent) {
    const { status, question, withdrawn = [] } = store.battles.withUid(arenaId, parent)?.evolution ?? {};
    const refused = new Set([...withdrawn, status === 'rejected' && question]);
    for (const held of store.battles.children(arenaId, parent)) refused.delete(held.question);
    for (const child of children) if (refused.has(child.question)) rejected.add(child);
  }
  for (const { uid = '' } of rejected) for (const child of byParent.get(uid) ?? []) rejected.add(child);
  return rejected;
}

/** A source's evolution is taken where nobody has worked on the battle's own, and it is the same proposal, now decided. */
function givesWay(evolution: Evolution | null, theirs: Evolution): boolean {
  if (!evolution) return true;
  if (isDecided(evolution.status) || evolution.given || evolution.withdrawn) return false;
  if (evolution.status === 'unread') return theirs.status !== 'unread';
  return isDecided(theirs.status) && evolution.question === (theirs.proposed ?? theirs.question);
}

/** Adds a record's answers and evolution to the battle that the arena holds. */
function addToKnown(
  store: Store,
  battle: Battle,
  { answers, cutOff, evolution }: BattleRecord,
  changes: MergeChanges,
): void {
  store.battles.fillAnswers(battle.id, answers, cutOff);
  for (const side of SIDES) {
    if (battle.answers[side] === null && answers[side] !== null) changes.added.answers += 1;
    battle.answers[side] ??= answers[side];
  }
  if (!evolution) return;
  if (givesWay(battle.evolution, evolution)) {
    store.battles.setEvolution(battle.id, evolution);
    battle.evolution = evolution;
    changes.added.evolutions += 1;
  } else if (isDecided(evolution.status)) {
    const isSame = battle.evolution?.status === evolution.status && battle.evolution.question === evolution.question;
    changes.conflicts += Number(!isSame);
  }
}

/** Returns each record's battle, and what changed. */
export function saveRecords(
  store: Store,
  arenaId: number,
  records: BattleRecord[],
  contents: ArenaContents[] = [],
): { battles: number[]; byRecord: Map<BattleRecord, number>; changes: MergeChanges } {
  return store.db.write(() => {
    const changes = noChanges();
    const known = new Map(store.battles.all(arenaId).map((battle) => [battle.uid, battle]));
    const ids = new Map([...known.values()].map((battle) => [battle.uid, battle.id]));
    const media = store.datasets.media(arenaId);
    const addVideo = ({ name, length, topic }: ArenaContents['videos'][number]) => {
      if (name !== '' && !media.has(name)) store.datasets.linkMedia(arenaId, new Map([[name, `${name}.mp4`]]));
      if (length || topic) store.datasets.describeMedia(arenaId, name, { length, topic, ...media.get(name)?.info });
    };
    const listed = contents.flatMap(({ questions }) => questions);
    const authors = new Map(listed.map((question) => [questionKey(question), question.author]));
    const heldQuestions = new Set(store.battles.questions(arenaId).map(({ id }) => id));
    const questions = new Set<number>();
    const addQuestion = (question: ArenaQuestion) => {
      const id = store.battles.addQuestion(arenaId, question, authors.get(questionKey(question)));
      if (question.question !== '') questions.add(id);
      return id;
    };
    for (const video of contents.flatMap(({ videos }) => videos)) addVideo(video);
    for (const { study } of contents) if (study && !store.studies.own(arenaId)) store.studies.set(arenaId, study);
    // An evolved question comes only with its battle.
    for (const question of listed) if (question.round === 0) addQuestion(question);

    const judges = new Set<string>();
    const battles = assignUids(records, known.values()).map((uid, index) => {
      const record = records[index] as BattleRecord;
      const battle = known.get(uid);
      const id =
        ids.get(uid) ??
        store.battles.add(arenaId, { ...record, uid, parent: record.parent ?? null, questionId: addQuestion(record) });
      ids.set(uid, id);
      if (battle) {
        if (battle.question !== '') questions.add(battle.questionId);
        addToKnown(store, battle, record, changes);
      } else {
        store.battles.fillAnswers(id, record.answers, record.cutOff);
        if (record.evolution) store.battles.setEvolution(id, record.evolution);
      }
      for (const vote of record.votes) {
        const outcome = store.votes.add(id, vote);
        if (outcome === 'withdrawn') changes.votes.withdrawn += 1;
        else if (vote.undone) continue;
        else if (outcome === 'known') changes.overlap.votes += 1;
        else {
          changes.added.votes += 1;
          judges.add(vote.judge);
        }
      }
      for (const shown of shownIn(record)) store.shown.add(arenaId, record, shown, false);
      addVideo({ name: record.videoId, length: record.length, topic: record.topic });
      return id;
    });

    const distinct = [...new Set(battles)];
    changes.added.battles = ids.size - known.size;
    changes.overlap.battles = distinct.length - changes.added.battles;
    changes.overlap.questions = [...questions].filter((id) => heldQuestions.has(id)).length;
    changes.added.questions = questions.size - changes.overlap.questions;
    changes.judges = [...judges];
    const byRecord = new Map(records.map((record, index) => [record, battles[index] as number]));
    return { battles: distinct, byRecord, changes };
  });
}
