// Judging by hand. Nothing here gives out a model's name before `blindness.ts` has recorded it.
import type { Input, Outputs } from '../../shared/api';
import type { BlindBattle } from '../../shared/arena/api';
import { turnedPair } from '../../shared/arena/sides';
import { WINNERS } from '../../shared/arena/study';
import { type Side, turned } from '../../shared/arena/types';
import { hasVoteBy } from '../../shared/arena/verdicts';
import { AppError } from '../../shared/errors';
import { isFile } from '../formats/source';
import { isAnswered } from '../store/battles';
import type { Store } from '../store/store';
import { arenaVideo, type JudgedHead, judgedHeads } from './arenas';
import { marksOf, voteOf } from './ballot';
import { isSwapped, namesOf, showIfSettled } from './blindness';
import { arenaMasker } from './masker';
import { nextBattles } from './queue';
import { asCheck, askedInApp, checksInApp, dueCheck, isCheck, lot } from './study/checks';

export function present(store: Store, arenaId: number, ids: number[], judge: string): BlindBattle[] {
  const mask = arenaMasker(store, arenaId);
  return ids.map((id) => {
    const battle = store.battles.get(arenaId, id);
    const swapped = isSwapped(battle, judge);
    const { a, b } = turnedPair(battle.answers, swapped);
    const { persona, question, round } = battle;
    return {
      id,
      video: arenaVideo(store, arenaId, battle.videoId),
      persona,
      question,
      round,
      left: mask(a ?? ''),
      right: mask(b ?? ''),
      cutOff: battle.cutOff.map((side) => turned<Side>(side, swapped)).sort(),
      blind: store.shown.knownTo(arenaId, judge, [battle.questionId])(battle).length === 0,
    };
  });
}

/** Made of a battle that the person has voted on, so that it spoils none. */
function presentCheck(store: Store, arenaId: number, heads: JudgedHead[], judge: string, card: number): BlindBattle[] {
  const answered = heads.filter(isAnswered);
  const voted = answered.filter((head) => hasVoteBy(head.votes, judge));
  const bases = voted.length ? voted : answered;
  const base = bases[lot(bases.length, 'base', card)];
  return present(store, arenaId, base ? [base.id] : [], judge).map((one) =>
    asCheck(one, card, askedInApp(judge, card)),
  );
}

export function queue(store: Store, { arena, judge, count, except }: Input<'arena.queue'>): Outputs['arena.queue'] {
  const { id } = store.arenas.named(arena);
  const heads = judgedHeads(store, id);
  const open = heads.filter((head) => isAnswered(head) && !hasVoteBy(head.votes, judge));
  const missing = new Set(
    [...store.datasets.media(id).values()].filter((file) => !isFile(file.path)).map((file) => file.name),
  );
  const skips = store.votes.skips(id, judge);
  const known = store.shown.knownTo(id, judge);
  const held = new Set(except);
  // Last of all come the skipped, oldest skip first; before them, those that cannot be watched or are no longer blind.
  const delay = (head: JudgedHead) =>
    skips.has(head.id)
      ? 3 + (skips.get(head.id) as number)
      : 2 * Number(missing.has(head.videoId)) + Number(known(head).length > 0) / 2;
  const next = nextBattles({
    all: heads,
    open: open.filter((head) => !held.has(head.id)),
    ahead: open.filter((head) => held.has(head.id)),
    judge,
    count,
    delay,
  });
  const check = next.length ? dueCheck(store, id, judge, heads, except) : undefined;
  const battles = present(
    store,
    id,
    next.map((head) => head.id),
    judge,
  );
  return {
    battles: [...(check ? presentCheck(store, id, heads, judge, check) : []), ...battles].slice(0, count),
    left: open.length,
    voted: heads.filter((head) => hasVoteBy(head.votes, judge)).length,
  };
}

export function vote(store: Store, input: Input<'arena.vote'>): Outputs['arena.vote'] {
  const { id: arenaId } = store.arenas.named(input.arena);
  const { judge, choice, ticket } = input;
  const { battle: card } = input;
  return store.db.write(() => {
    const afterCheck = Math.max(Date.now(), (checksInApp(store, arenaId, judge).at(-1)?.time ?? 0) + 1);
    if (isCheck(card)) {
      const passed = choice === 'skip' ? null : choice === askedInApp(judge, card);
      const time = Math.max(afterCheck, store.votes.latestTime(arenaId, judge) + 1);
      store.studies.addCheck(arenaId, { uid: ticket, judge, card, passed, undone: false, time });
      return { winner: choice === 'skip' ? null : WINNERS[choice], names: null, waitsFor: 0, blind: true };
    }
    const battle = store.battles.get(arenaId, card);
    if (!isAnswered(battle)) throw new AppError('input', 'This battle still lacks an answer.');
    const swapped = isSwapped(battle, judge);
    const knownSides = () => store.shown.knownTo(arenaId, judge, [battle.questionId])(battle).length;
    const earlier = store.votes.of(battle.id);
    // Later than this battle's other votes even if the clock has been set back, since the latest vote stands.
    const time = Math.max(
      afterCheck,
      ...earlier.filter((other) => other.judge === judge).map((other) => other.time + 1),
    );
    const blind = knownSides() === 0;
    store.votes.add(battle.id, voteOf({ ...input, uid: ticket, time }, { judge, swapped, blind }), choice === 'skip');
    const saved = store.votes.of(battle.id).find((other) => other.uid === ticket);
    if (!saved) return { winner: null, names: null, waitsFor: 0, blind };
    const waitsFor = showIfSettled(store, arenaId, judge, battle, saved.time);
    const names = knownSides() === 2 ? namesOf(battle, swapped) : null;
    return { winner: turned(saved.winner, swapped), names, waitsFor, blind: saved.blind };
  });
}

/** The vote stays in the history, marked as undone. Its battle comes back to be judged again, with the marks made on it. */
export function undo(store: Store, { arena, judge }: Input<'arena.undo'>): Outputs['arena.undo'] {
  const { id } = store.arenas.named(arena);
  const check = checksInApp(store, id, judge).at(-1);
  if (check && check.time > store.votes.latestTime(id, judge)) {
    store.studies.addCheck(id, { ...check, undone: true });
    return { battle: presentCheck(store, id, judgedHeads(store, id), judge, check.card)[0] ?? null, marks: {} };
  }
  const undone = store.votes.undoLatest(id, judge);
  if (!undone) return { battle: null, marks: {} };
  const swapped = isSwapped(store.battles.get(id, undone.battle), judge);
  return { battle: present(store, id, [undone.battle], judge)[0] ?? null, marks: marksOf(undone.vote, swapped) };
}
