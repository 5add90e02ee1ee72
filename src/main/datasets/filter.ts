import { askedMedia, type Item } from '../../shared/items';

/** Every word of `search` must occur in the item's id, media, question or options. */
export function itemFilter({
  task,
  group,
  subgroup,
  search = '',
}: {
  task?: string;
  group?: string;
  subgroup?: string;
  search?: string;
}): (item: Item) => boolean {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  return (item) => {
    if (
      (task && item.task !== task) ||
      (group && !item.groups.includes(group)) ||
      (subgroup && item.subgroup !== subgroup)
    )
      return false;
    const text = words.length
      ? `${item.id} ${askedMedia(item)
          .map(({ name }) => name)
          .join(' ')} ${item.source.question}`.toLowerCase()
      : '';
    return words.every((word) => text.includes(word));
  };
}
