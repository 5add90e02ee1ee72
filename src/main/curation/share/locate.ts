// Finds the item that each line of a review file is about. An id that is a position differs between two copies of a
// dataset that were imported from different versions of its source.
import type { Item } from '../../../shared/items';
import { Pairing } from '../../../shared/pairing';
import type { Dataset } from '../../store/datasets';
import { itemOf } from '../../store/items';
import { reviewBasis } from '../../store/reviews';
import type { Store } from '../../store/store';
import { askedDigest, type ReviewLine } from './file';

/** It ends in a number of its own, as a position does. */
const mayBePosition = (id: string): boolean => /(?:^|\/)\d+$/.test(id);

const questionSign = (question: string, media = ''): string =>
  JSON.stringify([question.replace(/\s+/g, ' ').trim(), media.replaceAll('\\', '/')]);

/** The kinds of sign that tell an item, surest first: what a line says, and what a version of an item has. */
const SIGNS: [(line: ReviewLine) => (string | undefined)[], (item: Item) => string[]][] = [
  [({ from, version }) => [from, version], (item) => [reviewBasis(item)]],
  [({ asked }) => [asked], (item) => [askedDigest(item)]],
  [
    ({ question, media }) => [question && questionSign(question, media)],
    ({ question, source, media }) =>
      [question, source.question].flatMap((own) => [questionSign(own), questionSign(own, media.name)]),
  ],
];

/** For each id in the file, the id of that item here. One that is not here is left out. */
export function locateItems(store: Store, dataset: Dataset, lines: ReviewLine[]): Map<string, string> {
  const { byId } = store.datasets.items(dataset.id);
  const byItem = Map.groupBy(lines, ({ item }) => item);
  const pairing = new Pairing([...byItem.keys()], [...byId.keys()]);
  const saidOf = (id: string, said: (typeof SIGNS)[number][0]) =>
    (byItem.get(id) ?? []).flatMap(said).filter(Boolean) as string[];
  const hasOnlyId = (id: string) => SIGNS.every(([said]) => saidOf(id, said).length === 0);
  pairing.byKey(
    (id) => (!mayBePosition(id) || hasOnlyId(id) ? id : undefined),
    (id) => id,
  );

  for (const [kind, [said, has]] of SIGNS.entries()) {
    const signsOf = (id: string) => store.items.revisions(dataset.id, id).map(itemOf).flatMap(has);
    const isAt = (id: string) => signsOf(id).some((sign) => saidOf(id, said).includes(sign));
    pairing.byKey(
      (id) => (isAt(id) ? id : undefined),
      (id) => id,
    );
    const [lost, free] = pairing.unpaired();
    const sought = lost.filter((id) => mayBePosition(id) && saidOf(id, said).length > 0);
    const signs = sought.length ? free.flatMap((id) => [...new Set(signsOf(id))].map((sign) => ({ id, sign }))) : [];
    const holders = Map.groupBy(signs, ({ sign }) => sign);
    const used = new Set<string>();
    for (const id of sought) {
      const [found, rival] = saidOf(id, said)
        .flatMap((sign) => holders.get(sign) ?? [])
        .filter((own) => !used.has(own.id));
      // Items with one digest are the same question. Items with one wording may not be.
      if (!found || (kind === SIGNS.length - 1 && rival && rival.id !== found.id)) continue;
      used.add(found.id);
      pairing.add(id, found.id);
    }
  }
  return pairing.pairs;
}
