// Finds the results that are about other content than their item's file, or its gaze, now has.
import PQueue from 'p-queue';
import { furtherMedia, type Item, type ItemMedia } from '../../shared/items';
import { count, some } from '../../shared/text';
import { revisionOf } from '../media/corrections';
import type { Run } from '../store/runs';
import type { SampleResult } from './gradebook';
import { ItemMediaPlan } from './item-media';
import { lostInputText, withLostInput } from './lost-input';
import type { Services } from './services';

const FILES_AT_ONCE = 8;

/** An item, and the name of one of its media that has changed. */
export interface Changed {
  item: Item;
  name: string;
}

/** What a call was sent of one medium. */
interface Sent {
  item: Item;
  medium: ItemMedia;
  fingerprint?: string | null;
  gazeKey?: string;
  framesRevision?: string;
}

function sentIn({ store }: Services, run: Run, rows: SampleResult[]): Sent[] {
  return rows.flatMap(({ item, call }): Sent[] => {
    if (!call) return [];
    const further = furtherMedia(item);
    const { fingerprint, gazeKey, framesRevision } = call;
    const records = further.length ? (store.calls.byId(call.id)?.media ?? []) : [];
    const others = further.map((medium, index): Sent => {
      const record = records.length > further.length ? records[index + 1] : undefined;
      return {
        ...{ item, medium, gazeKey: record?.overlay?.key },
        // A model that reads files itself leaves no record, so there it is the content that any run last used.
        fingerprint: record?.fingerprint ?? store.datasets.mediaNamed(run.datasetId, medium.name)?.fingerprint,
        framesRevision: record?.frames.length ? (record.revision ?? '') : undefined,
      };
    });
    return [{ item, medium: item.media, fingerprint, gazeKey, framesRevision }, ...others];
  });
}

/** Checks once for all that were sent the same of one file. An item is named once. */
async function failing(all: Sent[], differs: (sent: Sent) => Promise<boolean>): Promise<Changed[]> {
  const alike = Map.groupBy(all, (sent) =>
    [sent.medium.name, sent.fingerprint, sent.gazeKey, sent.framesRevision].join('\0'),
  );
  const checks = [...alike.values()].map((group) => async () => ((await differs(group[0] as Sent)) ? group : []));
  const found = (await new PQueue({ concurrency: FILES_AT_ONCE }).addAll(checks)).flat();
  return [...new Map(found.map(({ item, medium }) => [item, { item, name: medium.name }])).values()];
}

const planOf = ({ store, gradebook }: Services, run: Run) =>
  new ItemMediaPlan(gradebook.benchmark(run), store.datasets.media(run.datasetId), run.settings);

/** Of `rows`, or else of the whole run. A file that is missing has not changed. */
export async function changedMedia(services: Services, run: Run, rows?: SampleResult[]): Promise<Changed[]> {
  if (run.imported) return [];
  const { media, gradebook } = services;
  const plan = planOf(services, run);
  return failing(
    sentIn(services, run, rows ?? gradebook.of(run).rows),
    async ({ item, medium, fingerprint, gazeKey }) => {
      const shown = fingerprint && plan.toModel(item, medium);
      const now = shown && (await media.fingerprints.ifPresent(shown.path));
      if (!now) return false;
      if (now !== fingerprint || !gazeKey || !shown.overlay) return now !== fingerprint;
      const gazeNow = media.video(shown.path).then((video) => shown.overlay && media.overlayKey(video, shown.overlay));
      return (await gazeNow.catch(() => gazeKey)) !== gazeKey;
    },
  );
}

/** The items whose frames were sent with other corrections than their video now gets. This probes each video. */
export async function withOtherFrames(services: Services, run: Run): Promise<Item[]> {
  const plan = planOf(services, run);
  const framed = sentIn(services, run, services.gradebook.of(run).rows).filter(
    ({ framesRevision }) => framesRevision !== undefined,
  );
  const changed = await failing(framed, async ({ item, medium, framesRevision }) => {
    const video = await services.media.video(plan.toModel(item, medium)?.path ?? '').catch(() => undefined);
    return video !== undefined && framesRevision !== (revisionOf(video.probe) ?? '');
  });
  return changed.map(({ item }) => item);
}

export function changedText(changed: Changed[]): string {
  const names = [...new Set(changed.map(({ name }) => name))];
  return `${some(names, 3)} ${names.length === 1 ? 'has' : 'have'} changed since ${count(changed.length, 'reply was', 'replies were')} given.`;
}

export async function changeWarnings(services: Services, run: Run): Promise<string[]> {
  const changed = await changedMedia(services, run);
  const lost = withLostInput(services, run);
  return [
    ...(changed.length
      ? [`${changedText(changed)} The scores are about the earlier content; resume the run to ask again.`]
      : []),
    ...(lost.length ? [`${lostInputText(lost)} The scores may be wrong; resume the run to ask again.`] : []),
  ];
}
