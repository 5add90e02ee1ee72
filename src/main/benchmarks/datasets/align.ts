import { clipName, type Item } from '../../../shared/items';

const wording = (item: Item): string => item.source.question.replace(/\s+/g, ' ').trim();
const place = (item: Item): string => JSON.stringify([item.task, clipName(item.media), item.groups[0], wording(item)]);

/**
 * For each item of a results file, the dataset's own item, or undefined. A file that holds only some of a video's
 * questions numbers them differently, so an id counts only where the question agrees, or the file leaves it out.
 */
export function alignEntries(fromFile: Item[], dataset: Item[]): (Item | undefined)[] {
  const byId = new Map(dataset.map((item) => [item.id, item]));
  const byPlace = Map.groupBy(dataset, place);
  const taken = new Set<Item>();
  return fromFile.map((item) => {
    const same = byId.get(item.id);
    const agrees =
      same &&
      clipName(same.media) === clipName(item.media) &&
      (wording(item) === '' || wording(item) === wording(same));
    const found = [...(agrees ? [same] : []), ...(byPlace.get(place(item)) ?? [])].find(
      (candidate) => !taken.has(candidate),
    );
    if (found) taken.add(found);
    return found;
  });
}
