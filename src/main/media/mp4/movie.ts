// The movie box of an MP4 or MOV file, which describes its tracks.
import { type FileHandle, open } from 'node:fs/promises';
import { type Box, boxesIn, boxHeader, findBox, needBox } from './boxes';

const LARGEST_READ = 2 ** 28;
/** One read of this size takes in the small boxes that open a file, or a short clip's whole movie box. */
const BLOCK = 2 ** 14;
/** The fields of a video's sample description that come before its boxes. */
export const VIDEO_FIELDS = 78;

export async function readBytes(file: FileHandle, from: number, length: number): Promise<Buffer> {
  if (length > LARGEST_READ) throw new RangeError('That is too much to read at once.');
  const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(length), 0, length, from);
  return buffer.subarray(0, bytesRead);
}

async function readMovie(file: FileHandle, fileSize: number): Promise<Box | undefined> {
  let block: { from: number; bytes: Buffer } = { from: 0, bytes: Buffer.alloc(0) };
  const bytesAt = async (from: number, length: number) => {
    if (from + length > block.from + block.bytes.length)
      block = { from, bytes: await readBytes(file, from, Math.max(length, BLOCK)) };
    return block.bytes.subarray(from - block.from, from - block.from + length);
  };
  for (let at = 0; at < fileSize; ) {
    const { type, size } = boxHeader(await bytesAt(at, 16), 0, fileSize - at);
    if (at === 0 && type !== 'ftyp') return undefined;
    if (type === 'moov') return boxesIn(await bytesAt(at, size))[0];
    at += size;
  }
}

/** Undefined for any other kind of file, and for one that is damaged or cannot be read: ffmpeg then says what is wrong. */
export async function withMovie<T>(
  path: string,
  read: (movie: Box, file: FileHandle, fileSize: number) => T | Promise<T>,
): Promise<T | undefined> {
  const file = await open(path).catch(() => undefined);
  if (!file) return undefined;
  try {
    const { size } = await file.stat();
    const movie = await readMovie(file, size);
    return movie && (await read(movie, file, size));
  } catch (error) {
    if (error instanceof RangeError || (error as NodeJS.ErrnoException).syscall) return undefined;
    throw error;
  } finally {
    await file.close();
  }
}

/** In a second, from a movie's or a track's media header. */
export const ticksIn = ({ content }: Box): number => content.readUInt32BE(content[0] === 1 ? 20 : 12);

/** The length that a movie with a picture states. One that comes in fragments states only that of the first. */
export function statedLength(movie: Box): number | undefined {
  if (findBox(movie, 'mvex') || tracksOf(movie, 'vide').length === 0) return undefined;
  const header = needBox(movie, 'mvhd');
  const ticks = header.content[0] === 1 ? Number(header.content.readBigInt64BE(24)) : header.content.readInt32BE(16);
  return ticks > 0 && ticksIn(header) > 0 ? ticks / ticksIn(header) : undefined;
}

export const tracksOf = (movie: Box, kind: 'vide' | 'soun'): Box[] =>
  boxesIn(movie.content).filter(
    (box) => box.type === 'trak' && needBox(box, 'mdia', 'hdlr').content.toString('latin1', 8, 12) === kind,
  );
export const tablesOf = (track: Box): Box => needBox(track, 'mdia', 'minf', 'stbl');
export const descriptionsOf = (track: Box): Box[] => boxesIn(needBox(tablesOf(track), 'stsd').content.subarray(8));
