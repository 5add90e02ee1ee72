import { expect, test } from 'vitest';
import { readOfficially } from '../../src/main/benchmarks/tempcompass/official';
import type { Item } from '../../src/shared/items';

const item = (task: string, question: string, answer: string) =>
  ({ task, key: answer[0], source: { question, answer } }) as Item;
const CHOICE = item('multi-choice', 'Where?\nA. up\nB. down', 'B. down');
const YES_NO = item('yes_no', 'Up?', 'no');
const MATCHING = item('caption_matching', 'Which?\nCaption A: It rises.\nCaption B: It falls.', 'Caption B: It falls.');

test.each([
  [CHOICE, ' B</s>', true],
  [CHOICE, 'B) anything', true],
  [CHOICE, 'A. down', false],
  [CHOICE, 'D', false],
  [CHOICE, '**B**', undefined],
  [CHOICE, 'down', undefined],
  [YES_NO, 'Not sure', true],
  [YES_NO, 'YESTERDAY', false],
  [YES_NO, 'I say no', undefined],
  [MATCHING, 'Caption B: It falls.', true],
  [MATCHING, 'It falls.', true],
  [MATCHING, '(A) It falls.', true],
  [MATCHING, 'Caption A.', false],
  [MATCHING, 'B.', true],
  [MATCHING, 'It falls', undefined],
  [MATCHING, 'Caption B: It falls. Clearly.', undefined],
])("the authors' rule, quirks included, case %#", (asked, reply, correct) => {
  expect(readOfficially(asked, reply)?.correct).toBe(correct);
});
