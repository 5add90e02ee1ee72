import { AppError } from '../../shared/errors';
import type { ModelIdentity } from '../../shared/runs';
import { hashOf } from '../formats/hash';
import { onRecord } from '../models/secrets';
import type { CallStore } from '../store/calls';
import type { Run } from '../store/runs';

/**
 * Refuses to go on with a model whose settings have changed, unless the run never got a reply, say from a wrong address.
 * Returns whether it takes changed settings.
 */
export function takesChangedModel(calls: CallStore, run: Run, now: ModelIdentity, otherwise: string): boolean {
  if (hashOf(onRecord(now)) === hashOf(onRecord(run.settings.model))) return false;
  if (!calls.hasReplies(run.id)) return true;
  throw new AppError(
    'config',
    `The settings of "${run.model}" have changed since this run began, and one run never mixes two. Change them back on the Models screen, or ${otherwise}.`,
  );
}
