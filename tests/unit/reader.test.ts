import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { letter, type Question, splitOptions } from '../../src/shared/items';
import { cutToCaption } from '../../src/shared/reading/caption';
import { readReply } from '../../src/shared/reading/robust';
import { readPicks, readVerdict } from '../../src/shared/reading/verdict';

const choice = (...texts: string[]): Question => ({
  kind: 'choice',
  question: 'What happens?',
  key: null,
  options: texts.map((text, index) => ({ label: letter(index), text })),
});
const ANIMALS = choice('a dog', 'a cat', 'a red kite', 'two horses');
const MOTION = choice('moving from left to right', 'moving from right to left', 'clockwise', 'counterclockwise');
const NUMBERED: Question = {
  kind: 'choice',
  key: null,
  ...splitOptions('Which fits?\nOption 1: The door is opening.\nOption 2: The door is closing.'),
};
const YES_NO: Question = { kind: 'yes-no', question: 'Does it move?', options: [], key: null };

describe('choices', () => {
  test.each([
    ['Based on the clip, the answer is **C**.', 'C'],
    ['Answer: D', 'D'],
    ['The answer is B. A is tempting.', 'B'],
    ['A man lifts it, so (C).', 'C'],
    ['(B) A CAT', 'B'],
    ['<think>A? no</think>C', 'C'],
    ['Maybe A or B.</think>\n\nD', 'D'],
    ['a red kite', 'C'],
    ['A cat', 'B'],
    ['A dog.', 'A'],
    ['It shows 2 horses grazing.', 'D'],
    ['b', 'B'],
    ['A', 'A'],
    ['A.', 'A'],
    ['C).</s>', 'C'],
    ['B: a cat', 'B'],
    ['B a cat', 'B'],
    ['[D]', 'D'],
    ['the answer is (c)', 'C'],
    ['The answer is a cat.', 'B'],
    ['The answer is A', 'A'],
    ['The answer is A because it barks.', 'A'],
    ['Best Option: (B', 'B'],
    ['Best option:\n\nC. a red kite', 'C'],
    ['I would go with option d', 'D'],
    ['I think it is B, since a T-shirt with whiskers is visible.', 'B'],
    ['It is not A. It is C.', 'C'],
    ['A is wrong, and B is not visible. D fits the clip best.', 'D'],
    ['Option A is incorrect. Option C is correct.', 'C'],
    ['A. a dog - incorrect\nB. a cat - correct\nC. a red kite - incorrect', 'B'],
    ['A. a dog\nB. a cat\nC. a red kite\nD. two horses\nAnswer: C', 'C'],
    ['The answer is A. Wait, it has whiskers. Final answer: B', 'B'],
    ['B. a cat\n\nThe other options, A, C and D, never appear.', 'B'],
    ['{"reason": "A dog would bark", "answer": "B"}', 'B'],
    ['$\\boxed{\\text{D}}$', 'D'],
    ['<answer>C</answer> though A was close', 'C'],
    ['The second option is right.', 'B'],
    ['答案是B', 'B'],
    ['Ｃ', 'C'],
    ['Surely B.', 'B'],
    ['Surely <b>B</b>.', 'B'],
    ['I think B', 'B'],
    ['=B', 'B'],
    ['Hardly B.', null],
    ['There is no dog here, only a cat.', 'B'],
    ['E', null],
    ['The answer is E.', null],
    ['E. a parrot', null],
    ['A or B', null],
    ['A, B', null],
    ['The answer is A or C.', null],
    ['Either a dog or a cat.', null],
    ['A. a dog\nB. a cat\nC. a red kite\nD. two horses', null],
    ['I cannot tell', null],
    ['I cannot tell whether it is a cat.', null],
    ['A man walks into a room.', null],
    ['Not B.', null],
    ['None of the above.', null],
    ['<think>The answer is B', null],
    ['', null],
  ])('%j reads as %s', (reply, label) => {
    expect(readReply(reply, ANIMALS).read).toBe(label);
  });

  test.each([
    ['The ball moves from right to left.', 'B'],
    ['It goes left to right across the lawn.', 'A'],
    ['The wheel turns counter-clockwise.', 'D'],
    ['It spins anticlockwise.', 'D'],
    ['It turns clockwise rather than counterclockwise.', 'C'],
    ['It is not clockwise.', null],
  ])('options that share words: %j reads as %s', (reply, label) => {
    expect(readReply(reply, MOTION).read).toBe(label);
  });

  test.each([
    ['Option 2', '2'],
    ['1', '1'],
    ['(2)', '2'],
    ['Option 1 describes it better than Option 2.', '1'],
    ['2 people watch as the door opens.', '1'],
    ['The door closes.', '2'],
    ['Option 3', null],
    ['A', null],
    ['Neither option 1 nor option 2 fits.', null],
  ])('numbered options: %j reads as %s', (reply, label) => {
    expect(readReply(reply, NUMBERED).read).toBe(label);
  });

  test('an option that itself declines can be chosen', () => {
    expect(readReply('It cannot be determined.', choice('left', 'right', 'Cannot be determined')).read).toBe('C');
  });

  test('options that differ only in sign or in a symbol stay apart', () => {
    expect(readReply('-5', choice('5', '-5')).read).toBe('B');
    expect(readReply('>', choice('<', '>')).read).toBe('B');
  });

  test('a label stands whatever words follow it, and the reading says so', () => {
    expect(readReply('D. a cat', ANIMALS)).toEqual({ read: 'D', why: expect.stringContaining('those of B') });
  });

  test('any text reads as an offered label or as nothing, the same each time', () => {
    const token = fc.constantFrom(
      'A',
      'B.',
      '(C)',
      'E',
      'a',
      'cat',
      'answer is',
      'not',
      'or',
      '\n',
      '**',
      'option',
      '<think>',
      '</think>',
      '2',
    );
    fc.assert(
      fc.property(
        fc.oneof(
          fc.string({ unit: 'grapheme' }),
          fc.array(token).map((tokens) => tokens.join(' ')),
        ),
        (reply) => {
          const { read } = readReply(reply, ANIMALS);
          expect(['A', 'B', 'C', 'D', null]).toContain(read);
          expect(readReply(reply, { ...ANIMALS, key: 'B' }).read).toBe(read);
        },
      ),
    );
  });

  test('a stated answer survives any reasoning before it and any decoration around it', () => {
    const wrap = fc.constantFrom('%', '**%**', '(%)', '"%"', '`%`', '%.', '[%]', 'option %');
    fc.assert(
      fc.property(fc.string(), fc.constantFrom('A', 'B', 'C', 'D'), wrap, (thought, label, form) => {
        expect(readReply(`<think>${thought}</think>The answer is ${form.replace('%', label)}`, ANIMALS).read).toBe(
          label,
        );
      }),
    );
  });
});

