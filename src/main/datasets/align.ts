import { clipName, furtherClips, type Item } from '../../shared/items';
import { Pairing } from '../../shared/pairing';
import type { ResultSet } from './format';

const wording = (item: Item): string => item.source.question.replace(/\s+/g, ' ').trim();

/** Equal where the same is asked about the same clip, whatever the key. */
export const askedKey = (item: Item): string =>
  JSON.stringify([item.task, clipName(item.media), wording(item), item.persona, ...furtherClips(item)]);

/** Equal where the key, the tags and the other fields are the same too. */
export const contentKey = (item: Item): string =>
  askedKey(item) + JSON.stringify([item.key, item.evidence, item.groups, item.conflict?.set, item.extra]);

const slotOf = (item: Item): string => JSON.stringify([item.task, clipName(item.media), item.groups[0]]);

/**
 * For each item of a results file, the dataset's own item, or undefined. An id may be only a position, which differs from
 * file to file, so it counts only where the question agrees, or where the file leaves the question out.
 */
export function alignEntries(
  { entries, matchBy }: Pick<ResultSet, 'entries' | 'matchBy'>,
  dataset: Item[],
): (Item | undefined)[] {
  const fromFile = entries.map(({ item }) => item);
  const pairing = new Pairing(fromFile, dataset);
  // The same questions may have been read as another benchmark's, and so under another task.
  const asked = (item: Item) => JSON.stringify([clipName(item.media), wording(item), ...furtherClips(item)]);
  const withKey = (item: Item) => askedKey(item) + JSON.stringify([item.key, item.groups[0]]);
  const keys: ((item: Item) => string)[] = [
    (item) => withKey(item) + item.id,
    withKey,
    (item) => asked(item) + item.id,
    (item) => asked(item) + slotOf(item),
    (item) => asked(item) + item.task,
    asked,
  ];
  for (const key of matchBy ?? keys) pairing.byKey(key, key);

  // Some files of verdicts hold no question. Where a video has as many here as there, they are in order.
  const [left, right] = pairing.unpaired().map((items) => Map.groupBy(items, slotOf));
  const isWhole = (item: Item) => left?.get(slotOf(item))?.length === right?.get(slotOf(item))?.length;
  const byId = (item: Item) => clipName(item.media) + item.id;
  pairing.byKey((item) => (wording(item) === '' && isWhole(item) ? slotOf(item) : undefined), slotOf);
  pairing.byKey((item) => (wording(item) === '' ? byId(item) : undefined), byId);
  return fromFile.map((item) => pairing.pairs.get(item));
}
