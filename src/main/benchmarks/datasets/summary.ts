import type { DatasetSummary } from '../../../shared/datasets';
import { clipName, type Item } from '../../../shared/items';
import { isFile } from '../../formats/source';
import type { Dataset } from '../../store/datasets';
import type { Store } from '../../store/store';
import { derived } from '../derived';
import { benchmarkOf } from '../registry';

/** The items of each conflicting set that has more than one clip. */
export function setsOf(items: Item[]): Map<string, Item[]> {
  const sets = Map.groupBy(
    items.filter((item) => item.conflict),
    (item) => item.conflict?.set as string,
  );
  return new Map([...sets].filter(([, members]) => new Set(members.map((item) => clipName(item.media))).size > 1));
}

function contentsOf(list: Item[]) {
  return {
    items: list.length,
    tasks: [...Map.groupBy(list, (item) => item.task)].map(([task, own]) => ({ task, items: own.length })),
    groups: [...new Set(list.flatMap((item) => item.groups))].sort(),
    sets: setsOf(list).size,
    mediaNames: [...new Set(list.map((item) => item.media.name))],
  };
}

export function datasetSummary(store: Store, dataset: Dataset): DatasetSummary {
  const { revision } = store.datasets.byId(dataset.id);
  const { mediaNames, ...contents } = derived(store, `dataset-${dataset.id}`, revision, () =>
    contentsOf(store.datasets.items(dataset.id).list),
  );
  const files = store.datasets.media(dataset.id);
  const { id, title, mediaSource } = benchmarkOf(dataset);
  return {
    name: dataset.name,
    benchmark: id,
    benchmarkTitle: title,
    source: dataset.source,
    revision,
    ...contents,
    media: mediaNames.length,
    missing: mediaNames.flatMap((name) => files.get(name) ?? []).filter((file) => !isFile(file.path)).length,
    gaze: [...files.values()].filter(({ info }) => info.gaze || isFile(info.overlayVideo ?? '')).length,
    findings: store.datasets.findings(dataset.id).length,
    mediaSource,
  };
}
