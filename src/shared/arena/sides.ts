// Turns what is stored of a battle to the sides that a person sees. Each function also turns it back.
import { type Critique, otherSide, type Side, turned, type Vote } from './types';

const NAMED_SIDE = /(?<=\b(?:[Aa]nswer|[Mm]odel|[Rr]esponse|[Aa]ssistant) )[AB]\b/g;

export const turnedPair = <T>({ a, b }: Record<Side, T>, swapped: boolean): Record<Side, T> =>
  swapped ? { a: b, b: a } : { a, b };

/** An examiner writes "answer A" of the answer that it saw first. */
export const turnedText = (text: string, swapped: boolean): string =>
  swapped ? text.replace(NAMED_SIDE, (letter) => otherSide(letter.toLowerCase() as Side).toUpperCase()) : text;

/** A critique made of one text for each list and side. */
export function critiqueOf(text: (list: keyof Critique, side: Side) => string): Critique {
  const both = (list: keyof Critique) => ({ a: text(list, 'a'), b: text(list, 'b') });
  return { faults: both('faults'), weaknesses: both('weaknesses') };
}

export function turnedVote(vote: Vote, swapped: boolean): Vote {
  const { criteria, scales, faults } = vote.detail;
  return {
    ...vote,
    winner: turned(vote.winner, swapped),
    swapped: vote.swapped !== swapped,
    detail: {
      ...vote.detail,
      criteria:
        criteria &&
        Object.fromEntries(Object.entries(criteria).map(([name, winner]) => [name, turned(winner, swapped)])),
      scales:
        scales &&
        Object.fromEntries(
          Object.entries(scales).map(([name, { a, b, points }]) => [
            name,
            { ...turnedPair({ a, b }, swapped), points },
          ]),
        ),
      faults: faults?.map(({ side, text }) => ({ side: turned(side, swapped), text })),
    },
  };
}
