// An arena's videos and battles, for browsing. Names are given only to a person who has been shown them already.
import type { Input, Outputs } from '../../shared/api';
import type { BattleDetail } from '../../shared/arena/api';
import { critiqueOf, turnedPair, turnedText, turnedVote } from '../../shared/arena/sides';
import { turned, type Vote } from '../../shared/arena/types';
import { hasVoteBy, verdictsOf } from '../../shared/arena/verdicts';
import { pageOf } from '../../shared/datasets';
import { AppError } from '../../shared/errors';
import { clip } from '../../shared/text';
import type { Services } from '../eval/services';
import { isFile } from '../formats/source';
import { type Battle, type BattleHead, isAnswered } from '../store/battles';
import type { KnownSides } from '../store/shown-authors';
import type { Store } from '../store/store';
import { arenaVideo, isWaiting, type JudgedHead, judgedHeads } from './arenas';
import { isBareVote, isSwappedFor, spoiledBy } from './blindness';
import { callStates } from './call-states';
import { editable, markedFaults } from './evolution';
import { arenaMasker } from './masker';

const isRevealed = (head: BattleHead, known: KnownSides): boolean => isBareVote(head) || known(head).length === 2;

export function listVideos(store: Store, input: Input<'arena.videos'>): Outputs['arena.videos'] {
  const { id } = store.arenas.named(input.arena);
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
  const { id } = store.arenas.named(input.arena);
  const questions = store.battles.questions(id).filter((question) => question.videoId === input.video);
  return {
    video: arenaVideo(store, id, input.video),
    questions: questions.map((question) => ({ ...question, battles: store.battles.onQuestion(question.id).length })),
  };
}

/** A question written by hand. Its qid follows the three that an examiner writes. */
export function addQuestion(store: Store, input: Input<'arena.ask'>): number {
  const { arena, video, persona, question, author } = input;
  const { id } = store.arenas.named(arena);
  if (!store.datasets.media(id).has(video)) throw new AppError('not-found', `"${arena}" has no video ${video}.`);
  return store.db.write(() => {
    const questions = store.battles.questions(id).filter((other) => other.videoId === video);
    const number = 1 + Math.max(3, ...questions.map((other) => Number(/_(\d+)$/.exec(other.qid)?.[1] ?? 0)));
    const same = questions.find((other) => other.persona === persona && other.question === question);
    const qid = input.qid ?? `${video}_${number}`;
    if (same && input.qid === undefined) return same.id;
    return store.battles.addQuestion(id, { videoId: video, qid, persona, question, round: 0 }, author);
  });
}

export function listBattles(services: Services, input: Input<'arena.battles'>): Outputs['arena.battles'] {
  const { store } = services;
  const { id } = store.arenas.named(input.arena);
  const { judge, show, model, search = '' } = input;
  const known = store.shown.knownTo(id, judge);
  const states = callStates(services, id);
  const questions = new Map(store.battles.questions(id).map((question) => [question.id, question.question]));
  const shows: Record<NonNullable<typeof show>, (head: JudgedHead) => boolean> = {
    waiting: isWaiting,
    'cut-off': (head) => head.cutOff.length > 0,
    inconsistent: (head) => verdictsOf(head.votes).some((verdict) => verdict.inconsistent),
    unread: (head) => verdictsOf(head.votes).some((verdict) => verdict.winner === null),
    voted: (head) => hasVoteBy(head.votes, judge),
    evolvable: isAnswered,
    proposed: (head) => head.evolutionStatus === 'proposed',
  };
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  const all = judgedHeads(store, id);
  const failed = all.filter((head) => states.answering(head)?.status === 'failed');
  // Evolve lists only answered battles, so a failure also shows on the round before.
  const failing = new Set(failed.flatMap(({ uid, parent }) => [uid, parent]));
  const heads = all.filter((head) => {
    const text = words.length ? `${head.videoId} ${questions.get(head.questionId)}`.toLowerCase() : '';
    // Filtering by model would tell who is in a battle, so it finds only those whose names have been seen.
    const features = model === undefined || (isRevealed(head, known) && Object.values(head.models).includes(model));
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
    failed: failing.has(head.uid) || states.examining(head)?.status === 'failed',
    models: isRevealed(head, known) ? turnedPair(head.models, isSwappedFor(head, head.votes, judge)) : null,
    evolution: head.evolutionStatus,
  }));
}

