// Makes packs of an arena's battles or of a dataset's items: draws them, records who got what, and writes the folders.
import { randomBytes, randomInt } from 'node:crypto';
import { resolve } from 'node:path';
import { AppError } from '../../../shared/errors';
import type { MadePacks, PackRequest } from '../../../shared/packs/api';
import type { PackBody, PackKind } from '../../../shared/packs/content';
import { knownSpelling, personKey } from '../../../shared/people';
import { count, some } from '../../../shared/text';
import { statOf } from '../../formats/source';
import { checkpoint } from '../../formats/task';
import { safeName } from '../../formats/write';
import type { MediaService } from '../../media/service';
import { freeName } from '../../store/database';
import type { Pack, PackEntry } from '../../store/packs';
import type { Store } from '../../store/store';
import { type Draw, drawPacks, type Holdings } from './draw';
import { writePacks } from './folder';
import { faultIn, type Source } from './media';

/** Gives a pack's own ids, which tell nothing of what they stand for. */
export interface Labels {
  entry(subject: string, variant: string, assigned?: boolean): number;
  medium(source: Source): number;
}

/** What is being packed. A subject is a battle's uid or an item's id. */
export interface Packing {
  datasetId: number;
  kind: PackKind;
  noun: 'battle' | 'item';
  subjects: string[];
  mediaOf(subject: string): Source[];
  doneBy(person: string): Set<string>;
  bodyOf(pack: Pack, subjects: string[], labels: Labels): PackBody;
  /** Called in the transaction that records the pack. */
  onGiven?(person: string, subjects: string[]): void;
}

/** Draws again until every drawn subject has media that can be read. Only the drawn ones are opened. */
async function drawReadable(media: MediaService, { mediaOf }: Packing, draw: Draw) {
  const faults = new Map<string, string | undefined>();
  const lacking = (subject: string) => mediaOf(subject).find(({ path }) => !statOf(path));
  for (const subject of draw.subjects)
    if (lacking(subject)) faults.set(subject, `${lacking(subject)?.path} is missing.`);
  for (;;) {
    const drawn = drawPacks({ ...draw, subjects: draw.subjects.filter((subject) => !faults.get(subject)) });
    const all = [...new Set([...drawn.values()].flat())];
    for (const subject of all.filter((one) => !faults.has(one))) {
      await checkpoint(0);
      const found = await Promise.all(mediaOf(subject).map((source) => faultIn(media, source)));
      faults.set(subject, found.find(Boolean));
    }
    if (!all.some((subject) => faults.get(subject)))
      return { drawn, faults: [...faults.values()].filter((fault) => fault !== undefined) };
  }
}

function labelled(store: Store, packing: Packing, pack: Pack, subjects: string[]) {
  const known = new Map(store.packs.entries(pack).map(({ id, subject, variant }) => [`${variant} ${subject}`, id]));
  const entries: PackEntry[] = [];
  const media = new Map<string, { id: number; source: Source }>();
  const body = packing.bodyOf(pack, subjects, {
    entry(subject, variant, assigned = true) {
      const id = known.get(`${variant} ${subject}`) ?? randomInt(1, 2 ** 47);
      entries.push({ id, subject, variant, assigned });
      return id;
    },
    medium(source) {
      const key = JSON.stringify(source);
      if (!media.has(key)) media.set(key, { id: media.size + 1, source });
      return media.get(key)?.id as number;
    },
  });
  const content = { ...body, uid: pack.uid, person: pack.person };
  return { pack, subjects, entries, content, media: [...media.values()].map(({ source }) => source) };
}

/** All that each person has been given, in packs of any kind. */
export function givenIn(store: Store, datasetId: number): Holdings {
  const byPerson = Map.groupBy(store.packs.of(datasetId), ({ person }) => person);
  return new Map(
    [...byPerson].map(([person, packs]) => [person, new Set(packs.flatMap((pack) => [...store.packs.assigned(pack)]))]),
  );
}

export async function makePacks(
  { store, media }: { store: Store; media: MediaService },
  packing: Packing,
  request: PackRequest,
): Promise<MadePacks> {
  const { datasetId, kind, noun, subjects } = packing;
  const earlier = store.packs.of(datasetId);
  const known = [...earlier.map(({ person }) => person), ...store.drafts.people()];
  const people = [...new Map(request.people.map((name) => [personKey(name), knownSpelling(name, known)])).values()];
  const given = givenIn(store, datasetId);
  const done = new Map(people.map((person) => [person, packing.doneBy(person)]));
  const { drawn, faults } = await drawReadable(media, packing, { ...request, people, subjects, given, done });

  const warnings = faults.length
    ? [`${count(faults.length, `${noun} is`, `${noun}s are`)} left out: ${some([...new Set(faults)], 2)}`]
    : [];
  const idle = people.filter((person) => drawn.get(person)?.length === 0);
  const advice =
    faults.length === subjects.length
      ? 'Locate the media first.'
      : `Each has been done by them, or is in another person’s pack. With a count, ${noun}s are shared.`;
  if (idle.length) warnings.push(`No ${noun} is left for ${some(idle)}. ${advice}`);
  if (idle.length === people.length) throw new AppError('input', warnings.join(' '));

  const taken = new Set<string>();
  const pathOf = (person: string) => {
    const name = freeName(`pack-${safeName(person)}`, (other) => taken.has(other.toLowerCase()));
    taken.add(name.toLowerCase());
    return request.apart || people.length > 1 ? resolve(request.out, name) : resolve(request.out);
  };
  const folders = [...drawn].flatMap(([person, chosen]) => {
    const own = earlier.find((pack) => pack.kind === kind && pack.person === person);
    const pack = own ?? { uid: randomBytes(16).toString('hex'), datasetId, kind, person };
    return chosen.length ? { ...labelled(store, packing, pack, chosen), path: pathOf(person) } : [];
  });
  const sizes = await writePacks(media, folders, request.force, () =>
    store.db.write(() => {
      for (const { pack, entries, subjects } of folders) {
        store.packs.save(pack, entries);
        packing.onGiven?.(pack.person, subjects);
      }
    }),
  );
  const holdings = [...givenIn(store, datasetId)];
  const packs = folders.map(({ pack: { person }, path, subjects }, index) => {
    const isShared = (subject: string) => holdings.some(([other, held]) => other !== person && held.has(subject));
    const shared = subjects.filter(isShared).length;
    return { person, path, count: subjects.length, shared, bytes: sizes[index] as number };
  });
  return { packs, warnings };
}

/** Returns how many subjects the person no longer has to do. */
export function withdrawPacks(store: Store, datasetId: number, name: string, doneBy: Packing['doneBy']): number {
  const packs = store.packs.of(datasetId).filter(({ person }) => personKey(person) === personKey(name));
  if (packs.length === 0) throw new AppError('not-found', `No pack has been made for ${name}.`);
  const withdrawn = packs.flatMap((pack) => {
    const done = doneBy(pack.person);
    const open = store.packs.entries(pack).filter(({ subject, assigned }) => assigned && !done.has(subject));
    store.packs.save(
      pack,
      open.map((entry) => ({ ...entry, assigned: false })),
    );
    return open.map(({ subject }) => subject);
  });
  return new Set(withdrawn).size;
}
