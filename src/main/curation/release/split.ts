// Which videos are in the hidden split. Once a version has put a video on one side, it stays there.
import { AppError } from '../../../shared/errors';
import { askedMedia, type Item } from '../../../shared/items';
import { count, some } from '../../../shared/text';
import type { Benchmark } from '../../eval/benchmark';
import { hashOf } from '../../formats/hash';
import type { ReleasedMedium } from '../../store/json-columns';
import type { Content, ReleaseStore } from '../../store/releases';

type Parts = Pick<Content, 'items' | 'media'>;

/** What an item is known by in another version: its id, and its files' names and contents. */
export function markerFor({ media }: Pick<Content, 'media'>): (item: Item) => string[] {
  const sums = new Map(media.map(({ name, sha256 }) => [name, sha256]));
  return (item) => [
    `item ${item.id}`,
    ...askedMedia(item).flatMap(({ name }) => [
      `file ${name}`,
      ...(sums.get(name) ? [`content ${sums.get(name)}`] : []),
    ]),
  ];
}

export function sidesOf({ items, media }: Parts): { hidden: Item[]; open: Item[] } {
  const names = new Set(media.flatMap(({ name, hidden }) => (hidden ? name : [])));
  const { hidden = [], open = [] } = Object.groupBy(items, (item) => (names.has(item.media.name) ? 'hidden' : 'open'));
  return { hidden, open };
}

/** The marks of what any version hid, and of what has been public and was never hidden. */
export interface History {
  hidden: Set<string>;
  open: Set<string>;
}

export function historyOf(releases: ReleaseStore): History {
  const history = { hidden: new Set<string>(), open: new Set(releases.exportedKeys()) };
  for (const { version } of releases.cards()) {
    const release = releases.get(String(version));
    const [sides, marksOf] = [sidesOf(release), markerFor(release)];
    for (const side of ['hidden', 'open'] as const)
      for (const mark of sides[side].flatMap(marksOf)) history[side].add(mark);
  }
  for (const mark of history.hidden) history.open.delete(mark);
  return history;
}

/** Items that must be on one side together, as one's key says something of another's. */
interface Unit {
  items: Item[];
  files: string[];
  wasHidden: boolean;
  wasPublic: boolean;
}

function unitsOf(parts: Parts, { metrics, solver }: Benchmark, history: History): Unit[] {
  const marksOf = markerFor(parts);
  const scoredTogether = metrics.flatMap(({ per }) => per ?? []);
  const parents = new Map<string, string>();
  const rootOf = (mark: string): string => {
    let root = mark;
    while (parents.has(root)) root = parents.get(root) as string;
    if (root !== mark) parents.set(mark, root);
    return root;
  };
  for (const item of parts.items) {
    const links = [
      item.conflict && `set ${item.conflict.set}`,
      ...scoredTogether.map((facet) => item.facets?.[facet] && `facet ${facet} ${item.facets[facet]}`),
    ].filter((link) => typeof link === 'string');
    const root = rootOf(`file ${item.media.name}`);
    for (const mark of [...marksOf(item), ...links]) if (rootOf(mark) !== root) parents.set(rootOf(mark), root);
  }
  return [...Map.groupBy(parts.items, ({ media }) => rootOf(`file ${media.name}`)).values()].map((items) => {
    const marks = items.flatMap(marksOf);
    return {
      items,
      files: [...new Set(items.flatMap(askedMedia).map(({ name }) => name))].sort(),
      wasHidden: marks.some((mark) => history.hidden.has(mark)),
      wasPublic: marks.some((mark) => history.open.has(mark)) || items.some((item) => solver.showsKey?.(item)),
    };
  });
}

function flagged({ media }: Parts, units: Unit[]): ReleasedMedium[] {
  const names = new Set(units.flatMap(({ files }) => files));
  return media.map((medium) => (names.has(medium.name) ? { ...medium, hidden: true } : medium));
}

/** For the dataset as it is now. Videos that no version holds yet are withheld too, as the next one may hide them. */
export function unfrozenSplit(parts: Parts, benchmark: Benchmark, history: History, share: number): ReleasedMedium[] {
  const units = unitsOf(parts, benchmark, history);
  return flagged(
    parts,
    units.filter(({ wasHidden, wasPublic }) => wasHidden || (share > 0 && !wasPublic)),
  );
}

function refusal(message: string): AppError {
  return new AppError('input', `${message} If no earlier version or export was given to anyone, add --unpublished.`, {
    title: 'Were the keys published?',
    text: message,
    answers: [{ label: 'No earlier version or export was given to anyone', input: { unpublished: true } }],
  });
}

/** The media, with those flagged that were hidden before, and enough new ones to come nearest to `share` percent. */
export function chooseSplit(
  parts: Parts,
  benchmark: Benchmark,
  history: History,
  { share, seed }: { share: number; seed: number },
): ReleasedMedium[] {
  const units = unitsOf(parts, benchmark, history);
  const mixed = units.filter(({ wasHidden, wasPublic }) => wasHidden && wasPublic).flatMap(({ files }) => files);
  if (mixed.length)
    throw refusal(
      `Hidden and public questions now share a video or a set (${some(mixed)}). Part them, or reject the items that join them.`,
    );
  const sizeOf = (chosen: Unit[]) => chosen.reduce((sum, { files }) => sum + files.length, 0);
  const hidden = units.filter(({ wasHidden }) => wasHidden);
  let lacking = (share / 100) * sizeOf(units) - sizeOf(hidden);
  const fresh = units
    .filter(({ wasHidden, wasPublic }) => !wasHidden && !wasPublic)
    .map((unit) => ({ unit, draw: hashOf([seed, unit.files[0]]) }))
    .sort((a, b) => (a.draw < b.draw ? -1 : 1))
    .map(({ unit }) => unit);
  for (const unit of fresh) {
    if (unit.files.length > 2 * lacking) continue;
    hidden.push(unit);
    lacking -= unit.files.length;
  }
  if (share === 0 || hidden.length) return flagged(parts, hidden);
  const [smallest] = fresh.toSorted((a, b) => a.files.length - b.files.length);
  if (!smallest && history.open.size === 0)
    throw new AppError('input', 'No video can be hidden, as these questions cannot be asked without showing a key.');
  if (!smallest)
    throw refusal('No video can be hidden, as the keys of each are in an earlier version or export. Add new videos.');
  if (units.length === 1)
    throw new AppError(
      'input',
      `All the questions are joined by a video or a set, so ${share}% of the ${count(smallest.files.length, 'file')} cannot be hidden. Hide 100%, or add videos.`,
    );
  return flagged(parts, [smallest]);
}

/** Without the items and the files that are hidden in it, or in any version. */
export function publicPart<T extends Content>(content: T, { hidden }: Pick<History, 'hidden'>): T {
  const marksOf = markerFor(content);
  const items = sidesOf(content).open.filter((item) => !marksOf(item).some((mark) => hidden.has(mark)));
  const names = new Set(items.flatMap(askedMedia).map(({ name }) => name));
  return { ...content, items, media: content.media.filter(({ name }) => names.has(name)) };
}