/** A battle's earlier rounds, the battle, and all that was evolved from it. */
function roundsOf(store: Store, arenaId: number, battle: Battle): Battle[] {
  const earlier = new Map([[battle.id, battle]]);
  for (const { parent } of earlier.values()) {
    const found = parent === null ? undefined : store.battles.withUid(arenaId, parent);
    if (found) earlier.set(found.id, found);
  }
  const later = new Map([[battle.id, battle]]);
  for (const { uid } of later.values())
    for (const child of store.battles.children(arenaId, uid)) later.set(child.id, child);
  return [...new Map([...[...earlier].reverse(), ...later]).values()];
}

/** A rating was given to the examiner's wording, and does not carry over to an edit of it or to another question. */
function difficultyOf({ evolution, question }: Battle, parent: Battle | undefined): number | null {
  const before = parent?.evolution;
  const rated = before?.proposed === undefined && before?.question === question ? before.difficulty : undefined;
  return evolution?.difficulty?.old.Overall ?? rated?.new.Overall ?? null;
}

function maskedVote({ detail, ...vote }: Vote, mask: (text: string) => string): Vote {
  const { note, response } = detail;
  return {
    ...vote,
    detail: { ...detail, note: note && mask(note), response: response && mask(response), sections: undefined },
  };
}

export function battleDetail(services: Services, { judge, ...input }: Input<'arena.battle'>): BattleDetail {
  const { store } = services;
  const { id: arenaId } = store.arenas.named(input.arena);
  const battle = store.battles.get(arenaId, input.battle);
  const { id, videoId, qid, persona, question, round } = battle;
  const votes = store.votes.of(id);
  const swapped = isSwappedFor(battle, votes, judge);
  const revealed = isRevealed(battle, store.shown.knownTo(arenaId, judge, [battle.questionId]));
  const mask = revealed ? (text: string) => text : arenaMasker(store, arenaId);
  // An answer that stands alone is known to be that of the model which has not failed, or was not sampled in.
  const isHidden = !revealed && isWaiting(battle);
  const shown = (answer: string | null) => (answer === null || isHidden ? null : mask(answer));
  const { faults, weaknesses, given: _, response: __, ...evolution } = editable(store, battle);
  const states = callStates(services, arenaId);
  const rounds = roundsOf(store, arenaId, battle);
  return {
    ...{ id, videoId, qid, persona, question, round },
    video: arenaVideo(store, arenaId, videoId),
    answers: turnedPair({ a: shown(battle.answers.a), b: shown(battle.answers.b) }, swapped),
    cutOff: isHidden ? [] : battle.cutOff.map((side) => turned(side, swapped)).sort(),
    waiting: isWaiting(battle),
    answering: states.answering(battle),
    examining: states.examining(battle),
    models: revealed ? turnedPair(battle.models, swapped) : null,
    votes:
      revealed || hasVoteBy(votes, judge) ? votes.map((vote) => maskedVote(turnedVote(vote, swapped), mask)) : null,
    spoils: revealed ? 0 : spoiledBy(store, arenaId, judge, battle).length,
    markedFaults: markedFaults(store, id).map(({ side, text }) => ({ side: turned(side, swapped), text })),
    critique: critiqueOf((list, side) =>
      turnedText(mask({ faults, weaknesses }[list][turned(side, swapped)]), swapped),
    ),
    evolution: battle.evolution && evolution,
    lineage: rounds.map((round) => ({
      id: round.id,
      round: round.round,
      question: round.question,
      difficulty: difficultyOf(
        round,
        rounds.find(({ uid }) => uid === round.parent),
      ),
      waiting: isWaiting(round),
      failed: states.answering(round)?.status === 'failed',
    })),
  };
}
