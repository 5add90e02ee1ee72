import { expect, test } from 'vitest';
import { attemptsOf, combinedScore, decidingAttempt } from '../../src/shared/attempts';
import { type Item, letter, optionLines } from '../../src/shared/items';
import { rotated, rotationsOf } from '../../src/shared/rotation';

function choice(texts: string[], key = 'A', source = {}): Item {
  const question = {
    kind: 'choice' as const,
    question: 'Which?',
    key,
    options: texts.map((text, index) => ({ label: letter(index), text })),
  };
  return { ...question, source: { question: `Which?\n${optionLines(question)}`, answer: key, ...source } } as Item;
}
const orders = (item: Item) =>
  attemptsOf(item, { circular: true }).map(({ options, key }) => `${options.map(({ text }) => text).join('|')} ${key}`);

test('the key visits every place, and options that point at others keep their meaning', () => {
  expect(orders(choice(['x', 'y', 'z']))).toEqual(['x|y|z A', 'y|z|x C', 'z|x|y B']);
  expect(orders(choice(['x', 'y', 'All of the above', 'None of the above'], 'C'))).toEqual([
    'x|y|All of the above|None of the above C',
    'y|x|All of the above|None of the above C',
  ]);
  expect(orders(choice(['x', 'y', 'Both A and B'], 'C'))).toEqual([
    'x|y|Both A and B C',
    'y|Both C and A|x B',
    'Both B and C|x|y A',
  ]);
  // These letters are events and people, and not options.
  expect(orders(choice(['A, B', 'B, A']))).toEqual(['A, B|B, A A', 'B, A|A, B B']);
  expect(orders(choice(['Person A and B', 'x']))[1]).toBe('x|Person A and B B');
});

test('options move within the source’s own wording, and its answer follows', () => {
  const moved = (question: string, answer: string, texts: string[]) =>
    rotated(choice(texts, 'A', { question, answer }), 1).source;
  expect(
    moved('Is it a cat?\nCaption A: a cat\nCaption B: a\nAnswer now.', 'Caption A: a cat', ['a cat', 'a']),
  ).toEqual({
    question: 'Is it a cat?\nCaption A: a\nCaption B: a cat\nAnswer now.',
    answer: 'Caption B: a cat',
  });
  expect(moved('Which? (A) A dog (B) $& cat', 'A dog', ['A dog', '$& cat'])).toEqual({
    question: 'Which? (A) $& cat (B) A dog',
    answer: 'A dog',
  });
  expect(moved('A. B\nB. A', 'A', ['B', 'A'])).toEqual({ question: 'A. A\nB. B', answer: 'B' });
});

test('options that only a picture shows cannot be rotated', () => {
  expect(rotationsOf(choice(['x', 'y'], 'A', { question: 'Answer the question in the picture.' }))).toBe(1);
  expect(rotationsOf(choice(['(A)', '(B)']))).toBe(1);
});

test('choices and probabilities are given in the labels of the item’s own order', () => {
  const asked = attemptsOf(choice(['x', 'y', 'z']), { circular: true });
  const always = { read: 'A', chosen: 'A', matched: true, why: '', probabilities: { A: 0.7, B: 0.2, C: 0.1 } };
  const score = combinedScore(
    asked,
    asked.map(({ key }) => ({ ...always, outcome: key === 'A' ? 'correct' : 'wrong' })),
  );
  expect(score).toMatchObject({ outcome: 'wrong', chosen: 'B', probabilities: { A: 0.1, B: 0.7, C: 0.2 } });
  expect(decidingAttempt(score)).toBe(1);
  expect(score.attempts?.map(({ chosen }) => chosen)).toEqual(['A', 'B', 'C']);
});
