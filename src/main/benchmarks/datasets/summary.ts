import type { DatasetSummary } from '../../../shared/datasets';
import { clipName, type Item } from '../../../shared/items';
import { isFile } from '../../formats/source';
import type { Dataset } from '../../store/datasets';
import type { Store } from '../../store/store';
import { benchmarkOf } from '../registry';
import { missingMedia } from './relink';

/** The items of each conflicting set that has more than one clip. */
export function setsOf(items: Item[]): Map<string, Item[]> {
  const sets = Map.groupBy(
    items.filter((item) => item.conflict),
    (item) => item.conflict?.set as string,
  );
  return new Map([...sets].filter(([, members]) => new Set(members.map((item) => clipName(item.media))).size > 1));
}

export function datasetSummary(store: Store, dataset: Dataset): DatasetSummary {
  const { list, revision } = store.datasets.items(dataset.id);
  const { id, title, mediaSource } = benchmarkOf(dataset);
  return {
    name: dataset.name,
    benchmark: id,
    benchmarkTitle: title,
    source: dataset.source,
    revision,
    items: list.length,
    tasks: [...Map.groupBy(list, (item) => item.task)].map(([task, own]) => ({ task, items: own.length })),
    groups: [...new Set(list.flatMap((item) => item.groups))].sort(),
    media: new Set(list.map((item) => item.media.name)).size,
    missing: missingMedia(store, dataset.id).length,
    gaze: [...store.datasets.media(dataset.id).values()].filter(
      ({ info }) => info.gaze || isFile(info.overlayVideo ?? ''),
    ).length,
    sets: setsOf(list).size,
    findings: store.datasets.findings(dataset.id).length,
    mediaSource,
  };
}
