// What lies inside the gaze's ring during a stretch of video, and what lies outside it, as pictures in the cache.
import { AppError } from '../../shared/errors';
import { type Point, ringRadius } from '../../shared/gaze';
import { fitInside, type Size } from '../../shared/geometry';
import type { GazeSource } from '../../shared/requests';
import { frameRange } from '../../shared/timeline';
import type { FileCache } from '../store/file-cache';
import { revisionOf } from './corrections';
import { decodeFrames } from './decode';
import { inputOf, type Video } from './frame-source';
import { gazeTrack, overlayKey } from './gaze-track';
import { encodeJpeg } from './pictures';

/** Where in the stretch the frames are taken, and their long side. The crop is cut from a larger frame, to keep its detail. */
const VIEWS = { inside: { at: [0.5], side: 1920 }, outside: { at: [0.1, 0.5, 0.9], side: 768 } };

/** The square around the ring. Whatever is outside the ring, or off the frame, is black. */
function ringOnly(rgb: Buffer, { width, height }: Size, [cx, cy]: Point, radius: number): Promise<Buffer> {
  const side = 2 * Math.ceil(radius);
  const crop = Buffer.alloc(side * side * 3);
  const [left, top] = [Math.round(cx) - side / 2, Math.round(cy) - side / 2];
  for (let y = Math.max(0, top); y < Math.min(height, top + side); y++) {
    const [from, to] = chord(y, [cx, cy], radius, width);
    const first = Math.max(from, left);
    if (to > first)
      rgb.copy(
        crop,
        3 * ((y - top) * side + first - left),
        3 * (y * width + first),
        3 * (y * width + Math.min(to, left + side)),
      );
  }
  return encodeJpeg(crop, { width: side, height: side });
}

function withoutRing(rgb: Buffer, size: Size, centre: Point, radius: number): Promise<Buffer> {
  for (let y = 0; y < size.height; y++) {
    const [from, to] = chord(y, centre, radius, size.width);
    rgb.fill(0, 3 * (y * size.width + from), 3 * (y * size.width + to));
  }
  return encodeJpeg(rgb, size);
}

/** The columns of row `y` that the disc covers. */
function chord(y: number, [cx, cy]: Point, radius: number, width: number): [from: number, to: number] {
  const half = Math.sqrt(Math.max(0, radius ** 2 - (y + 0.5 - cy) ** 2));
  return [Math.max(0, Math.round(cx - half)), Math.min(width, Math.round(cx + half))];
}

/** How many pictures `ringViews` gives for a video of this size, and how large. */
export function ringViewShape(video: Size, side: keyof typeof VIEWS): { pictures: number; size: Size } {
  const frame = fitInside(video, VIEWS[side].side);
  const ring = 2 * Math.ceil(ringRadius({}, frame.width));
  return { pictures: VIEWS[side].at.length, size: side === 'inside' ? { width: ring, height: ring } : frame };
}

/** Returns the pictures' paths. */
export async function ringViews(
  cache: FileCache,
  video: Video,
  source: GazeSource,
  { start, end }: { start: number; end: number },
  side: keyof typeof VIEWS,
): Promise<string[]> {
  const { path, probe, fingerprint } = video;
  const { points } = await gazeTrack(video, source);
  const [first, last] = frameRange(probe.times, start, end);
  const tracked = points.slice(first, last + 1).flatMap((point, offset) => (point ? first + offset : []));
  if (tracked.length === 0)
    throw new AppError(
      'media',
      `${source.path} has no gaze from ${start} to ${end} s. Change the episode's times, or write its objects yourself.`,
    );
  const indices = [...new Set(VIEWS[side].at.map((share) => tracked[Math.floor(share * tracked.length)] as number))];
  const look = [side, await overlayKey(cache, video, { source, ring: {} }), revisionOf(probe)]
    .filter(Boolean)
    .join('-');
  const name = (index: number) => `${fingerprint}/${look}-${index}.jpg`;
  const size = fitInside(probe, VIEWS[side].side);
  const absent = indices.filter((index) => !cache.touch(name(index)));
  for await (const { index, picture: pixels } of decodeFrames({ path: inputOf(video), probe, size }, absent)) {
    const [x, y] = points[index] as Point;
    const draw = side === 'inside' ? ringOnly : withoutRing;
    cache.write(name(index), await draw(pixels, size, [x * size.width, y * size.height], ringRadius({}, size.width)));
  }
  const drawn = indices.map(name).filter((entry) => cache.has(entry));
  if (drawn.length === 0)
    throw new AppError(
      'media',
      `No frame of ${path} from ${start} to ${end} s could be decoded and kept. Check the video, and the free space.`,
    );
  return drawn.map((entry) => cache.path(entry));
}
