import { clipName, type Item } from '../../shared/items';

/** The items of each conflicting set that has more than one clip. */
export function setsOf(items: Item[]): Map<string, Item[]> {
  const sets = Map.groupBy(
    items.filter((item) => item.conflict),
    (item) => item.conflict?.set as string,
  );
  return new Map([...sets].filter(([, members]) => new Set(members.map((item) => clipName(item.media))).size > 1));
}
