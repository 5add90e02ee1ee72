// Compares items with those that an import of their export gave, in all that affects a score. Ids and order may differ.
import { clipName, type Item, isWithheld, keyText, type Question, rightAnswer } from '../../../shared/items';
import { hashOf } from '../../formats/hash';

/** `place` gives the file that a medium's name stands for. */
export interface Side {
  items: Item[];
  pathOf(name: string): string | undefined;
}

export interface Difference {
  item: string;
  /** In a person's words. Empty for an item that the import lacks. */
  fields: string[];
}

type Substance = Record<string, unknown>;

const texts = ({ options }: Question) => options.map(({ text }) => text);

/** What any layout must keep. */
function common(item: Item, { pathOf }: Side): Substance {
  const { kind, question, media, moreMedia = [], check, evidence, alsoRight, alwaysWrong, persona } = item;
  return {
    file: [
      pathOf(media.name),
      media.kind,
      moreMedia.map(({ name, ...medium }) => [pathOf(name), medium.kind, medium.start, medium.end, medium.optional]),
    ],
    window: [media.start ?? 0, media.end],
    question: question.trim(),
    options: texts(item),
    key: [kind, rightAnswer(item)?.trim(), isWithheld(item)],
    'grading question': check && [check.question, texts(check), keyText(check)],
    'other answers': [alsoRight, alwaysWrong],
    target: [evidence?.box, evidence?.spans],
    facets: item.facets,
    persona,
    'fine type': item.subgroup,
  };
}

/** What the item's own benchmark must keep too, so that a run sends the same requests and breaks down alike. */
const exact = ({ task, source, options, key, meta, groups, media }: Item): Substance => ({
  task,
  wording: [source.question, options.map(({ label }) => label), options.length && key, meta],
  tags: groups,
  address: media.url,
});

/** For each item, a digest of the group that it is scored with. Undefined for one that is in none. */
function company(digests: Map<Item, string>, groupOf: (item: Item) => unknown, counts: (group: Item[]) => boolean) {
  const groups = Map.groupBy(digests.keys(), (item) => JSON.stringify(groupOf(item)));
  return new Map(
    [...groups].flatMap(([name, members]) => {
      const digest = name && counts(members) ? hashOf(members.map((item) => digests.get(item)).sort()) : undefined;
      return members.map((item) => [item, digest]);
    }),
  );
}

function substances(side: Side, sameBenchmark: boolean): Map<Item, Substance> {
  const substances = new Map(
    side.items.map((item) => [item, { ...common(item, side), ...(sameBenchmark && exact(item)) }]),
  );
  const digests = new Map([...substances].map(([item, fields]) => [item, JSON.stringify(fields)]));
  const pairs = company(
    digests,
    ({ task, conflict }) => conflict && [task, conflict.set, conflict.match],
    (members) => new Set(members.map(({ media }) => clipName(media))).size > 1,
  );
  const sharers = company(
    digests,
    ({ sharedReply }) => sharedReply,
    (members) => members.length > 1,
  );
  return new Map(
    [...substances].map(([item, fields]) => {
      const pair = pairs.get(item);
      return [item, { ...fields, pair: pair && [item.conflict?.set, pair], 'shared reply': sharers.get(item) }];
    }),
  );
}

/** Past this many, an item is compared with only the first of those left on its file. It affects the message alone. */
const MOST_CANDIDATES = 50;

/** `added` counts the items that the import has beyond those that it altered. */
export function compareItems(home: Side, read: Side, sameBenchmark: boolean): { altered: Difference[]; added: number } {
  const text = (value: unknown) => JSON.stringify(value);
  const found = Map.groupBy(substances(read, sameBenchmark).values(), text);
  const lost = [...substances(home, sameBenchmark)].filter(([, fields]) => !found.get(text(fields))?.pop());
  const left = Map.groupBy([...found.values()].flat(), ({ file }) => text(file));
  const altered = lost.map(([item, fields]) => {
    const candidates = left.get(text(fields.file)) ?? [];
    const differing = candidates
      .slice(0, MOST_CANDIDATES)
      .map((other) => Object.keys(fields).filter((name) => text(fields[name]) !== text(other[name])));
    const [nearest = []] = differing.toSorted((a, b) => a.length - b.length);
    if (nearest.length) candidates.splice(differing.indexOf(nearest), 1);
    return { item: item.id, fields: nearest };
  });
  // An altered item also alters the group of each item that is scored with it.
  const causes = altered.filter(({ fields }) => !/^(?:pair|shared reply)$/.test(fields[0] ?? ''));
  return { altered: causes.length ? causes : altered, added: [...left.values()].flat().length };
}
