import type { StepRequest } from '../../shared/arena/api';
import { AppError } from '../../shared/errors';
import { importArena } from '../arena/import';
import { startStep } from '../arena/work';
import type { Services } from '../eval/services';
import { writeWhole } from '../formats/write';
import { STORIES, storyPath, subtitleFile } from './stories';

export function writeSubtitles(folder: string): void {
  for (const story of STORIES) writeWhole(`${storyPath(folder, story)}.srt`, subtitleFile(story));
}

/** Takes the drawn stories through the arena's steps as a user would, and leaves the voting and the evolving to them. */
export async function fillArena(services: Services, folder: string, contestants: string[]): Promise<string> {
  const { store, engine } = services;
  const { name } = (await importArena(services, { path: folder })).arena;
  const steps: Omit<StepRequest, 'arena'>[] = [
    { step: 'simulate', models: ['baseline-examiner'] },
    { step: 'answer', models: contestants, pair: true },
    { step: 'judge', models: ['baseline-judge'] },
  ];
  for (const step of steps) {
    for (const run of (await startStep(services, { ...step, arena: name })).runs) {
      await engine.wait(run);
      const { error } = store.runs.ofAnyKind(run);
      if (error) throw new AppError('model', error);
    }
  }
  return name;
}
