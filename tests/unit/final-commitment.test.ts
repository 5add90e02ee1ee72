import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { needleItem } from '../../src/main/benchmarks/visualneedle/row';
import { letter, type Question } from '../../src/shared/items';
import { readReply } from '../../src/shared/reading/robust';
import { matchAnswer } from '../../src/shared/reading/short-answer';
import { readVerdict } from '../../src/shared/reading/verdict';

const choice = (question: string, ...texts: string[]): Question => ({
  kind: 'choice',
  question,
  key: null,
  options: texts.map((text, index) => ({ label: letter(index), text })),
});
const DOOR = choice('What does the door do?', 'It opens', 'It closes', 'It stays shut', 'It swings back and forth');
const BALL = choice('Which way does the ball roll?', 'left', 'right', 'toward the camera', 'away from the camera');
const CUPS = choice('How many cups are on the tray?', '2', '3', '4', '5');
const TEN = choice('Which city is it?', ...'Oslo Lima Rome Bern Doha Riga Baku Kyiv Suva Apia'.split(' '));
const YES_NO: Question = { kind: 'yes-no', question: 'Does it move?', options: [], key: null };
const OPEN: Question = { kind: 'open', question: 'How many?', options: [], key: null };

const reads = (question: Question, rows: [string, string | null][]) =>
  test.each(rows)('%j reads as %s', (reply, label) => expect(readReply(reply, question).read).toBe(label));

const samples = readFileSync('tests/fixtures/replies.jsonl', 'utf8').trim().split('\n');
test.each(samples.map((line) => JSON.parse(line)))('$id', ({ question, options, prediction, expected }) => {
  expect(readReply(prediction, choice(question, ...options)).read).toBe(expected);
});

describe('ways to state an answer', () => {
  const working = 'Option A is correct at first sight, and (D) fits too.\n\n';
  reads(
    DOOR,
    [
      '**Answer:** B',
      '**Answer: (B)**',
      'Answer: $B$',
      'Answer: $\\text{B}$',
      'ANSWER: b',
      '### Final Answer\nB',
      'Answer:\n\n**B. It closes**',
      'Final answer: \\(\\boxed{\\textbf{(B)}}\\)',
      'Answer: [B]',
      'Answer: <B>',
      'Answer: "B"',
      'Answer: Option B',
      'Answer - B',
      'Answer = B',
      'Answer: B.',
      'Answer:B',
      '_Answer: B_',
      'Answer: B) It closes',
      'Answer: It closes',
      'Answer: B (It closes)',
      'Answer: B\n\nI hope that this helps!',
      'B',
      '**B**',
      'B. It closes',
      'The correct answer is:\n\nB. It closes',
      'So the answer is most likely B.',
      "I'll go with B.",
      'The best option is (B).',
      'The final answer is $\\boxed{B}$. I hope it is correct.',
      '\\boxed{\\text{B. It closes}}',
      '<answer>B</answer>',
      '<answer>\nB\n</answer>',
      '<CONCLUSION>B</CONCLUSION>',
      '```json\n{"answer": "B", "why": "The answer is A in other clips"}\n```',
      'Therefore, B.',
      'Die richtige Antwort ist B.',
      'La respuesta correcta es la opción B.',
      'La réponse est B.',
      'Ответ: B',
      '答案：B',
      '所以答案是 B。',
      '答えはBです。',
      '정답은 B입니다.',
      '因此选B',
      'The answer is B, not C.',
      'If I had to guess, the answer would be B.',
      'Answer B',
      "I can't see it well, but the answer is B.",
      'The answer is B, and A is wrong.',
      'Thus, option B is the correct answer.',
    ].map((last) => [working + last, 'B']),
  );
  reads(TEN, [
    ['A bridge is in view, and I think that it is new.\nAnswer: I', 'I'],
    ['Answer: I think it is Rome', 'C'],
    ['Answer: I cannot tell', null],
    ['Answer: A large city', null],
    ['Answer: K', null],
    ['I/O error', null],
    ['I, as a model, cannot see.', null],
    ['Answer: J. Apia', 'J'],
  ]);
});

