// The text that a run would send for its first item.
import { AppError } from '../../shared/errors';
import type { PromptPreview } from '../../shared/runs';
import { transcriptOf } from '../models/model';
import { requestMaker } from './jobs';
import type { ResolvedRun } from './resolve';
import type { Services } from './services';

/** Null where no item is selected. */
export async function previewPrompt(
  services: Services,
  { dataset, items: [item], settings }: ResolvedRun,
): Promise<PromptPreview | null> {
  if (!item) return null;
  // A preview fetches nothing from the web.
  const { request } = requestMaker(services, dataset, { ...settings, allowed: undefined });
  try {
    return { item: item.id, text: transcriptOf(await request(item, [])), problem: null };
  } catch (error) {
    if (!(error instanceof AppError && error.kind === 'media')) throw error;
    return { item: item.id, text: null, problem: error.message };
  }
}
