// An arena's videos. A battle names its video by an id, and an id stays with the content that it was first given to.
import { basename, dirname, resolve } from 'node:path';
import PQueue from 'p-queue';
import { isMedium, relinkFolder } from '../datasets/relink';
import type { Services } from '../eval/services';
import { isFile } from '../formats/source';
import { type Library, lengthGroupOf, longVideoBenchAt, scanVideos } from '../media/library';
import { freeName } from '../store/database';
import type { MediaFile } from '../store/datasets';
import type { Store } from '../store/store';

async function isOtherVideo(services: Services, file: MediaFile, path: string): Promise<boolean> {
  const known = await isMedium(services, file, path);
  if (known !== undefined || file.path === path || !isFile(file.path)) return known === false;
  const { fingerprints } = services.media;
  return (await fingerprints.ifPresent(file.path)) !== (await fingerprints.ifPresent(path));
}

/** The library's videos that must have another id in this arena than their own, with that id. */
export async function idsIn(services: Services, arenaId: number, library: Library): Promise<Map<string, string>> {
  const known = services.store.datasets.media(arenaId);
  const byPath = Map.groupBy(known.values(), (file) => file.path);
  const taken = new Set([...known.keys(), ...library.keys()]);
  const ids = new Map<string, string>();
  for (const [name, { path }] of library) {
    const namesake = known.get(name);
    let id = namesake || !isFile(path) ? undefined : name;
    for (const file of isFile(path) ? [namesake, ...(byPath.get(path) ?? [])].reverse() : []) {
      // A video that nobody has asked about simply takes its file's new content.
      const isUnused = file?.path === path && file.fingerprint === null;
      if (file && (isUnused || !(await isOtherVideo(services, file, path)))) id = file.name;
    }
    id ??= isFile(path) ? freeName(`${basename(dirname(path))}/${name}`, (candidate) => taken.has(candidate)) : name;
    taken.add(id);
    if (id !== name) ids.set(name, id);
  }
  return ids;
}

/** Gives a length group to each video that has none, in the library or among those `known`. */
export async function measureVideos(library: Library, known?: Map<string, MediaFile>): Promise<void> {
  const unmeasured = [...library].filter(
    ([name, { path, info }]) => !info.length && !known?.get(name)?.info.length && isFile(path),
  );
  await new PQueue({ concurrency: 4 }).addAll(
    unmeasured.map(([, { path, info }]) => async () => {
      info.length = await lengthGroupOf(path);
    }),
  );
}

export function saveVideos(store: Store, arenaId: number, library: Library): void {
  const known = store.datasets.media(arenaId);
  store.db.write(() => {
    store.datasets.linkMedia(arenaId, new Map([...library].map(([name, { path }]) => [name, path])));
    for (const [name, { info }] of library)
      store.datasets.describeMedia(arenaId, name, { ...info, topic: known.get(name)?.info.topic ?? info.topic });
  });
}

async function addVideos(store: Store, arenaId: number, library: Library): Promise<void> {
  await measureVideos(library, store.datasets.media(arenaId));
  saveVideos(store, arenaId, library);
}

/** Looks for the arena's own videos in a folder, and adds no others. Returns how many were found. */
export async function linkVideos(services: Services, arenaId: number, path: string, force?: boolean): Promise<number> {
  const { store } = services;
  const folder = longVideoBenchAt(resolve(path)) ?? (isFile(path) ? dirname(path) : path);
  const { found } = await relinkFolder(services, arenaId, folder, [...store.datasets.media(arenaId).values()], force);
  const present = [...store.datasets.media(arenaId)].filter(([, file]) => isFile(file.path));
  await addVideos(store, arenaId, new Map(present));
  return found;
}

/**
 * A video that has never been at hand is taken from LongVideoBench, whose ids are unique, or from the other arenas that hold
 * one of its questions, if they all have the same file. One with no question yet is taken from those that hold any question of the arena.
 */
export async function linkKnownVideos(store: Store, arenaId: number): Promise<void> {
  const missing = [...store.datasets.media(arenaId).values()].filter(
    (file) => (file.size ?? file.fingerprint) === null && !isFile(file.path),
  );
  if (missing.length === 0) return;
  const askedIn = (id: number) => store.battles.questions(id).filter(({ question }) => question !== '');
  const textOf = ({ videoId, persona, question }: { videoId: string; persona: string; question: string }) =>
    JSON.stringify([videoId, persona, question]);
  const questions = askedIn(arenaId);
  const asked = new Set(questions.map(textOf));
  const askedAbout = new Set(questions.map(({ videoId }) => videoId));
  const elsewhere = store.arenas.list().flatMap(({ id, source }) => {
    const hasUniqueIds = longVideoBenchAt(source) !== undefined;
    const shared = new Set(askedIn(id).flatMap((question) => (asked.has(textOf(question)) ? question.videoId : [])));
    return [...store.datasets.media(id).values()].filter(
      (file) =>
        (hasUniqueIds || shared.has(file.name) || (shared.size > 0 && !askedAbout.has(file.name))) && isFile(file.path),
    );
  });
  const byName = Map.groupBy(elsewhere, (file) => file.name);
  const benchmark = process.env.LVB_PATH ? scanVideos(process.env.LVB_PATH) : undefined;
  const found = missing.flatMap(({ name }) => {
    const [first, ...others] = byName.get(name) ?? [];
    const video = first && others.every(({ path }) => path === first.path) ? first : benchmark?.get(name);
    return video && isFile(video.path) ? [[name, video] as const] : [];
  });
  await addVideos(store, arenaId, new Map(found));
}
