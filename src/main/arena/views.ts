// An arena's videos and battles, for browsing. Names are given only to a person who has seen them already.
import type { Input, Outputs } from '../../shared/api';
import type { BattleDetail } from '../../shared/arena/api';
import { nameMasker } from '../../shared/arena/mask';
import type { Fault } from '../../shared/arena/types';
import { standingVotes, verdictsOf } from '../../shared/arena/verdicts';
import { pageOf } from '../../shared/datasets';
import { AppError } from '../../shared/errors';
import { clip } from '../../shared/text';
import { isFile } from '../formats/source';
import { type Battle, isAnswered } from '../store/battles';
import type { Store } from '../store/store';
import { arenaNamed, arenaVideo, isWaiting, type JudgedHead, judgedHeads } from './arenas';

export function listVideos(store: Store, input: Input<'arena.videos'>): Outputs['arena.videos'] {
  const { id } = arenaNamed(store, input.arena);
  const questions = Map.groupBy(store.battles.questions(id), (question) => question.videoId);
  return pageOf([...store.datasets.media(id).values()], input, ({ name, path, info }) => ({
    name,
    questions: questions.get(name)?.length ?? 0,
    missing: !isFile(path),
    subtitles: info.subtitles !== undefined,
    topic: info.topic ?? null,
  }));
}

export function videoDetail(store: Store, input: Input<'arena.video'>): Outputs['arena.video'] {
  const { id } = arenaNamed(store, input.arena);
  const questions = store.battles.questions(id).filter((question) => question.videoId === input.video);
  return {
    video: arenaVideo(store, id, input.video),
    questions: questions.map((question) => ({ ...question, battles: store.battles.onQuestion(question.id).length })),
  };
}

/** A question written by hand. Its qid follows the three that an examiner writes. */
export function addQuestion(store: Store, { arena, video, persona, question }: Input<'arena.ask'>): number {
  const { id } = arenaNamed(store, arena);
  if (!store.datasets.media(id).has(video)) throw new AppError('not-found', `"${arena}" has no video ${video}.`);
  return store.db.write(() => {
    const own = store.battles.questions(id).filter((other) => other.videoId === video);
    const number = 1 + Math.max(3, ...own.map((other) => Number(/_(\d+)$/.exec(other.qid)?.[1] ?? 0)));
    const same = own.find((other) => other.persona === persona && other.question === question);
    return (
      same?.id ??
      store.battles.addQuestion(id, { videoId: video, qid: `${video}_${number}`, persona, question, round: 0 })
    );
  });
}

export function listBattles(store: Store, input: Input<'arena.battles'>): Outputs['arena.battles'] {
  const { id } = arenaNamed(store, input.arena);
  const { judge, show, model, search = '' } = input;
  const revealed = store.votes.revealedTo(judge);
  const questions = new Map(store.battles.questions(id).map((question) => [question.id, question.question]));
  const shows: Record<NonNullable<typeof show>, (head: JudgedHead) => boolean> = {
    waiting: isWaiting,
    inconsistent: (head) => verdictsOf(head.votes).some((verdict) => verdict.inconsistent),
    unread: (head) => verdictsOf(head.votes).some((verdict) => verdict.winner === null),
    voted: (head) => standingVotes(head.votes).some((vote) => vote.kind === 'person' && vote.judge === judge),
    evolvable: isAnswered,
    proposed: (head) => head.evolutionStatus === 'proposed',
  };
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  const heads = judgedHeads(store, id).filter((head) => {
    const text = words.length ? `${head.videoId} ${questions.get(head.questionId)}`.toLowerCase() : '';
    // Filtering by model would tell who is in a battle, so it finds only those whose names have been seen.
    const features = model === undefined || (revealed.has(head.id) && Object.values(head.models).includes(model));
    return features && (!show || shows[show](head)) && words.every((word) => text.includes(word));
  });
  // Battles are made pair after pair, so their own order would give the pairs away.
  heads.sort((x, y) => x.questionId - y.questionId || (x.uid < y.uid ? -1 : 1));
  return pageOf(heads, input, (head) => ({
    id: head.id,
    question: clip(questions.get(head.questionId) ?? '', 200),
    video: head.videoId,
    round: head.round,
    waiting: isWaiting(head),
    models: revealed.has(head.id) || head.videoId === '' ? head.models : null,
    evolution: head.evolutionStatus,
  }));
}

export function markedFaults(store: Store, battleId: number): Fault[] {
  return standingVotes(store.votes.of(battleId)).flatMap((vote) => vote.detail.faults ?? []);
}

function lineage(store: Store, arenaId: number, battle: Battle): BattleDetail['lineage'] {
  const line = [battle];
  const grow = (next: (end: Battle[]) => Battle | undefined, add: (found: Battle) => void) => {
    for (let found = next(line); found && !line.some(({ id }) => id === found?.id); found = next(line)) add(found);
  };
  grow(
    ([first]) => (first?.parent ? store.battles.find(arenaId, 'uid', first.parent) : undefined),
    (found) => line.unshift(found),
  );
  grow(
    (all) => store.battles.find(arenaId, 'parent', all.at(-1)?.uid ?? ''),
    (found) => line.push(found),
  );
  return line.map((own, index) => {
    const before = line[index - 1]?.evolution;
    // A rating was given to the examiner's wording, and does not carry over to an edit of it.
    const difficulty =
      own.evolution?.difficulty?.old.Overall ??
      (before?.proposed === undefined ? before?.difficulty?.new.Overall : undefined);
    return {
      id: own.id,
      round: own.round,
      question: own.question,
      difficulty: difficulty ?? null,
      waiting: isWaiting(own),
    };
  });
}

export function battleDetail(store: Store, input: Input<'arena.battle'>): BattleDetail {
  const { id: arenaId } = arenaNamed(store, input.arena);
  const battle = store.battles.get(arenaId, input.battle);
  const { id, videoId, qid, persona, question, round, answers, evolution } = battle;
  const revealed = videoId === '' || store.votes.revealedTo(input.judge).has(id);
  const mask = revealed ? (text: string) => text : nameMasker(store.battles.models(arenaId));
  const both = <T extends string | null>(texts: Record<'a' | 'b', T>) => ({
    a: (texts.a && mask(texts.a)) as T,
    b: (texts.b && mask(texts.b)) as T,
  });
  return {
    ...{ id, videoId, qid, persona, question, round },
    video: arenaVideo(store, arenaId, videoId),
    answers: both(answers),
    revealed: revealed ? { models: battle.models, votes: store.votes.of(id) } : null,
    markedFaults: markedFaults(store, id),
    evolution: evolution && {
      ...evolution,
      faults: both(evolution.faults),
      weaknesses: both(evolution.weaknesses),
      response: evolution.response && mask(evolution.response),
    },
    lineage: lineage(store, arenaId, battle),
  };
}
