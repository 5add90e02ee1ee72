// A paired test over videos that may be looked at again and again: a betting confidence sequence.
//
// For a supposed difference m, a gambler bets on each video that it will come out above m. If the true difference is at most
// m, the wealth reaches 1/alpha with a chance of at most alpha, however often one looks (Ville's inequality).
//
// As in `compare`, the videos stand for more of their kind. A correction for sampling without replacement would test the
// benchmark's own items, on which two equal models nearly always differ by luck, and would call that luck a difference.
import { FEWEST_VIDEOS, type Verdict } from './compare';
import { clusteredDifference } from './interval';

/** One video, or several that belong together. Its sums are of b's credit minus a's, each item's times its weight. */
export interface PairedVideo {
  /** Its part in the headline. For a plain mean, the number of its items. */
  weight: number;
  /** The sum at its least and at its most. They differ where a call failed, and so could have gone either way. */
  low: number;
  high: number;
}

export interface SequentialTest {
  /** The largest weight of any video, seen or not. It bounds what one video can cost the gambler. */
  maxWeight: number;
  /** As a share, from 0 to 1. */
  margin: number;
  /** How many comparisons share the 5% chance of a false difference. */
  comparisons: number;
}

export interface Finding {
  verdict: Verdict;
  /** The difference is within the margin. */
  isEqual: boolean;
  /** The ordinary 95% interval, where it was the test after the last video that found a difference. */
  interval?: { low: number; high: number };
}

/** The 5% are split: the rest goes to one ordinary test after the last video, which needs no bound on a video's weight. */
const LEVEL = { looks: 0.04, last: 0.01 };

/** Shares of the wealth that may be lost on one video, each with its part of the stake. Small ones suit small differences. */
const BETS = [
  [0.95, 0.5],
  [0.5, 0.2],
  [0.25, 0.15],
  [0.12, 0.1],
  [0.05, 0.05],
] as const;

/** Whether the videos rule out that the difference is `m` or less. With a `side` of -1: that it is `m` or more. */
function rulesOut(videos: PairedVideo[], m: number, side: 1 | -1, { maxWeight, comparisons }: SequentialTest): boolean {
  const worstLoss = maxWeight * (1 + side * m);
  let wealth = 0;
  for (const [bet, stake] of BETS) {
    let growth = 0;
    for (const { weight, low, high } of videos)
      growth += Math.log1p((bet * side * ((side > 0 ? low : high) - m * weight)) / worstLoss);
    wealth += stake * Math.exp(growth);
  }
  return wealth >= (2 * comparisons) / LEVEL.looks;
}

/** The differences that the videos so far leave possible. */
export function confidenceSequence(videos: PairedVideo[], test: SequentialTest): { low: number; high: number } {
  const bound = (side: 1 | -1) => {
    let [out, within] = [-side, side as number];
    for (let step = 0; step < 20; step++) {
      const middle = (out + within) / 2;
      if (rulesOut(videos, middle, side, test)) out = middle;
      else within = middle;
    }
    return out;
  };
  return { low: bound(1), high: bound(-1) };
}

function atTheEnd(videos: PairedVideo[], { comparisons }: SequentialTest): Omit<Finding, 'isEqual'> {
  if (videos.length < FEWEST_VIDEOS) return { verdict: 'too-few-videos' };
  const at = (end: 'low' | 'high') =>
    clusteredDifference(videos.map((video) => ({ sum: video[end], size: video.weight })));
  const [least, most] = [at('low'), at('high')];
  const interval = { low: least.low, high: most.high };
  if (least.value > 0 && least.p < LEVEL.last / comparisons) return { verdict: 'better', interval };
  if (most.value < 0 && most.p < LEVEL.last / comparisons) return { verdict: 'worse', interval };
  return { verdict: 'unclear' };
}

/** What the videos so far show. Undefined while more are needed. `isLast` says that there are no more. */
export function look(videos: PairedVideo[], test: SequentialTest, isLast: boolean): Finding | undefined {
  if (rulesOut(videos, 0, 1, test)) return { verdict: 'better', isEqual: false };
  if (rulesOut(videos, 0, -1, test)) return { verdict: 'worse', isEqual: false };
  if (rulesOut(videos, -test.margin, 1, test) && rulesOut(videos, test.margin, -1, test))
    return { verdict: 'unclear', isEqual: true };
  return isLast ? { ...atTheEnd(videos, test), isEqual: false } : undefined;
}

/** A round is large enough to keep a model busy, and small beside what came before it, so little is bought after the answer. */
const ROUND = { items: 16, growth: 0.1 };

/** From the number of items of each video, in order: how many videos have been asked at the end of each round. */
export function roundEnds(sizes: number[]): number[] {
  const ends: number[] = [];
  let [before, items] = [0, 0];
  for (const [index, size] of sizes.entries()) {
    items += size;
    const isFull = items - before >= Math.max(ROUND.items, ROUND.growth * before) && index + 1 >= FEWEST_VIDEOS;
    if (!isFull && index < sizes.length - 1) continue;
    ends.push(index + 1);
    before = items;
  }
  return ends;
}
