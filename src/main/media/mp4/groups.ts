// Which packets a decoder needs for the wanted frames: each group of pictures from its keyframe to its last wanted
// frame, less the unwanted frames that nothing is predicted from.
import { open } from 'node:fs/promises';
import { frameAt } from '../../../shared/timeline';
import { changesPicture, roleOf } from './h264';
import { readBytes } from './movie';
import type { Track } from './track';

export interface Group {
  /** The keyframe's packet. */
  first: number;
  last: number;
  /** The frame that each wanted packet holds. */
  wanted: Map<number, number>;
}

/** One read takes in this much, sound and all. */
const READ_BYTES = 2 ** 19;
/** A keyframe's parameter sets and messages come before its slices. */
const HEAD_BYTES = 4096;

/** Whether the track's description holds for all of it: no keyframe brings a rotation or a size of its own. */
export async function isUniform(path: string, { keys, offsets, sizes, setup, opening }: Track): Promise<boolean> {
  if (keys.length === 1) return !changesPicture(opening.subarray(0, HEAD_BYTES), setup);
  const file = await open(path);
  try {
    for (const key of keys) {
      const head = await readBytes(file, offsets[key] as number, Math.min(HEAD_BYTES, sizes[key] as number));
      if (changesPicture(head, setup)) return false;
    }
    return true;
  } finally {
    await file.close();
  }
}

/** In the order in which `frames` first names each. */
export function groupsFor({ packetOf, keys }: Track, frames: Iterable<number>): Group[] {
  const groups = new Map<number, Group>();
  for (const frame of frames) {
    const packet = packetOf[frame] as number;
    const first = keys[frameAt(keys, packet)] as number;
    const group = groups.get(first) ?? { first, last: packet, wanted: new Map() };
    group.last = Math.max(group.last, packet);
    group.wanted.set(packet, frame);
    groups.set(first, group);
  }
  return [...groups.values()];
}

/** Yields the group's needed packets, a read at a time. It ends early where the group cannot be decoded by itself. */
export async function* neededPackets(
  path: string,
  { offsets, sizes, setup }: Track,
  { first, last, wanted }: Group,
): AsyncGenerator<{ packet: number; bytes: Buffer }[]> {
  const startOf = (packet: number) => offsets[packet] as number;
  const endOf = (packet: number) => startOf(packet) + (sizes[packet] as number);
  const file = await open(path);
  try {
    for (let from = first, to = first; from <= last; from = ++to) {
      while (to < last && startOf(to + 1) >= endOf(to) && endOf(to + 1) - startOf(from) <= READ_BYTES) to += 1;
      const span = await readBytes(file, startOf(from), endOf(to) - startOf(from));
      const needed = [];
      for (let packet = from; packet <= to; packet++) {
        const bytes = span.subarray(startOf(packet) - startOf(from), endOf(packet) - startOf(from));
        const role = roleOf(bytes, setup);
        if (role.irregular || bytes.length !== sizes[packet] || (packet === first && !role.startsAfresh)) return;
        if (role.isReference || wanted.has(packet)) needed.push({ packet, bytes });
      }
      if (needed.length) yield needed;
    }
  } finally {
    await file.close();
  }
}
