// Figures that take every item or reply to work out, kept in the cache so that a list of datasets or runs opens at once.
import { readFileSync, statSync } from 'node:fs';
import { hashOf } from '../formats/hash';
import type { Store } from '../store/store';

let build: string | undefined;

function keptFor<T>({ cache, db }: Store, name: string, inputs: unknown) {
  // A new reader must rescore every run. The bundle that holds this code names the other bundles by their content.
  build ??= hashOf(readFileSync(import.meta.filename, 'latin1'));
  const stamp = hashOf([build, statSync(db.file, { throwIfNoEntry: false })?.birthtimeMs, db.generation, inputs]);
  const file = `derived/${name}.json`;
  const kept = cache.readJson<{ stamp: string; value: T }>(file);
  return { file, stamp, kept: kept?.stamp === stamp ? kept : undefined };
}

export const isDerived = (store: Store, name: string, inputs: unknown): boolean =>
  keptFor(store, name, inputs).kept !== undefined;

/** What `derive` gave when it last ran on this `inputs`, in this database and this build of FrameJudge; else its new result. */
export function derived<T>(store: Store, name: string, inputs: unknown, derive: () => T): T {
  // What a transaction has written may yet be rolled back.
  if (store.db.inTransaction) return derive();
  const { file, stamp, kept } = keptFor<T>(store, name, inputs);
  if (kept) return kept.value;
  const value = derive();
  store.cache.write(file, JSON.stringify({ stamp, value }));
  return value;
}
