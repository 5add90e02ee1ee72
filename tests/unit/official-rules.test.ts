import { expect, test } from 'vitest';
import { officialScorer } from '../../src/main/eval/scorers/official-rules';
import type { OfficialRule } from '../../src/shared/benchmark-file';
import type { Item } from '../../src/shared/items';

const options = ['red', 'dark blue', 'green', 'black'].map((text, index) => ({ label: 'ABCD'[index], text }));
const item = { kind: 'choice', options, key: 'C' } as Item;
const score = (rule: OfficialRule, reply: string) =>
  officialScorer('Some', rule).score(item, reply, { reader: 'official' });

const CASES: [OfficialRule, Record<string, string | null>][] = [
  [
    { rule: 'first-capital', ignore: ['Answer:'] },
    { 'Answer: C': 'C', 'Best answer: C': 'B', 'E or D': 'D', c: null },
  ],
  [
    { rule: 'first-capital', letters: 'ABCDE' },
    { 'Answer: C': 'A', 'E or D': 'E' },
  ],
  [{ rule: 'first-character' }, { Cats: 'C', ' C': ' ', c: 'c' }],
  [{ rule: 'first-character', any_case: true }, { 'c)': 'C' }],
  [
    { rule: 'first-word' },
    { '(B) x': 'B', 'a.': 'A', 'so:(d)': 'D', '': 'C', ' B': 'C', '(': 'C', 'Answer: C': null, 'B\nblue': null },
  ],
  [{ rule: 'before-bracket' }, { 'It is (B), not (C)': 'B', 'D) x': 'D', C: 'C', 'C.': null, '(c)': null }],
  [{ rule: 'lone-letter' }, { 'It is **B**.': 'B', 'A or B': null, 'A or B: GREEN': 'C', 'red or green': null }],
  [
    { rule: 'last-answer' },
    {
      'Answer: A. No, Answer: D': 'D',
      '(B), or Answer: Definitely (C)': 'C',
      'D is nearer than B here': 'B',
      'so it is B.': 'B',
      'B.x or C.y': 'B',
      'it is not red but rather dark blue': 'B',
      'dark blue': null,
    },
  ],
];

test.each(CASES)('%j reads as its authors do', (rule, replies) => {
  expect(Object.fromEntries(Object.keys(replies).map((reply) => [reply, score(rule, reply).read]))).toEqual(replies);
});

test('an unread reply goes to a judge only where the authors have one', () => {
  expect(score({ rule: 'lone-letter' }, 'hm').forJudge).toBeUndefined();
  expect(score({ rule: 'lone-letter', unread: 'judged' }, 'hm').forJudge).toBe('hm');
});
