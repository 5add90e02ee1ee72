// Sends a path to the feature that its content belongs to.

import { resolve } from 'node:path';
import type { Input, Outputs } from '../../../shared/api';
import { AppError } from '../../../shared/errors';
import { fileWarning } from '../../../shared/items';
import { holdsBattles } from '../../arena/files/read';
import { importArena } from '../../arena/import';
import { importReviews } from '../../curation/share/import';
import { isBenchmarkFile } from '../../datasets/benchmark-file';
import { readPath } from '../../datasets/import';
import { readReturned } from '../../datasets/packs/returned';
import { previewRead, previewUnread } from '../../datasets/preview';
import { type Recognised, UnknownLayout, UnreadSource } from '../../datasets/recognise';
import { importDataset } from '../../eval/dataset-summary';
import { scoreFiles } from '../../eval/score-files';
import type { Services } from '../../eval/services';
import { isBundle } from '../../eval/transfer/bundle-file';
import { importBundle } from '../../eval/transfer/import-bundle';
import { readOptions } from '../../formats/read-options';
import { openSource } from '../../formats/source';
import { longVideoBenchAt, scanVideos } from '../../media/library';

const ARENA_LAYOUTS =
  "\n- Arena: a folder of videos, LongVideoBench's folder, a battle file, a history, a judge's folder or zip, or a vote table";

/** A table of questions is shown before the app stores it. So are results whose columns were not understood. */
function needsLook({ dataset, results }: Recognised): boolean {
  if (dataset) return dataset.table !== undefined && !dataset.manifest;
  return results.some(({ table, findings }) => table && findings.some(({ rule }) => rule === 'mostly-ungradable'));
}

/** For a path that no question format could read: its videos if it has some, or else why not. */
async function importUnread(
  services: Services,
  input: Input<'import'>,
  error: UnknownLayout | UnreadSource,
): Promise<Outputs['import']> {
  const table = error instanceof UnreadSource ? error : undefined;
  const isUnknown = !table || table.layouts !== undefined;
  const hasVideos = isUnknown && scanVideos(input.path).size > 0;
  if (table && (input.confirm || (input.dryRun && !hasVideos)))
    return { ...previewUnread(input, table), ...(hasVideos && { has_videos: true }) };
  if (!hasVideos) throw isUnknown ? new AppError('input', error.message + ARENA_LAYOUTS) : error;
  const report = await importArena(services, input);
  const message = `Only the videos were imported. ${table?.cause.message}`;
  if (table) report.findings.push(fileWarning('unread-table', message));
  return report;
}

/** Battles come first, since their records hold a question and would pass for a question set. Bare videos come last. */
export async function importAnything(services: Services, input: Input<'import'>): Promise<Outputs['import']> {
  if (isBundle(input.path)) return importBundle(services, input);
  const returned = readReturned(services.store, input.path);
  if (returned)
    return returned.pack.kind === 'arena'
      ? importArena(services, input)
      : importReviews(services.store, returned, input);
  const isQuestions =
    input.benchmark !== undefined || (input.map ?? readOptions().map) !== undefined || isBenchmarkFile(input.path);
  if (!isQuestions && (longVideoBenchAt(resolve(input.path)) || (await holdsBattles(openSource(input.path)))))
    return importArena(services, input);
  let read: Recognised;
  try {
    read = await readPath(services.store, input);
  } catch (error) {
    if (error instanceof UnknownLayout || error instanceof UnreadSource) return importUnread(services, input, error);
    throw error;
  }
  const showsFirst = input.dryRun || (input.confirm && needsLook(read));
  return showsFirst ? previewRead(services.store, input, read) : importDataset(services, input, read);
}

export async function scoreAnything(input: Input<'score'>): Promise<Outputs['score']> {
  if (isBundle(input.path))
    throw new AppError(
      'input',
      `${input.path} is a bundle. "framejudge import" brings in its runs, with their scores.`,
    );
  const source = openSource(input.path);
  if (await holdsBattles(source))
    throw new AppError('input', `${source.path} holds battles. Rate them with "framejudge rate".`);
  return scoreFiles(input);
}
