import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { needleItem } from '../../src/main/benchmarks/visualneedle/row';
import { callsIn, spokenIn } from '../../src/main/eval/solvers/tool-loop/tool-calls';
import { matchAnswer, matchKey } from '../../src/shared/reading/short-answer';

test.each([
  ['The Red Car.', 'red car'],
  ['ＡＢ１２３', 'ab 123'],
  ['Coca-Cola', 'cocacola'],
  ['an  umbrella', 'Umbrella!'],
  ['seventeen', '17'],
  ['twenty-one people', '21 people'],
  ['one hundred and five', '105'],
  ['two thousand three hundred', '2,300'],
  ['红色。', '红 色'],
  ['两个', '2个'],
  ['二十一', '21'],
])('%s matches %s', (a, b) => expect(matchKey(a)).toBe(matchKey(b)));

test.each([
  ['Gate A', 'Gate'],
  ['A12', '12'],
  ['A 12', '12'],
  ['1 2', '12'],
  ['3.5', '35'],
  ['-5', '5'],
  ['not red', 'red'],
  ['?', '!'],
  ['红色', '蓝色'],
])('%s does not match %s', (a, b) => expect(matchKey(a)).not.toBe(matchKey(b)));

test('case and outer spacing never matter, and different numbers never match', () => {
  fc.assert(
    fc.property(fc.stringMatching(/^[a-z0-9][a-z0-9 .,-]{0,20}$/), fc.nat(), fc.nat(), (text, a, b) => {
      expect(matchKey(` ${text.toUpperCase()}\n`)).toBe(matchKey(text));
      expect(matchKey(a.toLocaleString('en-US')) === matchKey(String(b))).toBe(a === b);
    }),
    { seed: 2 },
  );
});

test('other right answers, wrong answers and letters', () => {
  const item = needleItem({
    ...{ question: 'Which?\nA. a cat\nB. a dog', answer: 'a dog', answer_letter: 'b', image: 'x.png' },
    ...{ alt_answers: ['puppy', 'hound'], neg_answers: ['wolf', 'hound'] },
  });
  const correct = (answer: string, letters = false) => matchAnswer(answer, item, { letters })?.correct;
  expect(['Dog', 'Puppy.', 'the wolf', 'hound', 'fox', 'B'].map((answer) => correct(answer))).toEqual([
    true,
    true,
    false,
    false,
    undefined,
    undefined,
  ]);
  expect(['B', '(B) a dog', 'A', 'fox'].map((answer) => correct(answer, true))).toEqual([true, true, false, undefined]);
});

test.each([
  ['<tool_call>\n{"name": "t", "arguments": {"a": 1}}\n</tool_call>', '{"a":1}'],
  ['Let me look. <tool_call>{"name": "t", "arguments": "{\\"a\\":1}"}', '{"a":1}'],
  ['<tool_call><function=t><parameter=a>\n1\n</parameter></function></tool_call>', '{"a":"1"}'],
  ['<tool_call>{"name": "t", "arguments": {"a": </tool_call>', '{"name": "t", "arguments": {"a": '],
])('a call in the text is run and never graded: %s', (text, given) => {
  expect(callsIn({ text })).toEqual([{ id: '', name: 't', arguments: given }]);
  expect(spokenIn({ text })).toBe('');
});

test('a call that is only thought about is none, and an empty tag is no answer', () => {
  const text = '<think><tool_call>{"name": "t"}</tool_call></think>red';
  expect([callsIn({ text }), spokenIn({ text }), spokenIn({ text: 'Hm. <answer> </answer>' })]).toEqual([
    [],
    'red',
    '',
  ]);
});
