// The parts of an item that a person can change, and the difference between two versions in those terms.
import type { Box } from '../geometry';
import { type Item, letter } from '../items';

export interface ItemFields {
  question: string;
  /** Their texts, in order. Labels follow from the order. */
  options: string[];
  /** An option's label, `yes`, `no`, or free text. */
  key: string | null;
  start: number | null;
  end: number | null;
  target: Box | null;
  alsoRight: string[];
  alwaysWrong: string[];
  persona: string | null;
  tags: string[];
}

export type ItemEdit = Partial<ItemFields>;
export type FieldName = keyof ItemFields;

export const FIELD_TITLES: Record<FieldName, string> = {
  question: 'question',
  options: 'options',
  key: 'key',
  start: 'start',
  end: 'end',
  target: 'target',
  alsoRight: 'other right answers',
  alwaysWrong: 'wrong answers',
  persona: 'persona',
  tags: 'tags',
};

export function fieldsOf(item: Item): ItemFields {
  return {
    question: item.question,
    options: item.options.map(({ text }) => text),
    key: item.key,
    start: item.media.start ?? null,
    end: item.media.end ?? null,
    target: item.evidence?.box ?? null,
    alsoRight: item.alsoRight ?? [],
    alwaysWrong: item.alwaysWrong ?? [],
    persona: item.persona ?? null,
    tags: item.groups,
  };
}

/** The label of an option, once the item has `total` of them. */
export function labelAt({ options }: Item, index: number, total: number): string {
  const kept = total === options.length ? options[index]?.label : undefined;
  return kept ?? (options[0]?.label === '1' ? String(index + 1) : letter(index));
}

/** The edit that turns one into the other. The key comes with any change of options, as its label depends on them. */
export function editBetween(before: ItemFields, after: ItemFields): ItemEdit {
  const changed = Object.entries(after).filter(
    ([name, value]) => JSON.stringify(value) !== JSON.stringify(before[name as FieldName]),
  );
  const edit: ItemEdit = Object.fromEntries(changed);
  return edit.options ? { ...edit, key: after.key } : edit;
}

export function fieldText(value: ItemFields[FieldName]): string {
  return (Array.isArray(value) ? value.join(' | ') : String(value ?? '')) || 'none';
}

/** What differs between two versions, as `[title, before, after]`. */
export function differences(before: Item, after: Item): [string, string, string][] {
  const [old, now] = [fieldsOf(before), fieldsOf(after)];
  return (Object.keys(FIELD_TITLES) as FieldName[])
    .map((name): [string, string, string] => [FIELD_TITLES[name], fieldText(old[name]), fieldText(now[name])])
    .filter(([, was, is]) => was !== is);
}
