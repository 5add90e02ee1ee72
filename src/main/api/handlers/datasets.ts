import { pageOf } from '../../../shared/datasets';
import { AppError } from '../../../shared/errors';
import { askedMedia } from '../../../shared/items';
import { isActive } from '../../../shared/runs';
import { previewImport } from '../../datasets/preview';
import { missingMedia, relinkFile, relinkFolder } from '../../datasets/relink';
import { saveBenchmark } from '../../datasets/save-benchmark';
import { datasetSummary, importDataset } from '../../eval/dataset-summary';
import { itemDetail, listItems, listSets, setDetail } from '../../eval/dataset-views';
import type { Handlers } from './types';

export const datasetHandlers: Handlers<'datasets.'> = {
  'datasets.import': (input, open) => importDataset(open(), input),
  'datasets.preview': (input, open) => previewImport(open().store, input),
  'datasets.saveBenchmark': (input, open) => saveBenchmark(open().store, input),
  'datasets.list': (_, open) => {
    const { store } = open();
    return store.datasets.list().map((dataset) => datasetSummary(store, dataset));
  },
  'datasets.items': (input, open) => listItems(open(), input),
  'datasets.item': (input, open) => itemDetail(open(), input),
  'datasets.sets': (input, open) => listSets(open(), input),
  'datasets.set': (input, open) => setDetail(open(), input),
  'datasets.media': (input, open) => {
    const { store } = open();
    const { id } = store.datasets.named(input.dataset);
    const users = Map.groupBy(store.datasets.items(id).list.flatMap(askedMedia), ({ name }) => name);
    const missing = new Set(missingMedia(store, id).map(({ name }) => name));
    const sought = input.search?.toLowerCase() ?? '';
    const files = [...store.datasets.media(id).values()]
      .filter(({ name, path }) => users.has(name) && `${name}\n${path}`.toLowerCase().includes(sought))
      .sort((a, b) => Number(missing.has(b.name)) - Number(missing.has(a.name)));
    return pageOf(files, input, ({ name, path }) => ({
      name,
      path,
      items: users.get(name)?.length ?? 0,
      missing: missing.has(name),
    }));
  },
  'datasets.findings': (input, open) => {
    const { datasets } = open().store;
    return pageOf(datasets.findings(datasets.named(input.dataset).id), input, (finding) => finding);
  },
  'datasets.relink': async ({ dataset, path, media, force, dryRun }, open) => {
    const { store } = open();
    const { id } = store.datasets.named(dataset);
    const relinked = await (media === undefined
      ? relinkFolder(open(), id, path, missingMedia(store, id), force, dryRun)
      : relinkFile(open(), id, media, path, force));
    return { ...relinked, missing: missingMedia(store, id).length - (dryRun ? relinked.found : 0) };
  },
  'datasets.undoRelink': ({ dataset }, open) => {
    const { datasets } = open().store;
    const undone = datasets.undoRelink(datasets.idOf(dataset));
    if (!undone) throw new AppError('not-found', `"${dataset}" has no relink to undo.`);
    return { undone };
  },
  'datasets.remove': ({ dataset }, open) => {
    const { store, engine } = open();
    const id = store.datasets.idOf(dataset);
    open().batches.checkNoneOut(({ datasetId }) => datasetId === id);
    const going = store.runs.running().find((run) => run.datasetId === id && isActive(engine.status(run)));
    if (going) throw new AppError('busy', `The run "${going.name}" is using it. Pause or cancel it first.`);
    store.datasets.remove(id);
    return { id };
  },
  'datasets.restore': ({ id }, open) => open().store.datasets.restore(id),
};
