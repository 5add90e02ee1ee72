// Small datasets of every benchmark, with all that a layout finds hard to hold: sets, captions, subtitles, tags.
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { hashOf } from '../../src/main/formats/hash';
import type { Call } from '../../src/shared/api';
import { jsonLines, write } from './files';
import type { Seen } from './model-server';
import { canvas } from './pictures';
import { numberedVideo } from './videos';

export interface Source {
  path: string;
  videos?: string;
}

const SIDES = ['left', 'right'] as const;
const videoPair = (folder: string, names: string[]) =>
  names.map((name, side) => numberedVideo(join(folder, name), { frames: 12, rate: '2', from: 100 * side }));

/** `7` and `7_reverse`, each with three differently worded questions in each task. */
function tempcompass(folder: string): Source {
  const record = (task: string, side: number, n: number) => {
    const [a, b] = n % 2 ? SIDES.toReversed() : SIDES;
    const truth = SIDES[side];
    const letter = truth === a ? 'A' : 'B';
    const number = truth === a ? 1 : 2;
    return {
      'multi-choice': { question: `Which way, ${n}?\nA. ${a}\nB. ${b}`, answer: `${letter}. ${truth}` },
      yes_no: { question: `Does it go ${a}, ${n}?`, answer: truth === a ? 'yes' : 'no' },
      caption_matching: {
        question: `Which fits, ${n}?\nOption 1: ${a}\nOption 2: ${b}`,
        answer: `Option ${number}: ${truth}`,
      },
      captioning: {
        question: `Describe it, ${n}.\nInformation A: {'way': '${a}'}\nInformation B: {'way': '${b}'}\nGenerated Caption:`,
        answer: `${letter}. ${truth}`,
      },
    }[task];
  };
  const ids = ['7', '7_reverse'];
  for (const task of ['multi-choice', 'yes_no', 'caption_matching', 'captioning']) {
    const videos = ids.map((id, side) => [id, { direction: [0, 1, 2].map((n) => record(task, side, n)) }]);
    write(join(folder, `questions/${task}.json`), Object.fromEntries(videos));
  }
  write(join(folder, 'meta_info.json'), { 7: { eval_dim: { direction: { type: 'object motion' } } } });
  videoPair(folder, ['videos/7.mp4', 'videos/7_reverse.mp4']);
  return { path: folder };
}

function streamgaze(folder: string): Source {
  videoPair(folder, ['videos/original_video/a.mp4', 'videos/original_video/b.mp4']);
  const entries = (question: (n: number) => object) =>
    ['a.mp4', 'b.mp4'].map((video_path) => ({ video_path, questions: [0, 1].map(question) }));
  const choice = (n: number) => ({ question: `Which, ${n}?`, time_stamp: '00:04', options: SIDES, answer: 'AB'[n] });
  const points = [2, 4].map((realtime, type) => ({ realtime, type }));
  write(join(folder, 'qa/past_scene_recall.json'), entries(choice));
  write(
    join(folder, 'qa/proactive_gaze_triggered_alert.json'),
    entries((n) => ({ question: `Alert ${n}`, test_info: points })),
  );
  return { path: folder };
}

function videoautobench(folder: string): Source {
  const videos = join(folder, '../library');
  videoPair(videos, ['a.mp4', 'b.mp4']);
  write(join(videos, 'a.srt'), '1\n00:00:00,000 --> 00:00:06,000\nMind the step.\n');
  const records = [0, 1, 2, 3].map((n) => [
    `q${n}`,
    {
      ...{ video_id: 'ab'[n % 2], persona: 'A cook', question: `Why, ${n}?` },
      ...{ 'selected answer': `Heat ${n}.`, 'rejected answer': `Cold ${n}.` },
    },
  ]);
  return { path: write(join(folder, 'bench.json'), Object.fromEntries(records)), videos };
}

async function visualneedle(folder: string): Promise<Source> {
  for (const side of SIDES) {
    const picture = canvas(40, 30, side === 'left' ? 'red' : 'blue').png();
    write(join(folder, side, 'shelf.png'), await picture.toBuffer());
  }
  copyFileSync(join(folder, 'left/shelf.png'), join(folder, 'scan.dat'));
  const rows = ['left/shelf.png', 'right/shelf.png', 'scan.dat'].flatMap((image_path) =>
    SIDES.map((answer, n) => ({ image_path, question: `Where, ${n}?`, answer, category: 'OCR', bbox: [1, 2, 9, 9] })),
  );
  return { path: write(join(folder, 'needles.jsonl'), jsonLines(rows)) };
}

function custom(folder: string): Source {
  videoPair(folder, ['../left/clip.mp4', 'clip.mp4']);
  const rows = ['../left/clip.mp4', 'clip.mp4'].flatMap((media, side) =>
    [
      ...[0, 1, 2].map((n) => ({ question: `Way ${n} of clip ${side}?`, options: SIDES, answer: 'AB'[side] })),
      { question: 'Which fits?\nOption 1: left\nOption 2: right', answer: SIDES[side] },
      { question: 'Does it go left?', answer: side ? 'no' : 'yes' },
      { question: 'Where to?', answer: SIDES[side], end: 4, tags: ['open'] },
    ].map((row) => ({ media, group: 'cart', ...row })),
  );
  return { path: write(join(folder, 'own.jsonl'), jsonLines(rows)) };
}

export const SOURCES = { tempcompass, streamgaze, videoautobench, visualneedle, custom };

/** A reply that depends on every word and picture of the request, and on nothing else. */
export function replyByContent({ model, text, pictures }: Seen): string {
  const toss = Number.parseInt(hashOf([text, pictures.map((own) => own.toString('base64'))]).slice(0, 6), 16);
  const pick = (...replies: string[]) => replies[toss % replies.length] as string;
  if (model !== 'judge')
    return /\byes\b/i.test(text) ? pick('yes', 'no') : pick(...SIDES, ...SIDES, 'A', '2', `It is ${toss}.`);
  if (text.includes('A>B')) return `[Overall Judge] ${pick('A>B', 'B>A', 'B>A', 'A=B')}`;
  return /^A\. /m.test(text) && /caption|description/i.test(text)
    ? `Answer: ${pick('A', 'B')}`
    : pick('Correct', 'Incorrect');
}

/** Every figure of a new run's score sheet, by task. */
export async function scoresOf(call: Call, dataset: string) {
  const { id: run } = await call('runs.start', { dataset, judge: 'judge', frames: 2, tools: false });
  await call('runs.wait', { run });
  const { tasks, headline } = await call('runs.report', { run });
  // Sums taken in another order differ in their last digits.
  const rounded = JSON.stringify(
    { headline, tasks: tasks.toSorted((a, b) => a.task.localeCompare(b.task)) },
    (_, value) => (typeof value === 'number' ? Number(value.toFixed(6)) : value),
  );
  return JSON.parse(rounded) as { headline: number | null; tasks: typeof tasks };
}
