// A reproduction in words, for the terminal and the app alike.
import { clip, count, percent } from './text';
import type { Reproduction } from './transfer-api';

export const answerText = (answer: Reproduction['items'][number]['now']): string =>
  answer ? `${answer.outcome}${answer.read ? ` (${clip(answer.read, 40)})` : ''}` : 'no result';

export const figureTitle = (name: string): string => (name === 'headline' ? 'Overall score' : name);

export const valueText = (value: unknown): string =>
  value === null ? 'not set' : clip(typeof value === 'string' ? value : JSON.stringify(value), 80);

export function reproductionSummary({ reproduced, items, total, reworded, overall }: Reproduction): string {
  const words = reworded
    ? `${count(reworded, 'reply differs', 'replies differ')} in wording.`
    : 'Every reply is the same.';
  if (reproduced) return `Reproduced: every figure and every answer is as it was. ${words}`;
  const change =
    overall &&
    ` The score moved by ${percent(overall.difference)} points (95% interval ${percent(overall.low)} to ${percent(overall.high)}).`;
  return `${items.length} of ${count(total, 'item')} ${items.length === 1 ? 'has' : 'have'} another answer or outcome.${change ?? ''}`;
}