describe('corrections', () =>
  reads(DOOR, [
    ['The answer is A. Actually, it is B.', 'B'],
    ['A. Wait, no. B.', 'B'],
    ['A\nOops, I meant B.', 'B'],
    ['Answer: A\n\nOn second thought, option B fits better.', 'B'],
    ['<answer>A</answer> Hold on, that is wrong. <answer>B</answer>', 'B'],
    ['\\boxed{A}\nCorrection: \\boxed{B}', 'B'],
    ['The answer is A. Wait, it closes.', 'B'],
    ['It opens. No, scratch that, it closes.', 'B'],
    ['答案是A。不对，应该是B。', 'B'],
    ['The answer is B. Wait, let me look again. Yes, it is B.', 'B'],
    ['The answer is B. Actually, the latch clicks twice.', 'B'],
    ['The answer is A. Wait, that cannot be right.', null],
    ['The answer is A. No, it is not A.', null],
    ['The answer is A. C is also correct.', null],
    ['Die Antwort ist A. Ach, doch eher B.', null],
    ['Answer: A -> B', null],
    ['The correct answer is A... no wait, B.', 'B'],
    ["I was going to say A, but it's B.", 'B'],
    ['The answer is A. I take it back.', null],
    ['The answer is A. Change that to B, since the gap narrows.', null],
    ["The answer is A. On a third viewing the gap narrows, so I'm switching to option B for this one.", null],
    ['Option A is correct. But the gap shrinks, so it closes.', null],
  ]));

describe('what is said after the answer', () =>
  reads(DOOR, [
    ['The answer is B. If the clip were reversed, the answer would be A.', 'B'],
    ['Answer: B\n\nOption A would be correct if the gap grew.', 'B'],
    ['Answer: B\n\nWhy not the others:\nA. It opens', 'B'],
    ['Answer: B\n\nA. It opens - no\nB. It closes - yes\nC. It stays shut - no\nD. It swings back and forth', 'B'],
    ['B. It closes\n\nExplanation:\nA. The gap would grow.\nC. It moves.', 'B'],
    ['The answer is B. The next best option is D.', 'B'],
    ['The answer is B. A common wrong answer is A.', 'B'],
    ['The answer is B. The answer is not A.', 'B'],
    ['The answer is B. This answer is based on the last frame.', 'B'],
    ['B\n\nQuestion: What colour is it?\nA. red\nB. blue\nAnswer: A', 'B'],
    ['<answer>B</answer>\n<reasoning>A is tempting.</reasoning>', 'B'],
  ]));

describe('no commitment', () =>
  reads(
    DOOR,
    [
      'Option A looks likely at first.',
      'Option A: the gap would have to grow.',
      'Let me check option A.',
      'Is the answer B?',
      "I don't think the answer is B.",
      'One might think that the answer is A.',
      'At first I thought the answer was A.',
      'If it is mirrored, the answer is A. Otherwise, the answer is B.',
      'If the gap grows, the answer is A. I need a better view.',
      'Answer: A if it is mirrored, otherwise B',
      'Option A can be eliminated.',
      'It is not (B).',
      'Anything but B.',
      'Not A, and not C.',
      'A. The gap grows. B. The gap shrinks.',
      'A is correct. B is correct.',
      'Answer: A, B',
      'Answer: AB',
      'Answer: (A) and (C)',
      'Answer: B (or C)',
      'Answer: A & D',
      'A\nC',
      'A、C',
      'A|B',
      'A B',
      'Answer: A-C',
      '\\boxed{A} or \\boxed{B}',
      '{"answer": ["A", "C"]}',
      'Answer:\nA. It opens\nC. It stays shut',
      'n/a',
      'N.A.',
      'Answer: NA',
      'Answer: None',
      'Answer: $LETTER',
      'Answer: unknown',
      'Option B is the closest.\nAnswer: None of the above',
      'Option B fits best, I guess.\nAnswer: N/A',
      'I cannot tell whether it is B.',
      'Es ist nicht (B).',
      "Ce n'est pas B.",
      'La risposta non è B.',
      'A resposta não é B.',
      'Ответ не B.',
      'Cevap B değil.',
      '答案不是B。',
      '答えはBではありません。',
      '정답은 B가 아닙니다.',
      'Option B ist falsch.',
      'B是错误的。',
      'Het antwoord is niet B.',
      'Svaret er ekki B.',
      'Jibu si B.',
      'Vitamin C is on the shelf.',
      'They switch to plan B.',
      'Point B is the closest to the door.',
      'See figure (a).',
      'It is 20 °C.',
      'The user says the answer is C.',
      'End with a line such as Answer: A, for example.',
      'To find the best option, look at B.',
      'I doubt the answer is A.',
      'No evidence suggests option A is correct.',
      'The door fails to open.',
      '(A) is doubtful.',
      'B. C. D.',
      'Option A matches the start of the clip. The rest is too dark.',
      'B: 40%, C: 60%',
      'A: I cannot see the image.',
      'Aは誤りです。',
      '<seed:think>The answer is A',
      '<|begin_of_thought|>The answer is A',
      '◁think▷Answer: A',
      '<|channel|>analysis<|message|>Answer: A',
    ].map((reply) => [reply, null]),
  ));

