// A dataset for the exports to other tools, and replies that are hard to read.
import { join } from 'node:path';
import type { Call } from '../../src/shared/api';
import { jsonLines, write } from './files';
import { numberedVideo } from './videos';

/** Texts that YAML, Jinja, Python, pandas or Markdown could take for something else. */
export const AWKWARD_TEXT = `{{ 7*7 }} "q" '''\t!function os.system \\n 猫 # ---`;

const OPTIONS = ['left', 'right', 'None'];
export const REPLIES = [
  'B',
  '**(B)** right',
  '<think>A, surely. Answer: A</think>\nB',
  'A dog walks in, and it goes right.',
  'Answer: A. Wait, no. The answer is B.',
  'Either A or B.',
  '',
  '<think>The answer is B',
  '\\boxed{C}',
  'b',
  '2',
  'I cannot tell.\u2028Ｂ',
];

export const TOOL_ROWS = [
  ...REPLIES.map((_, n) => ({
    id: `00${n}`,
    media: n % 2 ? 'a.mp4' : 'b.mp4',
    question: `Question ${n}? ${n ? '' : AWKWARD_TEXT}`.trim(),
    options: OPTIONS,
    answer: 'B',
    ...(n === 1 && { start: 1, end: 1.9 }),
    side: n < 3 ? 'no' : 'on: 1, "b"',
  })),
  ...[
    { question: 'Question 12? Does it turn?', answer: 'yes' },
    { question: 'Question 13? How many?', answer: 20, answer_type: 'number' },
    { question: 'Question 14? When it turns', answer: [[1, 3]], start: 1, end: 5 },
    { question: 'Question 15? What is it?', answer: 'a red cart' },
    { question: 'Question 16? Who is it?', answer: 'the cook' },
  ].map((row, n) => ({ id: `k${n}`, media: 'b.mp4', side: 'no', ...row })),
];
const ALL_REPLIES = [...REPLIES, 'Yes, no doubt.', 'About twenty-one.', '[[1.5, 3]]', 'Red cart.', 'A chef'];

export const awkwardReply = ({ text }: { text: string }): string =>
  ALL_REPLIES[Number(/Question (\d+)\?/.exec(text)?.[1])] as string;

/** A benchmark file with its own prompt, tolerance and metrics, frozen as v1. Frames of a.mp4 count from 0, and of b.mp4 from 100. */
export async function frozenToolDataset(call: Call, folder: string, more: object = {}): Promise<string> {
  numberedVideo(join(folder, 'a.mp4'), { frames: 30 });
  numberedVideo(join(folder, 'b.mp4'), { frames: 60, from: 100 });
  write(join(folder, 'rows.jsonl'), jsonLines(TOOL_ROWS));
  const path = write(join(folder, 'turns.yaml'), {
    id: 'turns',
    title: '=',
    source: { questions: 'rows.jsonl' },
    facets: { side: 'side' },
    solver: { prompt: 'From {start} s to {end} s: {question}\nBe brief.', frames: 4 },
    scorer: { kind: 'auto', tolerance: 0.1 },
    metrics: [{ name: 'balanced', over: 'side', headline: true }, { by: 'side' }, { name: 'iou', value: 'iou' }],
  });
  const dataset = (await call('datasets.import', { path, name: 'Turns: "all" #1' })).dataset.name;
  await call('release.freeze', {
    dataset,
    version: 'v1.0',
    licence: 'CC BY 4.0',
    notes: `~~~${AWKWARD_TEXT}`,
    ...more,
  });
  return dataset;
}
