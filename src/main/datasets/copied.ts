// A dataset that a merge or a bundle made has no files of its own here. Importing those files joins them to it.
import type { Item } from '../../shared/items';
import { hashOf } from '../formats/hash';
import { isObject } from '../formats/json';
import type { Dataset } from '../store/datasets';
import type { Store } from '../store/store';
import type { DatasetFormat } from './format';

const inKeyOrder = (_: string, value: unknown): unknown =>
  isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;

/** Equal for two items that are asked and scored alike. */
export const itemDigest = ({ extra: _, sourceKey: __, ...item }: Item): string =>
  hashOf(JSON.stringify(item, inKeyOrder));

/** Of what decides how a benchmark file's items are asked and scored. Where its files lie does not. */
export function rulesDigest(definition: string | null): string | null {
  return definition && hashOf({ ...JSON.parse(definition), source: undefined });
}

/** A bundle may hold a few of a benchmark's questions. Under the benchmark's id, `run ID` would take them for all. */
export const bundledName = (name: string): string => `${name}-bundle`;

/** The copied dataset whose items are all among `items`, unless `source` has a dataset of its own. Call it inside a transaction. */
export function adoptCopy(
  { datasets, copies }: Store,
  benchmark: DatasetFormat,
  { source, items, name }: { source: string; items: Item[]; name?: string },
): Dataset | undefined {
  const rules = rulesDigest(benchmark.definition ? JSON.stringify(benchmark.definition) : null);
  const alike = datasets
    .list()
    .filter((dataset) => dataset.benchmark === benchmark.id && dataset.name === (name ?? dataset.name));
  const holders = alike.filter((dataset) => dataset.source === source);
  const candidates = (holders.length ? holders.slice(-1) : alike).filter(
    (dataset) => copies.originOf(dataset.id) && rulesDigest(dataset.definition) === rules,
  );
  const given = new Set(candidates.length ? items.map(itemDigest) : []);
  const copy = candidates.find(({ id }) => datasets.items(id).list.every((item) => given.has(itemDigest(item))));
  if (!copy) return undefined;
  const takesId = name === undefined && copy.name === bundledName(benchmark.id) && !datasets.isTaken(benchmark.id);
  copies.adopt(copy.id, takesId ? benchmark.id : copy.name, source);
  return datasets.byId(copy.id);
}
