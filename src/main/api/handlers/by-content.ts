// Sends a path to the feature that its content belongs to.
import { resolve } from 'node:path';
import type { Input, Outputs } from '../../../shared/api';
import { AppError } from '../../../shared/errors';
import { holdsBattles } from '../../arena/files/read';
import { importArena } from '../../arena/import';
import { recognise, UnknownLayout } from '../../benchmarks/registry';
import { importPath } from '../../datasets/import';
import { scoreFiles } from '../../eval/score-files';
import type { Services } from '../../eval/services';
import { openSource } from '../../formats/source';
import { longVideoBenchAt, scanVideos } from '../../media/library';

const ARENA_LAYOUTS =
  "\n- Arena: a folder of videos, LongVideoBench's folder, a battle file, a history, a judge's folder or zip, or a vote table";

/** Battles come first, since their records hold a question and would pass for a question set. Bare videos come last. */
export async function importAnything(services: Services, input: Input<'import'>): Promise<Outputs['import']> {
  if (longVideoBenchAt(resolve(input.path)) || (await holdsBattles(openSource(input.path))))
    return importArena(services, input);
  try {
    if (!input.dryRun) return await importPath(services, input);
    const { benchmark, path } = await recognise(input.path, 'both', input.benchmark);
    throw new AppError(
      'input',
      `--dry-run previews an import into an arena, and ${path} holds ${benchmark.title} questions or results. Nothing was stored. "framejudge validate" checks questions.`,
    );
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