describe('reasoning markers', () =>
  reads(
    DOOR,
    [
      '<seed:think>Answer: A</seed:think>',
      '<|begin_of_thought|>Answer: A<|end_of_thought|><|begin_of_solution|>',
      '<|START_THINKING|>Answer: A<|END_THINKING|><|START_RESPONSE|>',
      '<|channel|>analysis<|message|>Answer: A<|end|><|start|>assistant<|channel|>final<|message|>',
      'analysisAnswer: A.assistantfinal',
      '<|channel>thought\nAnswer: A<channel|>',
      '<unused94>thought\nAnswer: A<unused95>',
    ].map((thought) => [`${thought}It closes.`, 'B']),
  ));

describe('options by their words', () => {
  reads(BALL, [
    ['The ball starts on the left. It then grows in every frame.', null],
    ['The ball starts on the left. It grows, so it rolls toward the camera.', 'C'],
    ['To decide whether it rolls left, compare the frames. They are dark.', null],
    ['Left is not the direction.', null],
    ['The answer is right there in the first frame, but I cannot tell.', null],
    ['The answer is not A but C.', 'C'],
  ]);
  reads(CUPS, [
    ['The front row holds \\boxed{3} cups, and one more stands behind them.', null],
    ['The front row holds \\boxed{3}. With the one behind, \\boxed{4}.', 'C'],
    ['There are 2 in front and 7 behind.', null],
    ['There are more than 3 cups.', null],
    ['2 + 2 = 4', 'C'],
    ['The answer is 3 or 4.', null],
    ['The answer is 4 cups.', 'C'],
    ['Option B is the best so far. The answer is 7.', null],
    ['Es sind nicht 4.', null],
    ['40', null],
    ['0.4', null],
    ['.4', null],
    ['−4', null],
    ['3/4', null],
    ['Four.', 'C'],
  ]);
  reads(choice('Which holds?', 'x > 5', 'x = 2', '1/2', '1,200'), [
    ['x < 5', null],
    ['\\boxed{\\frac{1}{2}}', 'C'],
    ['1200', 'D'],
  ]);
  reads(choice('Which point is nearest?', 'Point C', 'Point A', 'Point B', 'A and C'), [
    ['The answer is point B.', 'C'],
    ['Answer: B', 'B'],
    ['Answer: A and C', 'D'],
    ['Answer: D. A and C', 'D'],
    ['B is closest to the lens.', null],
  ]);
  reads(choice('Which curve is it?', '(b)', '(a)', 'Cannot be determined'), [
    ['Answer: (a)', 'B'],
    ['Answer: A', 'A'],
    ["I can't determine that from here.", null],
  ]);
  reads(choice('Does it move?', 'Yes, slowly', 'No, it is still'), [['Answer: B. No, nothing moves.', 'B']]);
  reads(choice('Which statement is NOT true?', 'It is red', 'It is big', 'It is wet'), [
    ['Statement A is correct.', null],
    ['Answer: B\nStatement A is correct. Statement B is false. Statement C is correct.', 'B'],
  ]);
});

test('of a reply that was cut off, only a stated answer counts', () => {
  const read = (reply: string) => readReply(reply, DOOR, true).read;
  expect(
    [
      'Option A fits the first frames. Then the',
      'It opens a little, and',
      'B. It clo',
      'The answer is B because the',
    ].map(read),
  ).toEqual([null, null, 'B', 'B']);
});

describe('yes or no', () =>
  reads(YES_NO, [
    ['Yes. Wait, no.', 'no'],
    ['Yes, at first it seems so. But the ball stays put.\nAnswer: No', 'no'],
    ['Is there a ball? Yes. Does it roll? It does not.\n\nNo', 'no'],
    ['The answer is no. If it rolled, the answer would be yes.', 'no'],
    ['Going by the frames, yes, it rolls.', 'yes'],
    ['The answer is not yes.', null],
    ['Answer: yes/no', null],
    ['Yes. Wait, I misread the frames.', null],
    ['<|begin_of_box|>No<|end_of_box|>', 'no'],
    ['No, no, it stays still.', 'no'],
    ['Answer: N/A', null],
  ]));

