// Between what a person chose, on the sides that they were shown, and a stored vote.
import type { Marks } from '../../shared/arena/api';
import { turnedVote } from '../../shared/arena/sides';
import { WINNERS } from '../../shared/arena/study';
import type { Vote, Winner } from '../../shared/arena/types';
import type { VoteStep } from '../../shared/packs/content';

const CHOICES = { a: 'left', b: 'right', tie: 'tie', bad: 'bad' } as const;

const mapValues = <From, To>(values: Record<string, From> | undefined, change: (value: From) => To) =>
  values && Object.fromEntries(Object.entries(values).map(([name, value]) => [name, change(value)]));

export function voteOf(
  { uid, time, undone = false, choice, seconds, criteria, scales, note, faults }: Omit<VoteStep, 'entry'>,
  { judge, swapped, blind }: Pick<Vote, 'judge' | 'swapped' | 'blind'>,
): Vote {
  const asShown: Vote = {
    ...{ uid, judge, kind: 'person', swapped: false, undone, blind, time },
    winner: choice === 'skip' ? null : WINNERS[choice],
    detail: {
      seconds: Math.round(seconds * 10) / 10,
      criteria: mapValues(criteria, (leaning) => WINNERS[leaning]),
      scales: mapValues(scales, ({ left: a, right: b, points }) => ({ a, b, points })),
      note: note?.trim() || undefined,
      faults: faults?.map(({ side, text }) => ({ side: WINNERS[side], text })),
      namesHeld: true,
    },
  };
  return turnedVote(asShown, swapped);
}

export function marksOf(vote: Vote, swapped: boolean): Marks {
  const { criteria, scales, note, faults } = turnedVote(vote, swapped).detail;
  return {
    criteria: mapValues(criteria, (winner: Winner) => CHOICES[winner]),
    scales: mapValues(scales, ({ a: left, b: right, points }) => ({ left, right, points })),
    note,
    faults: faults?.map(({ side, text }) => ({ side: CHOICES[side], text })),
  };
}
