import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { averagePrecision } from '../../src/main/eval/scorers/overlap';
import type { SampleScore } from '../../src/shared/outcomes';
import { readBox, readNumber, readSpans } from '../../src/shared/reading/targets';
import { figureOf, figuresOf, headlineOf, meanOfTasks } from '../../src/shared/stats/metrics';
import { boxOverlap, parseSpans, type Span, spanOverlap, spansText, targetKey } from '../../src/shared/targets';

test.each([
  ['3', 3],
  ['There are three cups.', 3],
  ['It happens twice.', 2],
  ['No one does it: 0.', 0],
  ['1,250 people', 1250],
  ['-2.5', -2.5],
  ['I see 2 at first and 1 later, so 3.', 3],
  ['2 + 2 = 4', 4],
  ['<think>5?</think>Frames 1 and 7 show it.\nAnswer: 2', 2],
  ['The answer is 4. I counted in 8 frames.', 4],
  ['\\boxed{12}', 12],
  ['2 or 3', undefined],
  ['About 2-3 times.', undefined],
  ['I cannot tell.', undefined],
])('%j is the number %s', (reply, number) => expect(readNumber(reply)).toBe(number));

test.each([
  ['[[2, 5], [8.5, 10, 0.3]]', '2-5, 8.5-10'],
  ['The event happens in 12.5 - 20 seconds.', '12.5-20'],
  ['From 00:12 to 01:05.', '12-65'],
  ['between 3 and 5 s', '3-5'],
  ['It starts at 3 seconds and ends at 9 seconds.', '3-9'],
  ['{"start": 4.0, "end": 7.5}', '4-7.5'],
  ['1 to 2 minutes', '60-120'],
  ['20 - 10', '10-20'],
  ['4.5, 9', '4.5-9'],
  ['The video runs from 0 to 150 seconds.\nAnswer: 30s-42s', '30-42'],
  [
    'In the opening, from 0 to 10 seconds, a man only walks along the street.\nHe opens the door from 30 to 42 seconds.',
    '30-42',
  ],
  ['At about 12 seconds.', ''],
])('%j is the spans %j', (reply, spans) => expect(spansText(readSpans(reply).map(({ span }) => span))).toBe(spans));

test.each([
  ['It is at [10, 20, 110, 220].', [10, 20, 110, 220]],
  ['(10,20),(110,220)', [10, 20, 110, 220]],
  ['```json\n[{"bbox_2d": [1, 2, 3, 4], "label": "cup"}]\n```', [1, 2, 3, 4]],
  ['[1, 2, 3, 4] or [5, 6, 7, 8]', undefined],
  ['[9, 9, 1, 1]', undefined],
])('%j is the box %j', (reply, box) => expect(readBox(reply)).toEqual(box));

test.each([
  ['spans', '[2, 5]', '2-5'],
  ['spans', '[[2.0, 5.5], [8, 10]]', '2-5.5, 8-10'],
  ['spans', '0:02–0:05; 8 to 10', '2-5, 8-10'],
  ['spans', '[2. 5.]', '2-5'],
  ['spans', '5-2', null],
  ['spans', '[1, 2, 3, 4]', null],
  ['spans', '', null],
  ['number', '03.50', '3.5'],
  ['number', '1,5', null],
  ['box', '(1, 2, 3, 4)', '1, 2, 3, 4'],
] as const)('the %s key %j is stored as %j', (kind, text, key) => expect(targetKey(kind, text)).toBe(key));

const span = fc
  .tuple(fc.nat(999), fc.integer({ min: 1, max: 999 }))
  .map(([start, length]): Span => [start / 10, (start + length) / 10]);
const spans = fc.array(span, { minLength: 1, maxLength: 8 });

test('spans survive being written, as a key and as a reply', () => {
  fc.assert(
    fc.property(spans, (given) => {
      expect(parseSpans(spansText(given))).toEqual(given);
      for (const reply of [spansText(given), JSON.stringify(given)])
        expect(readSpans(reply).map((read) => read.span)).toEqual(given);
    }),
  );
});

test('overlaps are symmetric, a box of full height overlaps as its span does, and the keys themselves have full precision', () => {
  fc.assert(
    fc.property(span, span, spans, (a, b, keys) => {
      expect(spanOverlap(a, b)).toBeCloseTo(spanOverlap(b, a));
      expect(boxOverlap([a[0], 0, a[1], 5], [b[0], 0, b[1], 5])).toBeCloseTo(spanOverlap(a, b));
      expect(
        averagePrecision(
          keys.map((key) => ({ span: key })),
          keys,
          0.95,
        ),
      ).toBeCloseTo(1);
    }),
  );
});

test('the readers give up on any text without throwing', () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...'0123456789.,:-[]() to\nanswer'), maxLength: 200 }), (reply) => {
      expect(readSpans(reply).every(({ span: [start, end] }) => start <= end)).toBe(true);
      expect([readNumber(reply) ?? 0, ...(readBox(reply) ?? [])].every(Number.isFinite)).toBe(true);
    }),
  );
});

const scored = (task: string, right: boolean, more: Partial<SampleScore> = {}): SampleScore => ({
  ...{ id: task, task, cluster: task, groups: [], matched: true, outcome: right ? 'correct' : 'wrong', ...more },
});

test('a nested mean weighs each level equally, and a headline waits for all of its tasks', () => {
  const [x, y] = [{ facets: { area: 'x' } }, { facets: { area: 'y' } }];
  const scores = [scored('a', true, x), scored('a', true, x), scored('b', false, x), scored('c', true, y)];
  expect(figureOf({ name: '', over: ['area', 'task'] }, scores).value).toBeCloseTo(75);
  expect(figuresOf([{ name: '', by: 'area' }], scores).map(({ name, value }) => [name, Math.round(value)])).toEqual([
    ['x', 67],
    ['y', 100],
  ]);
  expect(
    [
      ['a', 'b'],
      ['a', 'd'],
    ].map((tasks) => headlineOf([meanOfTasks(tasks)], scores).value),
  ).toEqual([50, 75]);
});

test('precision, recall and all-right count what they say', () => {
  const said = (due: boolean, given: boolean) =>
    scored('t', due === given, { yesNo: { due, given, isTestPoint: false } });
  const alerts = [said(true, true), said(true, false), said(true, false), said(true, false), said(false, true)];
  expect((['precision', 'recall'] as const).map((kind) => figureOf({ name: '', kind }, alerts).value)).toEqual([
    50, 25,
  ]);
  const member = (set: string, clip: string, right: boolean) =>
    scored('t', right, { conflict: { set, clip, match: '', key: clip, keyPlace: clip, answer: null } });
  const sets = [
    member('1', 'a', true),
    member('1', 'b', true),
    ...['a', 'b', 'c'].map((clip) => member('2', clip, clip !== 'c')),
  ];
  expect(figureOf({ name: '', kind: 'all-right' }, sets).value).toBeCloseTo(50);
});
