// An arena's stored parts, put together.
import type { ArenaSummary, ArenaVideo } from '../../shared/arena/api';
import { clipOf } from '../../shared/arena/clips';
import type { ArenaContents, BattleRecord } from '../../shared/arena/types';
import { type BareVote, type JudgedBattle, verdictsOf } from '../../shared/arena/verdicts';
import { toErrorData } from '../../shared/errors';
import { isFile } from '../formats/source';
import { subtitlesOf } from '../media/library';
import type { Arena } from '../store/arenas';
import { type BattleHead, isAnswered } from '../store/battles';
import type { Store } from '../store/store';
import { turnedSubjects } from './files/identity';

export type JudgedHead = BattleHead & JudgedBattle & { votes: BareVote[] };

export function judgedHeads(store: Store, arenaId: number): JudgedHead[] {
  const votes = store.votes.byBattle(arenaId);
  const media = store.datasets.media(arenaId);
  const heads = store.battles.heads(arenaId);
  const turned = turnedSubjects(heads);
  return heads.map((head) => {
    const { length, topic } = media.get(head.videoId)?.info ?? {};
    return { ...head, subject: head.subject ?? turned(head.uid), length, topic, votes: votes.get(head.id) ?? [] };
  });
}

/** With `only`, just those battles. */
export function arenaRecords(store: Store, arenaId: number, only?: number[]): BattleRecord[] {
  const media = store.datasets.media(arenaId);
  const wanted = only && new Set(only);
  const shown = store.shown.all(arenaId);
  return store.battles
    .all(arenaId)
    .filter(({ id }) => wanted?.has(id) ?? true)
    .map((battle) => {
      const { id, uid, parent, videoId, qid, persona, question, round, models, answers, cutOff, evolution, extra } =
        battle;
      const { length, topic } = media.get(videoId)?.info ?? {};
      return {
        uid,
        parent: parent ?? undefined,
        videoId,
        qid,
        persona,
        question,
        round,
        models,
        answers,
        cutOff,
        shown: shown
          .get(battle.questionId)
          ?.filter(({ model }) => model === models.a || model === models.b)
          .map(({ person, model, time }) => ({ person, model, time })),
        length,
        topic,
        votes: store.votes.of(id),
        evolution: evolution ?? undefined,
        extra,
      };
    });
}

export function arenaContents(store: Store, arenaId: number): ArenaContents {
  return {
    videos: [...store.datasets.media(arenaId).values()].map(({ name, info: { length, topic } }) => ({
      name,
      length,
      topic,
    })),
    questions: store.battles.questions(arenaId).flatMap(({ id: _, ...asked }) => (asked.question === '' ? [] : asked)),
    study: store.studies.own(arenaId),
  };
}

export function arenaSummary(store: Store, { id, name, source }: Arena): ArenaSummary {
  const heads = judgedHeads(store, id);
  const verdicts = heads.flatMap((head) => verdictsOf(head.votes));
  const media = [...store.datasets.media(id).values()];
  const read = (kind: string) => verdicts.filter((verdict) => verdict.kind === kind && verdict.winner !== null).length;
  const questions = store.battles.questions(id).filter(({ question }) => question !== '');
  const paired = new Set(heads.map((head) => head.questionId));
  const cutOff = heads.flatMap(({ questionId, models, cutOff: sides }) =>
    sides.map((side) => `${questionId} ${models[side]}`),
  );
  return {
    name,
    source,
    videos: media.length,
    missing: media.filter((file) => !isFile(file.path)).length,
    questions: questions.length,
    unpaired: questions.filter((question) => !paired.has(question.id)).length,
    battles: heads.length,
    waiting: heads.filter(isWaiting).length,
    cutOff: new Set(cutOff).size,
    votes: read('person'),
    modelVerdicts: read('model'),
    unread: verdicts.filter((verdict) => verdict.winner === null).length,
    proposed: heads.filter((head) => head.evolutionStatus === 'proposed').length,
  };
}

/** Lacks an answer that a model could give. A row of a vote table has no video, and never gets one. */
export const isWaiting = (head: BattleHead): boolean => head.videoId !== '' && !isAnswered(head);

export function arenaVideo(store: Store, arenaId: number, name: string): ArenaVideo {
  const file = store.datasets.media(arenaId).get(name);
  const shown = { name, mediaId: file?.id ?? 0, ...clipOf(name) };
  try {
    return { ...shown, subtitles: file ? subtitlesOf(file) : [] };
  } catch (error) {
    return { ...shown, subtitles: [], warning: toErrorData(error) };
  }
}
