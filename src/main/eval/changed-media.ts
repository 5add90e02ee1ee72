// Finds the results that are about other content than their item's file, or its gaze, now has.
import PQueue from 'p-queue';
import type { Item } from '../../shared/items';
import { count, some } from '../../shared/text';
import { revisionOf } from '../media/corrections';
import type { Run } from '../store/runs';
import type { SampleResult } from './gradebook';
import { ItemMediaPlan } from './item-media';
import type { Services } from './services';

const FILES_AT_ONCE = 8;

/** Of `rows`, or else of the whole run. A file that is missing has not changed. */
export async function changedMedia(
  { store, gradebook, media }: Services,
  run: Run,
  rows?: SampleResult[],
): Promise<Item[]> {
  if (run.imported) return [];
  const plan = new ItemMediaPlan(gradebook.benchmark(run), store.datasets.media(run.datasetId), run.settings);
  const hasChanged = async ({ item, call }: SampleResult): Promise<boolean> => {
    const shown = call?.fingerprint && plan.toModel(item);
    const now = shown && (await media.fingerprints.ifPresent(shown.path));
    if (!now) return false;
    if (now !== call.fingerprint || !call.gazeKey || !shown.overlay) return now !== call.fingerprint;
    const gazeKey = media.video(shown.path).then((video) => shown.overlay && media.overlayKey(video, shown.overlay));
    return (await gazeKey.catch(() => call.gazeKey)) !== call.gazeKey;
  };
  const byFile = Map.groupBy(rows ?? gradebook.of(run).rows, ({ item, call }) =>
    [item.media.name, call?.fingerprint, call?.gazeKey].join('\0'),
  );
  const checks = [...byFile.values()].map(
    (results) => async () => ((await hasChanged(results[0] as SampleResult)) ? results : []),
  );
  return (await new PQueue({ concurrency: FILES_AT_ONCE }).addAll(checks)).flat().map(({ item }) => item);
}

/** The items whose frames were sent with other corrections than their video now gets. This probes each video. */
export async function withOtherFrames({ store, gradebook, media }: Services, run: Run): Promise<Item[]> {
  const plan = new ItemMediaPlan(gradebook.benchmark(run), store.datasets.media(run.datasetId), run.settings);
  const rows = gradebook.of(run).rows.filter(({ call }) => call?.framesRevision !== undefined);
  const checks = [...Map.groupBy(rows, ({ item }) => plan.toModel(item)?.path ?? '')].map(
    ([path, results]) =>
      async () => {
        const video = await media.video(path).catch(() => undefined);
        return video ? results.filter(({ call }) => call?.framesRevision !== (revisionOf(video.probe) ?? '')) : [];
      },
  );
  return (await new PQueue({ concurrency: FILES_AT_ONCE }).addAll(checks)).flat().map(({ item }) => item);
}

export function changedText(items: Item[]): string {
  const names = [...new Set(items.map((item) => item.media.name))];
  return `${some(names, 3)} ${names.length === 1 ? 'has' : 'have'} changed since ${count(items.length, 'reply was', 'replies were')} given.`;
}

export async function changeWarnings(services: Services, run: Run): Promise<string[]> {
  const items = await changedMedia(services, run);
  return items.length
    ? [`${changedText(items)} The scores are about the earlier content; resume the run to ask again.`]
    : [];
}
