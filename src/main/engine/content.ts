import { AppError } from '../../shared/errors';
import type { MediaService } from '../media/service';
import type { Run } from '../store/runs';
import type { Store } from '../store/store';

/**
 * Gives the fingerprint of each file that a run uses, and notes it as that medium's content. An evaluation asks again about a
 * file that has changed. A battle's answers and verdicts must all be about one video, so there the change fails the task.
 */
export function contentWatch(
  { datasets, db }: Store,
  media: MediaService,
  run: Run,
): (path: string) => Promise<string> {
  const byPath = Map.groupBy(datasets.media(run.datasetId).values(), (file) => file.path);
  return async (path) => {
    const fingerprint = await media.fingerprints.of(path);
    for (const file of byPath.get(path) ?? []) {
      if (file.fingerprint === fingerprint && file.size !== null) continue;
      if (run.kind === 'arena' && (file.fingerprint ?? fingerprint) !== fingerprint) {
        throw new AppError(
          'media',
          `${path} has changed since this arena first used it. Put the earlier video back, or import this one again to add it as a new video.`,
        );
      }
      await db.writable();
      datasets.setContent(file, fingerprint);
      Object.assign(file, datasets.mediaById(file.id));
    }
    return fingerprint;
  };
}
