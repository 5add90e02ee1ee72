// Sends a path to the feature that its content belongs to.

import { resolve } from 'node:path';
import type { Input, Outputs } from '../../../shared/api';
import { AppError } from '../../../shared/errors';
import { holdsBattles } from '../../arena/files/read';
import { importArena } from '../../arena/import';
import { isBenchmarkFile } from '../../datasets/benchmark-file';
import { previewImport } from '../../datasets/preview';
import { UnknownLayout } from '../../datasets/registry';
import { importDataset } from '../../eval/dataset-summary';
import { scoreFiles } from '../../eval/score-files';
import type { Services } from '../../eval/services';
import { readOptions } from '../../formats/read-options';
import { openSource } from '../../formats/source';
import { longVideoBenchAt, scanVideos } from '../../media/library';

const ARENA_LAYOUTS =
  "\n- Arena: a folder of videos, LongVideoBench's folder, a battle file, a history, a judge's folder or zip, or a vote table";

/** Battles come first, since their records hold a question and would pass for a question set. Bare videos come last. */
export async function importAnything(services: Services, input: Input<'import'>): Promise<Outputs['import']> {
  const isQuestions =
    input.benchmark !== undefined || (input.map ?? readOptions().map) !== undefined || isBenchmarkFile(input.path);
  if (!isQuestions && (longVideoBenchAt(resolve(input.path)) || (await holdsBattles(openSource(input.path)))))
    return importArena(services, input);
  try {
    return await (input.dryRun ? previewImport(services.store, input) : importDataset(services, input));
  } catch (error) {
    if (!(error instanceof UnknownLayout)) throw error;
    if (scanVideos(input.path).size > 0) return importArena(services, input);
    throw new AppError('input', error.message + ARENA_LAYOUTS);
  }
}

export async function scoreAnything(input: Input<'score'>): Promise<Outputs['score']> {
  const source = openSource(input.path);
  if (await holdsBattles(source))
    throw new AppError('input', `${source.path} holds battles. Rate them with "framejudge rate".`);
  return scoreFiles(input);
}
