// The ways in which a dataset's items can be sliced: its facets, its source's columns, lengths and the number of options.
import { AppError } from '../../../shared/errors';
import type { Item } from '../../../shared/items';
import { some } from '../../../shared/text';
import { fieldName } from '../../formats/records';
import type { Services } from '../services';

/** By name, each giving an item's values: none, one, or several tags. */
export type Dimensions = Map<string, (item: Item) => string[]>;

const [VIDEO_LENGTH, WINDOW] = ['video length', 'window'];
/** A column with more texts than this holds ids or prose. */
const MOST_TEXTS = 60;
/** A column with more numbers than this is cut at its quartiles. */
const MOST_NUMBERS = 12;
const LENGTHS = [5, 10, 30, 60, 180, 600, 1800];

const lengthText = (seconds: number): string => (seconds < 60 ? `${seconds} s` : `${seconds / 60} min`);

/** `edges` ascend, and each belongs to the bin above it. */
function binOf(value: number | undefined, edges: number[], text: (edge: number) => string): string[] {
  if (value === undefined || Number.isNaN(value)) return [];
  const above = edges.findIndex((edge) => value < edge);
  if (above < 0) return [`${text(edges.at(-1) as number)} or more`];
  const upper = text(edges[above] as number);
  return [above === 0 ? `under ${upper}` : `${text(edges[above - 1] as number)} to ${upper}`];
}

const cellTexts = (cell: unknown): string[] => [
  ...new Set(
    [cell]
      .flat()
      .flatMap((value) => (['string', 'number', 'boolean'].includes(typeof value) && String(value).trim()) || []),
  ),
];

function columnSlicer(items: Item[], name: string): ((item: Item) => string[]) | undefined {
  const textsOf = (item: Item) => cellTexts(item.extra[name]);
  const texts = items.flatMap(textsOf);
  const distinct = new Set(texts).size;
  const numbers = texts.map(Number).sort((a, b) => a - b);
  if (distinct <= MOST_NUMBERS || texts.length > items.length || numbers.some(Number.isNaN))
    return distinct <= MOST_TEXTS ? textsOf : undefined;
  const quartile = (part: number) => Number((numbers[Math.floor(part * numbers.length)] as number).toPrecision(4));
  const edges = [...new Set([0.25, 0.5, 0.75].map(quartile))];
  return (item) => textsOf(item).flatMap((text) => binOf(Number(text), edges, String));
}

function varies(items: Item[], valuesOf: (item: Item) => string[]): boolean {
  const first = items[0] && valuesOf(items[0]).join();
  return items.some((item) => valuesOf(item).join() !== first);
}

/** `lengths` gives videos' seconds by their names. */
function byLength(lengths: Map<string, number>): Dimensions {
  const window = ({ media: { name, start, end } }: Item) =>
    start === undefined && end === undefined ? undefined : (end ?? lengths.get(name) ?? Number.NaN) - (start ?? 0);
  return new Map([
    [VIDEO_LENGTH, ({ media }) => binOf(lengths.get(media.name), LENGTHS, lengthText)],
    [WINDOW, (item) => binOf(window(item), LENGTHS, lengthText)],
  ]);
}

/** All that the items alone give. A dataset's list of items is a new one after each change. */
const known = new WeakMap<Item[], Dimensions>();

function ownDimensions(items: Item[]): Dimensions {
  const namesIn = (fields: (item: Item) => object | undefined) => [
    ...new Set(items.flatMap((item) => Object.keys(fields(item) ?? {}))),
  ];
  const dimensions: Dimensions = new Map([
    ['task', ({ task }) => [task]],
    ['group', ({ groups }) => groups],
    ['subgroup', ({ subgroup }) => cellTexts(subgroup)],
    ...byLength(new Map()),
    ['options', ({ options }) => (options.length ? [String(options.length)] : [])],
  ]);
  const first = items.find(({ media }) => media.kind === 'video')?.media.name;
  const mayVary: Record<string, (item: Item) => boolean> = {
    [VIDEO_LENGTH]: ({ media }) => media.kind === 'video' && media.name !== first,
    [WINDOW]: ({ media }) => media.start !== undefined && media.end === undefined,
  };
  for (const [name, valuesOf] of dimensions)
    if (!varies(items, valuesOf) && !(mayVary[name] && items.some(mayVary[name]))) dimensions.delete(name);
  const add = (name: string, valuesOf: ((item: Item) => string[]) | undefined) => {
    if (valuesOf && varies(items, valuesOf))
      dimensions.set(dimensions.has(name) || [VIDEO_LENGTH, WINDOW].includes(name) ? `${name} column` : name, valuesOf);
  };
  for (const name of namesIn(({ facets }) => facets)) add(name, ({ facets }) => cellTexts(facets?.[name]));
  for (const name of namesIn(({ extra }) => extra)) add(name, columnSlicer(items, name));
  return dimensions;
}

/** Those in which all the items agree are left out, but for any where it would take the videos' lengths to tell. */
export function dimensionsOf(items: Item[], lengths = new Map<string, number>()): Dimensions {
  const own = known.get(items) ?? ownDimensions(items);
  known.set(items, own);
  return new Map([...own, ...[...byLength(lengths)].filter(([name]) => own.has(name))]);
}

/** Of the whole dataset, so that a slice is the same in every run. Reading the videos' lengths takes a while the first time. */
export async function datasetDimensions(
  { store, media }: Services,
  datasetId: number,
  withLengths = true,
): Promise<Dimensions> {
  const { list } = store.datasets.items(datasetId);
  if (!withLengths) return dimensionsOf(list);
  const files = store.datasets.media(datasetId);
  const videos = new Set(list.flatMap(({ media }) => (media.kind === 'video' ? media.name : [])));
  const lengths = new Map<string, number>();
  await Promise.all(
    [...videos].map(async (name) => {
      const seconds = await media.seconds(files.get(name)?.path ?? name);
      if (seconds !== undefined) lengths.set(name, seconds);
    }),
  );
  return dimensionsOf(list, lengths);
}

export const needsLengths = (name: string): boolean => [VIDEO_LENGTH, WINDOW].map(fieldName).includes(fieldName(name));

/** However its case, spaces and hyphens are typed. */
export function dimensionNamed(dimensions: Dimensions, typed: string): string {
  const names = [...dimensions.keys()];
  const name = names.find((known) => known === typed) ?? names.find((known) => fieldName(known) === fieldName(typed));
  if (name !== undefined) return name;
  throw new AppError(
    'input',
    `These items do not differ in "${typed}". ${names.length ? `They do in: ${some(names, 30)}.` : ''}`.trim(),
  );
}
