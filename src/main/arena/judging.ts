// Judging by hand. Nothing here gives out a model's name before the vote is on disk.
import type { Input, Outputs } from '../../shared/api';
import type { BlindBattle } from '../../shared/arena/api';
import { nameMasker } from '../../shared/arena/mask';
import { type Side, turned, type Vote, type Winner } from '../../shared/arena/types';
import { AppError } from '../../shared/errors';
import { hashOf } from '../formats/hash';
import { isFile } from '../formats/source';
import { type Battle, isAnswered } from '../store/battles';
import type { Store } from '../store/store';
import { arenaNamed, arenaVideo, judgedHeads } from './arenas';
import { nextBattles } from './queue';

/** A coin that falls the same way for one person and one battle, so that an undo or a restart shows the same sides. */
const isSwapped = ({ uid }: Battle, judge: string): boolean =>
  Number.parseInt(hashOf([uid, judge]).slice(0, 2), 16) % 2 === 1;

function present(store: Store, arenaId: number, ids: number[], judge: string): BlindBattle[] {
  const mask = nameMasker(store.battles.models(arenaId));
  const revealed = store.votes.revealedTo(judge);
  return ids.map((id) => {
    const battle = store.battles.get(arenaId, id);
    const shown = (side: Side) => mask(battle.answers[turned(side, isSwapped(battle, judge))] ?? '');
    const { persona, question, round } = battle;
    return {
      id,
      video: arenaVideo(store, arenaId, battle.videoId),
      persona,
      question,
      round,
      left: shown('a'),
      right: shown('b'),
      blind: !revealed.has(id),
    };
  });
}

export function queue(store: Store, { arena, judge, count, except }: Input<'arena.queue'>): Outputs['arena.queue'] {
  const { id } = arenaNamed(store, arena);
  const heads = judgedHeads(store, id);
  const isMine = (vote: { kind: string; judge: string; undone: boolean }) =>
    vote.kind === 'person' && vote.judge === judge && !vote.undone;
  const open = heads.filter((head) => isAnswered(head) && !head.votes.some(isMine));
  const missing = new Set(
    [...store.datasets.media(id).values()].filter((file) => !isFile(file.path)).map((file) => file.name),
  );
  const skips = store.votes.skips(id, judge);
  const revealed = store.votes.revealedTo(judge);
  const held = new Set(except);
  // Last of all come the skipped, oldest skip first; before them, those that cannot be watched or are no longer blind.
  const delay = ({ id: battle, videoId }: (typeof heads)[number]) =>
    skips.has(battle)
      ? 3 + (skips.get(battle) as number)
      : 2 * Number(missing.has(videoId)) + Number(revealed.has(battle)) / 2;
  const next = nextBattles(
    heads,
    open.filter((head) => !held.has(head.id)),
    heads.filter((head) => held.has(head.id)),
    count,
    delay,
  );
  return {
    battles: present(
      store,
      id,
      next.map((head) => head.id),
      judge,
    ),
    left: open.length,
    voted: heads.filter((head) => head.votes.some(isMine)).length,
  };
}

export function vote(store: Store, input: Input<'arena.vote'>): Outputs['arena.vote'] {
  const { id: arenaId } = arenaNamed(store, input.arena);
  const { judge, choice, ticket } = input;
  return store.db.write(() => {
    const battle = store.battles.get(arenaId, input.battle);
    if (!isAnswered(battle)) throw new AppError('input', 'This battle still lacks an answer.');
    const swapped = isSwapped(battle, judge);
    const own = <W extends Winner>(shown: 'left' | 'right' | W) =>
      turned(shown === 'left' ? 'a' : shown === 'right' ? 'b' : shown, swapped);
    const earlier = store.votes.of(battle.id);
    const cast: Vote = {
      ...{ uid: ticket, judge, kind: 'person', swapped, undone: false },
      winner: choice === 'skip' ? null : own(choice),
      blind: !store.votes.revealedTo(judge).has(battle.id),
      // Later than this battle's other votes even if the clock has been set back, since the latest vote stands.
      time: Math.max(Date.now(), ...earlier.filter((other) => other.judge === judge).map((other) => other.time + 1)),
      detail: {
        seconds: Math.round(input.seconds * 10) / 10,
        criteria:
          input.criteria &&
          Object.fromEntries(Object.entries(input.criteria).map(([name, shown]) => [name, own(shown)])),
        note: input.note?.trim() || undefined,
        faults: input.faults?.map(({ side, text }) => ({ side: own<Side>(side), text })),
      },
    };
    store.votes.add(battle.id, cast, choice === 'skip');
    const saved = store.votes.of(battle.id).find((other) => other.uid === ticket);
    if (!saved) return { winner: null, names: null, blind: cast.blind };
    return {
      winner: turned(saved.winner, swapped),
      names: { left: battle.models[turned<Side>('a', swapped)], right: battle.models[turned<Side>('b', swapped)] },
      blind: saved.blind,
    };
  });
}

/** The vote stays in the history, marked as undone. Its battle comes back to be judged again. */
export function undo(store: Store, { arena, judge }: Input<'arena.undo'>): Outputs['arena.undo'] {
  const { id } = arenaNamed(store, arena);
  const battle = store.db.write(() => store.votes.undoLatest(id, judge));
  return { battle: battle === undefined ? null : (present(store, id, [battle], judge)[0] ?? null) };
}
