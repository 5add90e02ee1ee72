// Figures that take every item or reply to work out, kept in the cache so that a list of datasets or runs opens at once.
import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { hashOf } from '../formats/hash';
import type { Store } from '../store/store';

const UNBUILT = randomUUID();

/**
 * Differs for other `inputs`, in another database, and after any change to the code that can move a figure. The build
 * puts in a digest of that code (`bin/setup/scoring-digest.js`). Run from its sources, a process trusts only itself.
 */
export function derivedStamp({ db }: Store, inputs: unknown): string {
  const code = process.env.FRAMEJUDGE_SCORING_DIGEST ?? UNBUILT;
  return hashOf([code, statSync(db.file, { throwIfNoEntry: false })?.birthtimeMs, db.generation, inputs]);
}

/** What `derived` last gave for these `inputs`, if the cache still has it. */
export function keptValue<T>(store: Store, name: string, inputs: unknown): T | undefined {
  const kept = store.cache.readJson<{ stamp: string; value: T }>(`derived/${name}.json`);
  return kept?.stamp === derivedStamp(store, inputs) ? kept.value : undefined;
}

export function derived<T>(store: Store, name: string, inputs: unknown, derive: () => T): T {
  // What a transaction has written may yet be rolled back.
  if (store.db.inTransaction) return derive();
  const kept = keptValue<T>(store, name, inputs);
  if (kept !== undefined) return kept;
  const value = derive();
  store.cache.write(`derived/${name}.json`, JSON.stringify({ stamp: derivedStamp(store, inputs), value }));
  return value;
}

/** After a purge: cached grades hold the start of each reply, and its labels. */
export function forgetRemoved({ cache, datasets, runs }: Store): void {
  const names = [...datasets.list().map(({ id }) => `dataset-${id}`), ...runs.list().map(({ id }) => `run-${id}`)];
  const folder = cache.path('derived');
  for (const file of existsSync(folder) ? readdirSync(folder) : [])
    if (!names.includes(/^[a-z]+-\d+/.exec(file)?.[0] ?? '')) rmSync(join(folder, file), { force: true });
}
