// Datasets of several videos, and an experiment run to its end through the core.
import { join } from 'node:path';
import type { Call } from '../../src/shared/api';
import type { Experiment } from '../../src/shared/experiments/api';
import { jsonLines, write } from './files';
import { numberedVideo } from './videos';

/** Choice questions that hold their numbers, whose keys are A. `sizes` says how many each video has. */
export function videoQuiz(folder: string, name: string, sizes: number[], { files = true, from = 0 } = {}): string {
  if (files)
    for (const video of sizes.keys()) numberedVideo(join(folder, `v${video}.mp4`), { frames: 40, from: 100 * video });
  const rows = sizes
    .flatMap((size, video) => Array(size).fill(`v${video}.mp4`))
    .map((media, n) => ({
      id: `q${n}`,
      media,
      question: `Question ${from + n}?`,
      options: ['left', 'right'],
      answer: 'A',
    }));
  return write(join(folder, `${name}.jsonl`), jsonLines(rows));
}

export const grid = (datasets: string[], models: string[], more: Partial<Experiment> = {}): Experiment => ({
  datasets: datasets.map((dataset) => ({ dataset })),
  models: models.map((model) => ({ model })),
  ...more,
});

export async function ended(call: Call, started: Promise<{ name: string }>) {
  const { name } = await started;
  return { ...(await call('experiments.wait', { name })), ...(await call('experiments.results', { name })) };
}
