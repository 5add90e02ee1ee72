// Workspaces that stand for several machines, each with a model server and a copy of the same questions.
import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { filesUnder } from '../../src/main/store/files';
import type { Call } from '../../src/shared/api';
import { reportSheet } from '../../src/shared/stats/sheet';
import { numberOf } from './datasets';
import { jsonLines, write } from './files';
import type { Seen } from './model-server';
import { numberedVideo } from './videos';
import { openWorkspace } from './workspace';

const VIDEOS = 4;
/** Where frames are not the point, as decoding takes most of a test's time. */
export const TEXT_ONLY = { mode: 'text-only' } as const;

/** Eight questions on four videos. Every fourth is open, so a judge rules on it. */
export function quizRows(): Record<string, unknown>[] {
  return Array.from({ length: 2 * VIDEOS }, (_, n) => ({
    ...{ id: `q${n}`, media: `v${n >> 1}.mp4`, question: `Question ${n}?` },
    ...(n % 4 === 3 ? { answer: 'a cart' } : { options: ['left', 'right'], answer: 'A' }),
  }));
}

export function writeQuiz(folder: string, rows = quizRows()): string {
  for (let video = 0; video < VIDEOS; video++)
    numberedVideo(join(folder, `v${video}.mp4`), { frames: 20, from: 100 * video });
  return write(join(folder, 'quiz.jsonl'), jsonLines(rows));
}

export function usualAnswer(seen: Seen): string {
  if (seen.model.startsWith('judge')) return numberOf(seen) === 3 ? 'Verdict: correct' : 'Verdict: incorrect';
  return numberOf(seen) % 4 === 3 ? 'Some sort of wagon, I would say' : numberOf(seen) % 3 ? 'A' : 'B';
}

export async function machine(rows = quizRows(), models?: Record<string, object>) {
  const opened = await openWorkspace(usualAnswer, models);
  const quiz = writeQuiz(join(opened.folder, 'data'), rows);
  await opened.bring(quiz);
  const run = (request: object = {}) =>
    opened.run({ dataset: 'quiz', model: 'm', judge: 'judge', frames: 1, ...request });
  return { ...opened, quiz, run };
}

/** All that a run's figures and results say. */
export async function resultsOf(call: Call, run: number) {
  const report = await call('runs.report', { run });
  const items = report.items.toSorted((a, b) => a.id.localeCompare(b.id));
  const details = await Promise.all(items.map(({ id }) => call('runs.result', { run, item: id })));
  return {
    sheet: { ...reportSheet(report), replies: undefined },
    items,
    calls: details.map(({ answer, verdict, score }) => [
      answer.prompt,
      answer.reply?.text,
      answer.media[0]?.frames,
      verdict?.reply?.text,
      score.why,
    ]),
  };
}

/** Each file's digest, by its name. */
export const filesOf = (folder: string) =>
  Object.fromEntries(filesUnder(folder).map((name) => [name, hash('sha1', readFileSync(join(folder, name)))]));
