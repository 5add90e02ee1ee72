// What the benchmarks share when they write their questions out.

import { posix } from 'node:path';
import type { Item, Question } from '../../shared/items';
import { allMedia } from '../../shared/items';
import type { JsonObject } from '../formats/json';
import { safeName } from '../formats/write';
import { freeName } from '../store/database';

export { fileName as baseName } from '../../shared/text';

/** Whether a medium's name, taken as a path, stays within the folder that it starts from. */
export const staysInside = (name: string): boolean =>
  !/^[A-Za-z]:|\\/.test(name) && name.split('/').every((part) => !['', '.', '..'].includes(part));

/** Each medium that the items name, once. */
export const mediaNames = (items: Item[]): string[] => [...new Set(items.flatMap(allMedia).map(({ name }) => name))];

/** Neither a way up, nor what Windows takes for a stream or refuses. */
const isPlain = (part: string): boolean => !/^[. ]*$|[\p{Cc}\\:*?"<>|]/u.test(part);

/** A path for each name. Two that want the same one are numbered apart, also on a disk that ignores case. */
export function placeMedia(names: Iterable<string>, wanted: (name: string) => string): Map<string, string> {
  const taken = new Set<string>();
  const paths = [...new Set(names)].map((name) => {
    const path = wanted(name)
      .split('/')
      .map((part) => (isPlain(part) ? part : safeName(part)))
      .join('/');
    const ending = posix.extname(path);
    const stem = freeName(path.slice(0, path.length - ending.length), (free) =>
      taken.has((free + ending).toLowerCase()),
    );
    taken.add((stem + ending).toLowerCase());
    return [name, stem + ending] as const;
  });
  return new Map(paths);
}

/** Tells whether a source's own wording still says what the item does, and so can be written as it was. */
export function sameQuestion(a: Question, b: Question): boolean {
  const said = ({ kind, question, options, key }: Question) =>
    JSON.stringify([kind, question, options.map(({ label, text }) => [label, text]), key]);
  return said(a) === said(b);
}

export const without = (record: JsonObject, fields: string[]): JsonObject =>
  Object.fromEntries(Object.entries(record).filter(([field]) => !fields.includes(field)));
