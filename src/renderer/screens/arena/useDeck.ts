// The battle on screen and the next few, held ready so that a vote is followed by no wait.
import { useCallback, useEffect, useRef, useState } from 'react';
import type { BlindBattle } from '../../../shared/arena/api';
import { apiQuery, queryClient } from '../../api/queries';
import { call } from '../../api/transport';

const HELD = 3;

/** One showing of a battle. Its ticket makes a repeated vote on it one vote. */
export interface Card extends BlindBattle {
  ticket: string;
}

const deal = (battle: BlindBattle): Card => ({ ...battle, ticket: crypto.randomUUID() });

/** `ready` changes when there may be new battles to offer. */
export function useDeck(arena: string, judge: string, ready: number) {
  const [cards, setCards] = useState<Card[]>([]);
  const [counts, setCounts] = useState<{ left: number; voted: number }>();
  const [error, setError] = useState<Error | null>(null);
  const held = useRef<Card[]>([]);
  const latest = useRef(0);

  const hold = useCallback(
    async (next: Card[]) => {
      held.current = next;
      setCards(next);
      if (next.length === 0) setCounts(undefined);
      latest.current += 1;
      const request = latest.current;
      try {
        const { battles, ...rest } = await call('arena.queue', {
          arena,
          judge,
          count: Math.max(1, HELD - next.length),
          except: next.map(({ id }) => id),
        });
        // A vote since then has asked again, and this answer may hold the battle that it was on.
        if (request !== latest.current) return;
        held.current = [...next, ...battles.map(deal)].slice(0, Math.max(HELD, next.length));
        setCards(held.current);
        setCounts(rest);
        setError(null);
        for (const { video } of battles) void queryClient.prefetchQuery(apiQuery('media.video', { id: video.mediaId }));
      } catch (failure) {
        setError(failure as Error);
      }
    },
    [arena, judge],
  );
  // biome-ignore lint/correctness/useExhaustiveDependencies: a change of `ready` is the cue to ask again.
  useEffect(() => void hold(held.current), [hold, ready]);

  return {
    cards,
    counts,
    error,
    pass: (ids: number[]) => void hold(held.current.filter((card) => !ids.includes(card.id))),
    putBack: (battle: BlindBattle) =>
      void hold([deal(battle), ...held.current.filter((card) => card.id !== battle.id)]),
  };
}
