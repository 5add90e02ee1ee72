// A model that falls into repetition must not freeze the app. On 200 KB a linear reader takes a fraction of a second, and a
// quadratic one a minute or more, so the limit here tells the two apart on any machine.
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { streamGaze } from '../../src/main/benchmarks/streamgaze/index';
import { readOfficially } from '../../src/main/benchmarks/tempcompass/official';
import { videoAutoBench } from '../../src/main/benchmarks/videoautobench/index';
import { needleItem } from '../../src/main/benchmarks/visualneedle/row';
import { readJsonReply } from '../../src/main/engine/json-reply';
import { scorerFor } from '../../src/main/eval/grade';
import { unread } from '../../src/main/eval/scorers/scorer';
import { spokenIn } from '../../src/main/eval/solvers/tool-loop/tool-calls';
import { canFormat } from '../../src/shared/arena/markdown';
import { nameMasker } from '../../src/shared/arena/mask';
import { TIMESTAMP } from '../../src/shared/arena/timestamps';
import { CRITERIA } from '../../src/shared/arena/types';
import { type Item, splitOptions } from '../../src/shared/items';
import { cutToCaption } from '../../src/shared/reading/caption';
import { readReply } from '../../src/shared/reading/robust';
import { readSections, readWinner } from '../../src/shared/reading/sections';
import { matchAnswer } from '../../src/shared/reading/short-answer';
import { readBox, readNumber, readSpans } from '../../src/shared/reading/targets';
import { readPicks, readVerdict } from '../../src/shared/reading/verdict';
import { meaning } from '../../src/shared/reading/words';

const LENGTH = 200_000;
const MOST_CPU_SECONDS = 6;

const question = 'Which way?\nA. left\nB. right\nC. 4 times';
const open = needleItem({ question, answer: 'left', image: 'x.png' });
const choice: Item = { ...open, kind: 'choice', key: 'A', ...splitOptions(question) };

const READERS: Record<string, (reply: string) => unknown> = {
  choice: (reply) => readReply(reply, choice),
  yesNo: (reply) => readReply(reply, { ...open, kind: 'yes-no' }),
  open: (reply) => readReply(reply, open),
  shortAnswer: (reply) => matchAnswer(reply, open, { letters: true }),
  meaning,
  verdict: readVerdict,
  picks: (reply) => readPicks(reply, choice),
  caption: cutToCaption,
  sections: (reply) => readSections(reply, CRITERIA),
  winner: readWinner,
  videoAutoBench: (reply) => videoAutoBench.scorer.judge.score(open, unread(''), reply),
  tempCompass: (reply) => readOfficially({ ...choice, task: 'caption_matching' }, reply),
  streamGaze: (reply) => scorerFor(streamGaze, 'official').score(choice, reply, { reader: 'official' }),
  number: readNumber,
  spans: readSpans,
  box: readBox,
  toolCalls: (reply) => spokenIn({ text: reply }),
  json: (reply) => readJsonReply(reply, z.object({ a: z.string() })),
  mask: nameMasker(['my-model']),
  markdown: canFormat,
  timestamps: (reply) => reply.match(TIMESTAMP),
};

function slowReaders(head: string, unit: string, tail: string): string[] {
  const reply = head + unit.repeat(LENGTH / unit.length) + tail;
  return Object.entries(READERS).flatMap(([name, read]) => {
    const before = process.cpuUsage();
    read(reply);
    return process.cpuUsage(before).user > MOST_CPU_SECONDS * 1e6 ? name : [];
  });
}

test.each([
  ...'.)"#*`\n 0A',
  '\u0301\u0323',
  '```\n',
  '<tool_call><function=',
  '<parameter=a>',
  '{"a":',
  'Answer: ',
  'A or ',
  'very ',
])('every reader is linear on a run of %j', (unit) => {
  expect(slowReaders('Verdict: correct. <tool_call> Model A is ', unit, ' x')).toEqual([]);
});

test('an answer that would stall the Markdown parser is shown as plain text', () => {
  expect([']', '> ', '- ', '1. ', '~a'].map((unit) => canFormat(`Hm.\n\n${unit.repeat(3000)}`))).toEqual(
    Array(5).fill(false),
  );
  expect(canFormat(`## Steps\n\n${'1. **Rinse** the [rice]\n   - twice\n'.repeat(100)}\n${'-'.repeat(80)}`)).toBe(true);
});

const PIECES = [
  ...`.,:;!?()[]{}<>"'#*_\`$\\-=/|~ \n\t019Aab是`,
  ...[
    'Answer',
    'answer is ',
    'option ',
    'yes',
    'no ',
    'not ',
    'if ',
    'so ',
    'Wait, ',
    'correct ',
    'best ',
    'caption',
    'truly ',
  ],
  ...[
    '\\boxed{',
    '\\text{',
    '<think>',
    '</think>',
    '<answer>',
    '<tool_call>',
    '<function=',
    '"answer":',
    '[Accuracy]',
    'GPT-4',
    'I am ',
    'left ',
  ],
];

test('every reader is linear on random repeated patterns', () => {
  const text = (minLength: number) =>
    fc.array(fc.constantFrom(...PIECES), { minLength, maxLength: 3 }).map((pieces) => pieces.join(''));
  fc.assert(
    fc.property(text(0), text(1), text(0), (head, unit, tail) => {
      expect(slowReaders(head, unit, tail)).toEqual([]);
    }),
    { numRuns: 15, endOnFailure: true },
  );
});
