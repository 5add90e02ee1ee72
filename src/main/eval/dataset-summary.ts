import type { Input } from '../../shared/api';
import type { DatasetSummary, ImportReport } from '../../shared/datasets';
import { importPath } from '../datasets/import';
import type { Recognised } from '../datasets/recognise';
import { isFile } from '../formats/source';
import type { Dataset } from '../store/datasets';
import type { Store } from '../store/store';
import { benchmarkOf } from './benchmark';
import { datasetContents } from './dataset-contents';
import { traitsOf } from './options';
import { totalsBy } from './run-totals';
import type { Services } from './services';

export function datasetSummary(store: Store, dataset: Dataset): DatasetSummary {
  const { revision } = store.datasets.byId(dataset.id);
  const { mediaNames, ...contents } = datasetContents(store, dataset.id, revision);
  const files = store.datasets.media(dataset.id);
  const benchmark = benchmarkOf(dataset);
  const { id, title, mediaSource } = benchmark;
  const manifest = store.manifests.of(dataset.id);
  return {
    name: dataset.name,
    benchmark: id,
    benchmarkTitle: title,
    traits: traitsOf(benchmark),
    source: dataset.source,
    revision,
    ...contents,
    media: mediaNames.length,
    missing: mediaNames.flatMap((name) => files.get(name) ?? []).filter((file) => !isFile(file.path)).length,
    gaze: [...files.values()].filter(({ info }) => info.gaze || isFile(info.overlayVideo ?? '')).length,
    findings: store.datasets.findings(dataset.id).length,
    mediaSource,
    downloadable: store.downloads.of(dataset.id) !== undefined,
    release: manifest && { ...manifest, prompts: Object.keys(manifest.prompts) },
  };
}

export async function importDataset(
  services: Services,
  input: Input<'datasets.import'>,
  read?: Recognised,
): Promise<ImportReport> {
  const report = await importPath(services, input, read);
  // So that the list of runs has their scores at once.
  for (const run of services.store.runs.withIds(report.runs.map(({ id }) => id))) await totalsBy(services, run);
  return { ...report, dataset: datasetSummary(services.store, report.dataset) };
}
