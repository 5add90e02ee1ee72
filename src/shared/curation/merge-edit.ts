// Carries an edit over from the version that it was made on to one that someone else has changed since.
import { FIELD_TITLES, type FieldName, fieldText, type ItemFields } from './edit';

/** Something that both changed, in different ways. */
export interface Clash {
  title: string;
  mine: string;
  theirs: string;
}

type LabelAt = (index: number, total: number) => string;

const same = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

/**
 * The options by an id that outlasts a move or a rewording: the place in `base` of the option that each one came from.
 * An added option is known by its text.
 */
function byId(base: string[], options: string[]): Map<number | string, string> {
  const ids: (number | undefined)[] = options.map((text, index) => (base[index] === text ? index : undefined));
  for (const fits of [(a: string, b: string) => a === b, () => true])
    for (const [index, text] of options.entries()) {
      const found = base.findIndex((baseText, index) => !ids.includes(index) && fits(baseText, text));
      if (found >= 0) ids[index] ??= found;
    }
  return new Map(options.map((text, index) => [ids[index] ?? `${options.lastIndexOf(text) - index} ${text}`, text]));
}

/** Where both changed the same thing, `fields` has mine. */
export function mergeFields(
  base: ItemFields,
  mine: ItemFields,
  theirs: ItemFields,
  labelAt: LabelAt,
): { fields: ItemFields; clashes: Clash[] } {
  if (same(base, theirs)) return { fields: mine, clashes: [] };
  const clashes: Clash[] = [];
  const pick = <T>(title: string, [was, my, their]: T[], text: (value: T) => string): T => {
    if (same(my, was)) return their as T;
    if (!same(their, was) && !same(their, my)) clashes.push({ title, mine: text(my as T), theirs: text(their as T) });
    return my as T;
  };
  const versions = [base, mine, theirs];
  const plain = (Object.keys(FIELD_TITLES) as FieldName[])
    .filter((name) => name !== 'options' && name !== 'key')
    .map((name) => [
      name,
      pick(
        FIELD_TITLES[name],
        versions.map((version) => version[name]),
        fieldText,
      ),
    ]);

  const lists = versions.map(({ options }) => byId(base.options, options));
  const [, myIds = [], theirIds = []] = lists.map((list) => [...list.keys()]);
  const myOrder = myIds.map((id) => (typeof id === 'number' ? id : base.options.length));
  const isReordered = myOrder.some((position, index) => position < (myOrder[index - 1] ?? 0));
  const options = [...new Set(isReordered ? [...myIds, ...theirIds] : [...theirIds, ...myIds])].flatMap((id) => {
    const title = `option ${typeof id === 'number' ? labelAt(id, base.options.length) : ''}`;
    const texts = lists.map((list) => list.get(id) ?? null);
    const text = pick(title, texts, fieldText);
    return text === null ? [] : { id, text };
  });

  // A key that is an option is that option, whatever its label has become.
  const keys = versions.map(({ key, options: { length } }, side) => {
    const id = [...(lists[side]?.keys() ?? [])].find((_, index) => labelAt(index, length) === key);
    return id === undefined ? { text: key } : { id };
  });
  const keyText = ({ id, text }: (typeof keys)[number]) =>
    fieldText(id === undefined ? (text ?? null) : (lists.findLast((list) => list.has(id))?.get(id) ?? null));
  const key = pick('key', keys, keyText);
  const keyIndex = options.findIndex(({ id }) => id === key.id);
  if (key.id !== undefined && keyIndex < 0 && keys.every(({ id }) => id !== undefined))
    clashes.push({ title: 'key', mine: keyText(keys[1] ?? key), theirs: keyText(keys[2] ?? key) });
  return {
    fields: {
      ...(Object.fromEntries(plain) as ItemFields),
      options: options.map(({ text }) => text),
      key: keyIndex < 0 ? (key.text ?? null) : labelAt(keyIndex, options.length),
    },
    clashes,
  };
}

export const clashText = ({ title, theirs }: Clash): string => `The ${title} has since been changed to “${theirs}”.`;
