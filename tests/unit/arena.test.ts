import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { diskFile } from '../../src/main/formats/source';
import { readSubtitles } from '../../src/main/formats/subtitles';
import { interleave } from '../../src/main/media/interleave';
import { nameMasker } from '../../src/shared/arena/mask';
import { secondsIn, TIMESTAMP } from '../../src/shared/arena/timestamps';
import { type BareVote, verdictsOf } from '../../src/shared/arena/verdicts';
import { readSections, readWinner } from '../../src/shared/reading/sections';
import { scratch, write } from '../support/files';

test.each([
  ['A', 'a'],
  ['Model A is Better', 'a'],
  ['**Model B**\n```', 'b'],
  ['model b', 'b'],
  ['Model B is clearly better than Model A.', 'b'],
  ['Winner: Model A. Both mention the dog.', 'a'],
  ['Both are good, but Model B is slightly better.', 'b'],
  ['A close call. Answer B wins.', 'b'],
  ['It is not a tie: A is better.', 'a'],
  ['My final verdict: [[B>A]]', 'b'],
  ['[[A=B]]', 'tie'],
  ['Tie (both good)', 'tie'],
  ['TIE (Both are bad)', 'bad'],
  ['Tie. Model A is better on accuracy only.', 'tie'],
  ['Model A is better on accuracy and Model B is better on detail.', null],
  ['Model A is not better.', null],
  ['A, B, Tie (both good), Tie (both bad).', null],
  ['[[A>B]] or [[B>A]]', null],
  ['A tough one.', null],
  ['', null],
])('the verdict %j reads as %s', (text, winner) => {
  expect(readWinner(text)).toBe(winner);
});

test('sections are read from fenced blocks, bold brackets or plain headings', () => {
  const names = ['Accuracy', 'Overall Judge'];
  for (const reply of [
    '```[Accuracy]\nFine.\n```\n\n```[Overall Judge]\nB\n```',
    '**[accuracy]**: Fine.\n**[Overall Judge]** B',
    '## Accuracy\nFine.\n\n**Overall Judge:** B',
  ]) {
    expect(readSections(reply, names)).toEqual({ Accuracy: 'Fine.', 'Overall Judge': 'B' });
  }
  const body = fc.string({ unit: fc.constantFrom('a', ' ', '\n', '*', ':', '-', '1') }).map((text) => `x${text}x`);
  fc.assert(
    fc.property(body, body, (first, second) => {
      expect(
        Object.values(readSections(`\`\`\`[Accuracy]\n${first}\n\`\`\`\n[Overall Judge]\n${second}`, names)),
      ).toEqual([first, second]);
    }),
  );
});

test.each([
  ['As Zephyr 7B, I see a dog.', 'As [model], I see a dog.'],
  ['I am **zephyr-7b**.', 'I am **[model]**.'],
  ["I'm Claude 3.5 Sonnet, and I was created by Anthropic.", "I'm [model], and I was created by [model]."],
  ['I am a language model trained by Alibaba Cloud.', 'I am a language model trained by [model].'],
  ['GPT-4o here; o3 would agree.', '[model] here; [model] would agree.'],
  ["As Google's Gemini, I see a dog. Google Gemini 1.5 Pro agrees.", 'As [model], I see a dog. [model] agrees.'],
  ['This is Claude, an AI assistant. This is Gemini 2.0.', 'This is [model], an AI assistant. This is [model].'],
  [
    'Llama, by Meta, and Claude 3 Opus differ. As Claude, I say so.',
    '[model], and [model] differ. As [model], I say so.',
  ],
  ['"Hello," he says. I am Gemini.', '"Hello," he says. I am [model].'],
  ...[
    'This is Claude, the chef.',
    'This is a llama, dressed as Gemini, with Claude, the assistant chef.',
    'He says "Hello, I am Claude" and she says “My name is Aria”.',
  ].map((answer) => [answer, answer]),
  ['Claude Monet paints a llama, 3 m away, made by Hand.', 'Claude Monet paints a llama, 3 m away, made by Hand.'],
])('%j is masked as %j', (answer, masked) => {
  expect(nameMasker(['lab/Zephyr-7B', 'o3', 'm', '(.*)'])(answer)).toBe(masked);
});

test('timestamps are found, and ratios, decades and times of day are not', () => {
  const found = 'At 0:05, 1:02:03.5, 12.5 s, 8s and 40 seconds; in 16:9, the 1990s, her 20s, at 10:30 am'.match(
    TIMESTAMP,
  );
  expect(found?.map(secondsIn)).toEqual([5, 3723.5, 12.5, 8, 40]);
});

test("a judge's two orders are one verdict, and a person's latest vote stands", () => {
  const vote = (winner: BareVote['winner'], more: Partial<BareVote>): BareVote => ({
    judge: 'j',
    kind: 'model',
    winner,
    swapped: false,
    blind: true,
    undone: false,
    time: 1,
    ...more,
  });
  const orders = (first: BareVote['winner'], second: BareVote['winner']) =>
    verdictsOf([vote(first, {}), vote(second, { swapped: true })]).map(({ winner, inconsistent }) => [
      winner,
      inconsistent,
    ]);
  expect(
    [orders('a', 'a'), orders('a', 'b'), orders('b', 'tie'), orders('bad', 'tie'), orders('a', null)].flat(),
  ).toEqual([
    ['a', false],
    ['tie', true],
    ['tie', true],
    ['tie', false],
    [null, false],
  ]);
  const person = { kind: 'person' as const };
  expect(
    verdictsOf([
      vote('b', { ...person, time: 2, swapped: true }),
      vote('a', person),
      vote('tie', { ...person, time: 3, undone: true }),
    ]),
  ).toMatchObject([{ winner: 'b' }]);
});

test.each([
  ['a.srt', '1\r\n00:00:11,000 --> 00:00:12,500\r\n<i>Fish</i> &amp;\r\nchips\r\n\r\n'],
  ['a.vtt', 'WEBVTT\n\nNOTE none\n\nid\n00:11.000 --> 00:12.500 align:start\n<v Cook>Fish & chips'],
  ['a.json', '[{"timestamp": [11, 12.5], "text": "Fish & chips"}]'],
  ['b.json', '[{"start": "00:00:11.000", "end": "00:00:12.500", "line": "Fish & chips"}]'],
])('subtitles from %s', (name, content) => {
  expect(readSubtitles(diskFile(write(join(scratch(), name), content)), 10)).toEqual([
    { start: 1, end: 2.5, text: 'Fish & chips' },
  ]);
});

test('a line goes at its midpoint, and only if a frame falls in its span, widened to a second', () => {
  const frames = [0, 4, 8].map((time) => ({ time, picture: time }));
  const cues = [
    { start: 1, end: 3, text: 'unseen' },
    { start: 3.5, end: 3.6, text: 'brief' },
    { start: 3, end: 7, text: 'long' },
    { start: 7.5, end: null, text: 'to the end' },
  ];
  expect(interleave(frames, cues, 10)).toEqual([0, 'brief', 4, 'long', 8, 'to the end']);
});
