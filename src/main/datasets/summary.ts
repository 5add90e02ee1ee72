import type { DatasetSummary } from '../../shared/datasets';
import type { Item } from '../../shared/items';
import { benchmarkOf } from '../benchmarks/registry';
import { isFile } from '../formats/source';
import type { Dataset } from '../store/datasets';
import type { Store } from '../store/store';
import { derived } from '../workspace/derived';
import { setsOf } from './sets';

function contentsOf(list: Item[]) {
  return {
    items: list.length,
    tasks: [...Map.groupBy(list, (item) => item.task)].map(([task, items]) => ({ task, items: items.length })),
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
  const manifest = store.manifests.of(dataset.id);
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
    release: manifest && { ...manifest, prompts: Object.keys(manifest.prompts) },
  };
}
