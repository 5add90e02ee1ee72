// From a finding, a cell of the confusion table or a slice to its results.
import type { Where } from '../../../shared/diagnosis';
import { askedOf, letter } from '../../../shared/items';
import { matchedGroups } from '../../../shared/stats/sets';
import type { SampleResult } from '../gradebook';
import type { Services } from '../services';
import { datasetDimensions, needsLengths } from './dimensions';

export type DiagnosedResult = Pick<SampleResult, 'item' | 'score' | 'sampleScore' | 'ending' | 'sawEvidence'> &
  Partial<Pick<SampleResult, 'label'>>;

export const NO_ANSWER = 'none';
export const ONE_ANSWER = 'one answer';

/** An option goes by its position, so that `1` and `A` are alike. Undefined for a question with no fixed set of answers. */
export function answerAndKey({
  item,
  score,
}: DiagnosedResult): { answer: string; key: string; choices: string[] } | undefined {
  const { kind, options, key } = askedOf(item);
  if (item.check || key === null || score.outcome === 'failed' || (kind !== 'choice' && kind !== 'yes-no'))
    return undefined;
  const labels = kind === 'choice' ? options.map(({ label }) => label) : ['yes', 'no'];
  const choices = kind === 'choice' ? labels.map((_, index) => letter(index)) : labels;
  const named = (label: string | null) => choices[labels.indexOf(label ?? '')] ?? NO_ANSWER;
  // Only the first attempt had the options under their own labels.
  return { answer: named((score.attempts?.[0] ?? score).chosen), key: named(key), choices };
}

/** How a reply fell short of an answer, if it did. */
export const faultOf = ({ ending, score: { outcome } }: DiagnosedResult) =>
  ending ?? (outcome === 'unread' || outcome === 'failed' ? outcome : undefined);

function resultValue(name: string, rows: DiagnosedResult[]): (row: DiagnosedResult) => string | null | undefined {
  if (name === '@answer') return (row) => answerAndKey(row)?.answer;
  if (name === '@key') return (row) => answerAndKey(row)?.key;
  if (name === '@reply') return faultOf;
  if (name === '@evidence') return ({ sawEvidence }) => (sawEvidence === false ? 'between frames' : undefined);
  if (name === '@type') return ({ label }) => label?.type;
  if (name === '@proposed type') return ({ label }) => label?.proposed?.type;
  if (name !== '@opposite videos') return () => undefined;
  const groups = matchedGroups(rows.map(({ sampleScore }) => sampleScore)).filter(({ oneAnswer }) => oneAnswer);
  const ids = new Set(groups.flatMap(({ members }) => members.map(({ id }) => id)));
  return ({ item }) => (ids.has(item.id) ? ONE_ANSWER : undefined);
}

export async function whereFilter(
  services: Services,
  datasetId: number,
  rows: DiagnosedResult[],
  where: Where = {},
): Promise<(row: DiagnosedResult) => boolean> {
  const ofItems = Object.keys(where).filter((name) => !name.startsWith('@') && name !== 'task');
  const dimensions = ofItems.length
    ? await datasetDimensions(services, datasetId, ofItems.some(needsLengths))
    : undefined;
  const tests = Object.entries(where).map(([name, value]): ((row: DiagnosedResult) => boolean) => {
    if (name === 'task') return ({ item }) => item.task === value;
    if (!name.startsWith('@')) return ({ item }) => dimensions?.get(name)?.(item).includes(value) ?? false;
    const valueIn = resultValue(name, rows);
    return (row) => valueIn(row) === value;
  });
  return (row) => tests.every((test) => test(row));
}
