// What an import would understand of a path, with nothing stored.
import type { Input } from '../../shared/api';
import type { ImportPreview } from '../../shared/datasets';
import { allMedia } from '../../shared/items';
import { choicesOf, readOptions, withReadOptions } from '../formats/read-options';
import { isFile } from '../formats/source';
import type { Store } from '../store/store';
import { readPath } from './import';

const SAMPLE_ITEMS = 5;

export async function previewImport(store: Store, input: Input<'datasets.import'>): Promise<ImportPreview> {
  const remembered = readOptions().memory?.();
  const keepNothing = { saveEncoding() {}, saveAnswerForm() {}, saveMapping() {} };
  const memory = () => remembered && Object.assign(Object.create(remembered), keepNothing);
  const read = await withReadOptions({ ...choicesOf(input), memory }, () => readPath(store, input));
  const { benchmark, dataset, results, predictions = [] } = read;
  const source = dataset ?? results[0];
  const items = dataset?.items ?? results[0]?.entries.map(({ item }) => item) ?? [];
  const { columns = [], mapping = {}, unused = [], answerIs = null } = source?.table ?? {};
  const paths = [...(source?.media?.values() ?? [])];
  return {
    dry_run: true,
    benchmark: benchmark?.id ?? null,
    title: benchmark?.title ?? null,
    items: items.length,
    ungradable: items.filter(({ key, check }) => key === null && !check).length,
    ...{ columns, mapping, unused, answer_is: answerIs },
    media: paths.length,
    missing: paths.filter((path) => !isFile(path)).length,
    results: [
      ...results.map(({ model, entries }) => ({ model, replies: entries.length })),
      ...predictions.map(({ model, rows }) => ({ model, replies: rows.length })),
    ],
    sample: items
      .slice(0, SAMPLE_ITEMS)
      .map((item) => ({ item, paths: allMedia(item).map(({ name }) => source?.media?.get(name) ?? name) })),
    findings: [dataset ?? [], results, predictions].flat().flatMap(({ findings }) => findings),
  };
}
