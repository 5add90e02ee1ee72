// Finds the item that each line of a review file is about, by its content. The same id may name another question in
// another copy of a dataset, and always does in another dataset.
import { posix } from 'node:path';
import type { Item } from '../../../shared/items';
import { baseName } from '../../datasets/writing';
import { benchmarkOf } from '../../eval/benchmark';
import type { Dataset } from '../../store/datasets';
import { reviewedHash } from '../../store/item-hashes';
import { itemOf } from '../../store/items';
import { ReleaseStore } from '../../store/releases';
import type { Store } from '../../store/store';
import { askedDigest, contentDigest, type ReviewLine } from './file';

export interface Located {
  /** For each id in the file, the id of that item here. */
  ids: Map<string, string>;
  /** The file's ids that nothing but the id itself vouches for. */
  byIdAlone: Set<string>;
  /** The file's ids that were left out because they may be a release's, which numbers its items differently. */
  ambiguous: string[];
}

interface Sign {
  said(line: ReviewLine): (string | undefined)[];
  /** Of any version that an item has had here. */
  has(versions: Item[]): string[];
  /** Items that share it are the same question, so any of them will do. */
  isExact?: boolean;
}

const questionSign = (question: string, media = ''): string =>
  JSON.stringify([question.replace(/\s+/g, ' ').trim(), media]);

/** A table may give a medium with fewer or more of its folders, or without its ending. */
const mediaNames = (name: string): string[] => [name, baseName(name), posix.parse(name).name];

/** Surest first. */
const SIGNS: Sign[] = [
  {
    said: ({ asked, from, version }) => [from, version].map((mark) => asked && mark && asked + mark),
    has: (versions) =>
      versions.map(askedDigest).flatMap((asked) => versions.map((version) => asked + reviewedHash(version))),
    isExact: true,
  },
  { said: ({ asked }) => [asked], has: (versions) => versions.map(askedDigest), isExact: true },
  { said: ({ from, version }) => [from, version], has: (versions) => versions.map(reviewedHash), isExact: true },
  { said: ({ content }) => [content], has: (versions) => versions.map(contentDigest) },
  ...[(name: string) => name.replaceAll('\\', '/'), baseName].map(
    (named): Sign => ({
      said: ({ question, media = '' }) => [question && questionSign(question, named(media))],
      has: (versions) =>
        versions.flatMap(({ question, source, media }) =>
          ['', ...mediaNames(media.name)].flatMap((name) =>
            [question, source.question].map((mark) => questionSign(mark, name)),
          ),
        ),
    }),
  ),
];

/** The ids that a frozen version may give to another item: those at or after one that it left out. */
function renumbered(store: Store, dataset: Dataset): Set<string> {
  if (!benchmarkOf(dataset).idsArePositions) return new Set();
  const releases = new ReleaseStore(store.db, dataset);
  const lists = Map.groupBy(store.datasets.items(dataset.id).byId.keys(), (id) => id.replace(/(?:\/\d+)+$/, ''));
  return new Set(
    releases.itemIds().flatMap((frozen) =>
      [...lists.values()].flatMap((ids) => {
        const gap = ids.findIndex((id) => !frozen.has(id));
        return gap < ids.findLastIndex((id) => frozen.has(id)) && gap >= 0 ? ids.slice(gap) : [];
      }),
    ),
  );
}

export function locateItems(store: Store, dataset: Dataset, lines: ReviewLine[]): Located {
  const { byId } = store.datasets.items(dataset.id);
  const byItem = Map.groupBy(lines, ({ item }) => item);
  const versions = new Map<string, Item[]>();
  const versionsOf = (id: string) => {
    if (!versions.has(id)) versions.set(id, store.items.revisions(dataset.id, id).map(itemOf));
    return versions.get(id) as Item[];
  };
  const saidOf = (id: string, { said }: Sign) =>
    (byItem.get(id) ?? []).flatMap(said).filter((mark) => !!mark) as string[];
  const fits = (id: string, sign: Sign) =>
    byId.has(id) && sign.has(versionsOf(id)).some((mark) => saidOf(id, sign).includes(mark));
  const ids = new Map<string, string>();
  const taken = new Set<string>();
  const pair = (theirs: string, ours: string) => {
    ids.set(theirs, ours);
    taken.add(ours);
  };
  const unpaired = () => [...byItem.keys()].filter((id) => !ids.has(id));

  for (const sign of SIGNS) {
    const waiting = () => unpaired().filter((id) => saidOf(id, sign).length > 0);
    if (sign.isExact) for (const id of waiting()) if (!taken.has(id) && fits(id, sign)) pair(id, id);
    const sought = waiting();
    const held = (id: string) => [...new Set(sign.has(versionsOf(id)))].map((mark) => ({ id, mark }));
    const holders = Map.groupBy(sought.length ? [...byId.keys()].flatMap(held) : [], ({ mark }) => mark);
    for (const id of sought) {
      const lists = [...new Set(saidOf(id, sign))].map((mark) => holders.get(mark) ?? []);
      const [found] = lists.flatMap((list) => list.find((holder) => !taken.has(holder.id))?.id ?? []);
      const isOnly = lists.every((list) => list.every((holder) => holder.id === found));
      if (found !== undefined && (sign.isExact || isOnly)) pair(id, found);
    }
  }

  // What is left says nothing of its content, or only what several items share.
  const plausible = unpaired().filter((id) => {
    const given = SIGNS.filter((sign) => saidOf(id, sign).length > 0);
    return byId.has(id) && !taken.has(id) && (given.length === 0 || given.some((sign) => fits(id, sign)));
  });
  const doubtful = plausible.length ? renumbered(store, dataset) : new Set();
  const { byIdAlone = [], ambiguous = [] } = Object.groupBy(plausible, (id) =>
    doubtful.has(id) ? 'ambiguous' : 'byIdAlone',
  );
  for (const id of byIdAlone) pair(id, id);
  return { ids, byIdAlone: new Set(byIdAlone), ambiguous };
}
