// An item is asked once for each repeat of its run and each rotation of its options. Each time is an attempt, with calls of its own.
import type { Item } from './items';
import type { Attempt, AttemptScore, Outcome, Score } from './outcomes';
import { movedLabel, rotated, rotationsOf } from './rotation';
import type { RunSettings } from './runs';

/** An item as one attempt puts it to the model. The first attempt is the item itself. */
export type AskedItem = Item & { attempt?: Attempt };

const FIRST: Attempt = { repeat: 0, rotation: 0 };

/** By repeat, and then by rotation. */
export function attemptsOf(
  item: Item,
  { repeats = 1, circular }: Pick<RunSettings, 'repeats' | 'circular'>,
): [AskedItem, ...AskedItem[]] {
  if (repeats === 1 && !circular) return [item];
  const orders = Array.from({ length: circular ? rotationsOf(item) : 1 }, (_, rotation) => rotated(item, rotation));
  const all = Array.from({ length: repeats }, (_, repeat) =>
    orders.map((asked, rotation) => ({ ...asked, attempt: { repeat, rotation } })),
  );
  return [item, ...all.flat().slice(1)];
}

/** The name under which one of an attempt's calls is saved. */
export const stepIn = ({ attempt }: AskedItem, step: string): string =>
  attempt ? `${step}@${attempt.repeat}.${attempt.rotation}` : step;

/** Such as `Repeat 2, rotation 3`. It names only what `all` differ in. */
export function attemptName({ repeat, rotation }: Attempt, all: Attempt[]): string {
  const order = all.some((other) => other.rotation > 0) && (rotation ? `rotation ${rotation}` : 'original order');
  const name = [all.some((other) => other.repeat > 0) && `repeat ${repeat + 1}`, order].filter(Boolean).join(', ');
  return name.charAt(0).toUpperCase() + name.slice(1);
}

/** With the labels of the item's own order. */
function inOwnLabels(item: Item, { attempt = FIRST }: AskedItem, score: Score): AttemptScore {
  const own = (label: string) => movedLabel(item, -attempt.rotation, label);
  const { read, chosen, probabilities } = score;
  const weights = Object.entries(probabilities ?? {}).map(([label, probability]) => [own(label), probability] as const);
  return {
    ...{ ...score, ...attempt, read: read && own(read), chosen: chosen && own(chosen) },
    ...(probabilities && { probabilities: Object.fromEntries(weights.sort(([a], [b]) => a.localeCompare(b))) }),
  };
}

const firstWith = <T extends Score>(scores: T[], outcomes: Outcome[]): T | undefined =>
  outcomes.flatMap((outcome) => scores.find((score) => score.outcome === outcome) ?? [])[0];

const rightIn = (scores: Score[]): number => scores.filter(({ outcome }) => outcome === 'correct').length;

/** One score for each repeat. It is right only under every rotation, and else is that of the first rotation to fall short. */
export function repeatScores(attempts: AttemptScore[]): AttemptScore[] {
  return [...Map.groupBy(attempts, ({ repeat }) => repeat).values()].map((rotations) => {
    const deciding = firstWith(rotations, ['failed', 'wrong', 'unread', 'correct']) as AttemptScore;
    if (rotations.length === 1) return deciding;
    const order = deciding.rotation ? `Under rotation ${deciding.rotation}` : 'In the original order';
    const why =
      deciding.outcome === 'correct'
        ? `Right in all ${rotations.length} orders of the options.`
        : `Right in ${rightIn(rotations)} of ${rotations.length} orders of the options, and all are needed. ${order}: ${deciding.why}`;
    return { ...deciding, matched: rotations.every(({ matched }) => matched), why };
  });
}

/** An item's score from those of its attempts. Figures average its repeats; its outcome is that of most, or failed if any failed. */
export function combinedScore(asked: [AskedItem, ...AskedItem[]], scores: Score[]): Score {
  if (asked.length === 1) return scores[0] as Score;
  const attempts = asked.map((attempt, index) => inOwnLabels(asked[0], attempt, scores[index] as Score));
  const repeats = repeatScores(attempts);
  const right = rightIn(repeats);
  const { repeat, rotation, ...score } = firstWith(
    repeats,
    2 * right > repeats.length ? ['failed', 'correct'] : ['failed', 'wrong', 'unread'],
  ) as AttemptScore;
  const share = `Right in ${right} of ${repeats.length} repeats. Repeat ${repeat + 1}: ${score.why}`;
  return { ...score, why: repeats.length > 1 ? share : score.why, attempts };
}

/** The place, among an item's attempts, of the one that its score's answer and reason come from. */
export function decidingAttempt({ attempts = [], outcome, machineOutcome = outcome }: Score): number {
  const { repeat, rotation } = firstWith(repeatScores(attempts), [machineOutcome]) ?? FIRST;
  return Math.max(
    0,
    attempts.findIndex((attempt) => attempt.repeat === repeat && attempt.rotation === rotation),
  );
}
