// Judging by hand. Nothing here gives out a model's name before `blindness.ts` has recorded it.
import type { Input, Outputs } from '../../shared/api';
import type { BlindBattle } from '../../shared/arena/api';
import { nameMasker } from '../../shared/arena/mask';
import { turnedPair, turnedVote } from '../../shared/arena/sides';
import { type Side, turned, type Vote, type Winner } from '../../shared/arena/types';
import { hasVoteBy } from '../../shared/arena/verdicts';
import { AppError } from '../../shared/errors';
import { isFile } from '../formats/source';
import { isAnswered } from '../store/battles';
import type { Store } from '../store/store';
import { arenaVideo, type JudgedHead, judgedHeads } from './arenas';
import { isSwapped, namesOf, showIfSettled } from './blindness';
import { nextBattles } from './queue';

const WINNERS = { left: 'a', right: 'b', tie: 'tie', bad: 'bad' } as const;
const CHOICES = { a: 'left', b: 'right', tie: 'tie', bad: 'bad' } as const;

const mapValues = <From, To>(values: Record<string, From> | undefined, change: (value: From) => To) =>
  values && Object.fromEntries(Object.entries(values).map(([name, value]) => [name, change(value)]));

function present(store: Store, arenaId: number, ids: number[], judge: string): BlindBattle[] {
  const mask = nameMasker(store.battles.models(arenaId));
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
  return {
    battles: present(
      store,
      id,
      next.map((head) => head.id),
      judge,
    ),
    left: open.length,
    voted: heads.filter((head) => hasVoteBy(head.votes, judge)).length,
  };
}

export function vote(store: Store, input: Input<'arena.vote'>): Outputs['arena.vote'] {
  const { id: arenaId } = store.arenas.named(input.arena);
  const { judge, choice, ticket } = input;
  return store.db.write(() => {
    const battle = store.battles.get(arenaId, input.battle);
    if (!isAnswered(battle)) throw new AppError('input', 'This battle still lacks an answer.');
    const swapped = isSwapped(battle, judge);
    const knownSides = () => store.shown.knownTo(arenaId, judge, [battle.questionId])(battle).length;
    const earlier = store.votes.of(battle.id);
    const asShown: Vote = {
      ...{ uid: ticket, judge, kind: 'person', swapped: false, undone: false },
      winner: choice === 'skip' ? null : WINNERS[choice],
      blind: knownSides() === 0,
      // Later than this battle's other votes even if the clock has been set back, since the latest vote stands.
      time: Math.max(Date.now(), ...earlier.filter((other) => other.judge === judge).map((other) => other.time + 1)),
      detail: {
        seconds: Math.round(input.seconds * 10) / 10,
        criteria: mapValues(input.criteria, (leaning) => WINNERS[leaning]),
        note: input.note?.trim() || undefined,
        faults: input.faults?.map(({ side, text }) => ({ side: WINNERS[side], text })),
        namesHeld: true,
      },
    };
    store.votes.add(battle.id, turnedVote(asShown, swapped), choice === 'skip');
    const saved = store.votes.of(battle.id).find((other) => other.uid === ticket);
    if (!saved) return { winner: null, names: null, waitsFor: 0, blind: asShown.blind };
    const waitsFor = showIfSettled(store, arenaId, judge, battle, saved.time);
    const names = knownSides() === 2 ? namesOf(battle, swapped) : null;
    return { winner: turned(saved.winner, swapped), names, waitsFor, blind: saved.blind };
  });
}

/** The vote stays in the history, marked as undone. Its battle comes back to be judged again, with the marks made on it. */
export function undo(store: Store, { arena, judge }: Input<'arena.undo'>): Outputs['arena.undo'] {
  const { id } = store.arenas.named(arena);
  const undone = store.votes.undoLatest(id, judge);
  if (!undone) return { battle: null, marks: {} };
  const swapped = isSwapped(store.battles.get(id, undone.battle), judge);
  const { criteria, note, faults } = turnedVote(undone.vote, swapped).detail;
  return {
    battle: present(store, id, [undone.battle], judge)[0] ?? null,
    marks: {
      criteria: mapValues(criteria, (winner: Winner) => CHOICES[winner]),
      note,
      faults: faults?.map(({ side, text }) => ({ side: CHOICES[side], text })),
    },
  };
}