describe('open answers', () => {
  reads(OPEN, [
    ['The front row holds \\boxed{3}, and one more is behind.\nAnswer: 4', '4'],
    ['Answer: 3\nNo, there is one more: <|begin_of_box|>4<|end_of_box|>', '4'],
    ['Answer: \\boxed{4}', '4'],
    ['{"answer": 4}', '4'],
  ]);
  test.each([
    ['2.40', '2.4', true],
    ['4.0', '4', true],
    ['.5', '0.5', true],
    ['1,200.50 m', '1200.5 m', true],
    ['240', '24', undefined],
    ['.5', '5', undefined],
    ['−5', '5', undefined],
    ['<5', '5', undefined],
    ['007', '7', undefined],
    ['1.2.10', '1.2.1', undefined],
  ])('%s for the key %s is %s', (given, answer, correct) => {
    expect(matchAnswer(given, needleItem({ question: 'q', answer, image: 'x.png' }))?.correct).toBe(correct);
  });
});

test.each([
  ['Partially correct.', false],
  ['The reply is only partly correct.', false],
  ['Verdict: partially correct', false],
  ['Verdict: correct in part', false],
  ['Verdict: Partial', false],
  ['It is almost correct.', false],
  ['It cannot be considered correct.', false],
  ['Verdict: mostly correct', null],
  ['It may be correct.', null],
  ['The reply names the correct colour.', null],
  ['The colour is partly correct, but the count is right.\nVerdict: correct', true],
  ['It does not hedge and is correct.', true],
  ['The reply says \\boxed{correct}.\nVerdict: incorrect', false],
  ['Verdict: correct. Wait, no, it is incorrect.', false],
  ['Verdict: correct\nWait, that is a mistake: it is incorrect.', false],
])('verdict: %j reads as %s', (reply, verdict) => expect(readVerdict(reply)).toBe(verdict));

describe('properties', () => {
  const STEPS = [
    'Option %L is correct.',
    'The answer is %L.',
    'Answer: %L',
    '%L. %T',
    '- Option %L: %T',
    'So it is %L.',
    'Not %L.',
    '(%L) fits best.',
    'Wait, no.',
    'I cannot tell.',
    'If it were so, the answer would be %L',
    '\\boxed{%L}',
    '\\boxed{k = 2}',
    '<answer>%L</answer>',
    'Die Antwort ist nicht %L.',
    '"answer": "%L",',
    'The other options:',
    'It is clear: %T.',
    'A/C',
    '%L or',
    '%T?',
  ];
  const FINALS = [
    'Answer: %L',
    '**Answer: %L**',
    'Final answer: (%L)',
    'The answer is %L.',
    '\\boxed{%L}',
    'Answer: %L. %T',
    'Answer: %T',
  ];
  const step = (forms: string[]) => fc.tuple(fc.constantFrom(...forms), fc.nat(3));
  const written = ([form, index]: [string, number], order = [0, 1, 2, 3]) =>
    form.replace('%L', letter(order.indexOf(index))).replace('%T', DOOR.options[index]?.text ?? '');

  test('reasoning added before a final answer never changes it', () => {
    const reasoning = fc.array(
      fc.oneof(
        step(STEPS).map((one) => written(one)),
        fc.string(),
      ),
      { maxLength: 12 },
    );
    fc.assert(
      fc.property(reasoning, fc.constantFrom(' ', '\n', '\n\n'), step(FINALS), (steps, gap, final) => {
        expect(readReply(`${steps.join(gap)}\n${written(final)}`, DOOR).read).toBe(letter(final[1]));
      }),
      { numRuns: 3000 },
    );
  });

  test('permuting the options permutes the result', () => {
    // Whether a line such as "A. It opens" begins a list depends on its letter, so those are left out.
    const forms = [...STEPS, ...FINALS].filter((form) => !/^(?:- Option )?%L[.:]|A\/C/.test(form));
    const orders = fc.shuffledSubarray([0, 1, 2, 3], { minLength: 4 });
    fc.assert(
      fc.property(fc.array(step(forms), { minLength: 1, maxLength: 5 }), orders, (steps, order) => {
        const permuted = choice(DOOR.question, ...order.map((index) => DOOR.options[index]?.text ?? ''));
        const text = (question: Question, label: string | null) =>
          question.options.find((option) => option.label === label)?.text;
        const before = readReply(steps.map((one) => written(one)).join('\n'), DOOR).read;
        const after = readReply(steps.map((one) => written(one, order)).join('\n'), permuted).read;
        expect(text(permuted, after)).toBe(text(DOOR, before));
      }),
      { numRuns: 3000 },
    );
  });
});