test.each([
  ['Yes', 'yes'],
  ['no.', 'no'],
  ['**No**, it stands still.', 'no'],
  ['Yes, although there is no sound.', 'yes'],
  ['No it does not', 'no'],
  ['Looking at the frames, the answer is yes.', 'yes'],
  ['The ball is still, so no.', 'no'],
  ['No one is in view, but the ball rolls. Answer: yes', 'yes'],
  ['True', 'yes'],
  ['Not sure', null],
  ['Nothing moves', null],
  ['No idea', null],
  ['Yesterday it did', null],
  ['Yes or no', null],
  ['It is impossible to tell.', null],
])('yes/no: %j reads as %s', (reply, answer) => {
  expect(readReply(reply, YES_NO).read).toBe(answer);
});

test.each([
  ['Verdict: correct', true],
  ['INCORRECT', false],
  ['The reply names the cat.\n\n**verdict:** Correct.', true],
  ['The correct answer is B, but the reply says A, so it is incorrect.', false],
  ['Correct. The other options are wrong.', true],
  ['That is not correct.', false],
  ['{"verdict": "incorrect"}', false],
  ['I need to decide whether it is correct.', null],
  ['The correct answer is B.', null],
  ['Correct or incorrect', null],
  ['Lovely weather.', null],
])('verdict: %j reads as %s', (reply, verdict) => {
  expect(readVerdict(reply)).toBe(verdict);
});

test.each([
  ['It mentions whiskers, unlike A.\nAnswer: B', ['B']],
  ['answer: b', ['B']],
  ['Reasoning: both appear.\nAnswer: A. a dog, B. a cat', ['A', 'B']],
  ['Answer: None', []],
  ['None of the choices are correct.', []],
  ['Hmm.', null],
])('picks: %j reads as %j', (reply, picks) => {
  expect(readPicks(reply, ANIMALS)).toEqual(picks);
});

test.each([
  ['A cart rolls left.', 'A cart rolls left.'],
  ['Generated Caption: "A cart rolls left."', 'A cart rolls left.'],
  [
    '## Caption analysis:\nInformation B fits.\n\n## Suggested caption\n\n**A cart rolls left.**\n\nHope this helps!',
    'A cart rolls left.',
  ],
  ["Information B: {'subject': 'cart'}\nA cart rolls left.", 'A cart rolls left.'],
])('caption: %j is cut to %j', (reply, caption) => {
  expect(cutToCaption(reply)).toBe(caption);
});
