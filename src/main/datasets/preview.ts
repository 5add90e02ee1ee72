// What an import would understand of a path, with nothing stored.

import type { Input } from '../../shared/api';
import type { ImportPreview, TableReading } from '../../shared/datasets';
import { AppError } from '../../shared/errors';
import { askedMedia, type Item, unreadable } from '../../shared/items';
import { isFile } from '../formats/source';
import type { Store } from '../store/store';
import { downloadHolding } from './download/place';
import { withStoredIds } from './ids';
import { datasetToUpdate, placePredictions, readPath } from './import';
import { type Reading, type Recognised, UnreadSource } from './recognise';
import { allFormats } from './registry';
import { ROWS_SHOWN } from './table/mapping';

type Request = Input<'datasets.preview'>;

function emptyPreview(input: Request, { benchmark, choices }: Partial<Reading>, table?: TableReading): ImportPreview {
  const { file = null, columns = [], rows = [], mapping = {}, unused = [], answerIs = null } = table ?? {};
  return {
    dry_run: true,
    benchmark: benchmark?.id ?? null,
    title: benchmark?.title ?? null,
    needs: null,
    ...{ items: 0, kinds: {}, ungradable: 0, media: 0, missing: 0, updates: null },
    ...{ file, columns, rows, mapping, unused, answer_is: answerIs },
    // A user's benchmark is found through the path, and its id names nothing.
    choices: {
      path: input.path,
      name: input.name,
      benchmark: input.benchmark ?? (benchmark?.definition ? undefined : benchmark?.id),
      ...choices,
    },
    ...{ results: [], sample: [], findings: [] },
    benchmarks: allFormats().map(({ id, title }) => ({ id, title })),
  };
}

export const previewUnread = (
  input: Request,
  { cause: { table, needs, findings }, reading }: UnreadSource,
): ImportPreview => ({
  ...emptyPreview(input, reading, table),
  needs,
  findings,
});

/** The items under the ids that they would be stored with, and what that would do to a dataset that exists. */
function asUpdate(store: Store, input: Request, { benchmark, path, dataset: parsed }: Recognised) {
  const earlier = benchmark && parsed && datasetToUpdate(store, benchmark, path, input.name);
  if (!earlier) return undefined;
  const { items } = withStoredIds(store, earlier, parsed);
  const { byId } = store.datasets.items(earlier.id);
  const ids = new Set(items.map(({ id }) => id));
  // An item that was edited or added here stays, whatever the source holds.
  const leaving = store.items
    .all(earlier.id)
    .filter(({ id, change }) => byId.has(id) && !ids.has(id) && change === null);
  const updates = {
    dataset: earlier.name,
    added: items.filter(({ id }) => !byId.has(id)).length,
    removed: leaving.length,
  };
  return { items, updates, links: store.datasets.media(earlier.id) };
}

export function previewRead(store: Store, input: Request, read: Recognised): ImportPreview {
  const { dataset, results, predictions = [] } = read;
  const source = dataset ?? results[0];
  const empty = emptyPreview(input, read, source?.table);
  const placed = dataset ? predictions : predictions.map((given) => placePredictions(store, given, input).set);
  const findings = [dataset ?? [], results, placed].flat().flatMap((part) => part.findings);
  let update: ReturnType<typeof asUpdate>;
  try {
    update = asUpdate(store, input, read);
  } catch (error) {
    if (!(error instanceof AppError)) throw error;
    return { ...empty, needs: 'correction', findings: [unreadable(error), ...findings] };
  }
  const items: Item[] = update?.items ?? dataset?.items ?? results[0]?.entries.map(({ item }) => item) ?? [];
  const names = new Set(items.flatMap(askedMedia).map(({ name }) => name));
  const files = new Map(
    [...names].map((name) => [
      name,
      [update?.links.get(name)?.path, source?.media?.get(name)].find((path) => path && isFile(path)),
    ]),
  );
  return {
    ...empty,
    items: items.length,
    kinds: Object.fromEntries([...Map.groupBy(items, ({ kind }) => kind)].map(([kind, { length }]) => [kind, length])),
    ungradable: items.filter(({ key, check, withheld }) => key === null && !check && !withheld).length,
    media: files.size,
    missing: [...files].filter(([name, path]) => !path && !dataset?.embedded?.has(name)).length,
    updates: update?.updates ?? null,
    results: [
      ...results.map(({ model, entries }) => ({ model, replies: entries.length })),
      ...predictions.map(({ model, rows }) => ({ model, replies: rows.length })),
    ],
    sample: items.slice(0, ROWS_SHOWN).map((item) => ({
      item,
      paths: askedMedia(item).map(({ name }) => files.get(name) ?? source?.media?.get(name) ?? name),
      found: askedMedia(item).map(({ name }) => files.get(name) !== undefined),
      embedded: askedMedia(item).map(({ name }) => dataset?.embedded?.has(name) ?? false),
    })),
    ...(downloadHolding(store, read.path) && { downloadable: true }),
    findings,
  };
}

export const previewImport = (store: Store, input: Request): Promise<ImportPreview> =>
  readPath(store, input).then(
    (read) => previewRead(store, input, read),
    (error) => (error instanceof UnreadSource ? previewUnread(input, error) : Promise.reject(error)),
  );
