// Some benchmarks publish a video as a folder of JPEG frames. They are joined, with no pixel changed, into one Motion JPEG file.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { AppError } from '../../shared/errors';

export const JOINED_EXTENSION = '.avi';

const words = (...values: number[]): Buffer => Buffer.from(Uint32Array.from(values).buffer);
const tag = (name: string): Buffer => Buffer.from(name, 'latin1');
function chunk(name: string, ...parts: Buffer[]): Buffer {
  const size = parts.reduce((sum, { length }) => sum + length, 0);
  return Buffer.concat([tag(name), words(size), ...parts, Buffer.alloc(size % 2)]);
}

/** From the JPEG's start-of-frame segment. */
function sizeOf(jpeg: Buffer): [width: number, height: number] | undefined {
  for (let at = 2; at + 9 <= jpeg.length && jpeg[at] === 0xff; at += 2 + jpeg.readUInt16BE(at + 2))
    if ([0xc0, 0xc1, 0xc2].includes(jpeg[at + 1] as number))
      return [jpeg.readUInt16BE(at + 7), jpeg.readUInt16BE(at + 5)];
  return undefined;
}

/** In the order of their numbers. */
export const framesIn = (folder: string): string[] =>
  readdirSync(folder)
    .filter((name) => /^[^.].*\.jpe?g$/i.test(name))
    .sort((a, b) => a.localeCompare(b, 'en', { numeric: true }))
    .map((name) => join(folder, name));

/** An AVI file. It is written here, and not by ffmpeg, so that its bytes, and with them its request keys, are the same everywhere. */
export function joinFrames(folder: string, perSecond: number): Buffer {
  const jpegs = framesIn(folder).map((path) => readFileSync(path));
  const size = jpegs[0] && sizeOf(jpegs[0]);
  if (!size) throw new AppError('media', `${folder} does not begin with a JPEG frame. Unpack or download it again.`);
  const [width, height] = size;
  const [hasIndex, isKeyFrame] = [0x10, 0x10];
  const frames = jpegs.map((jpeg) => chunk('00dc', jpeg));
  let offset = 4;
  const index = frames.flatMap((frame, position) => {
    offset += frame.length;
    return [tag('00dc'), words(isKeyFrame, offset - frame.length, jpegs[position]?.length ?? 0)];
  });
  const stream = [
    chunk('strh', tag('vidsMJPG'), words(0, 0, 0, 1000, Math.round(1000 * perSecond), 0, jpegs.length, 0, 0, 0, 0, 0)),
    chunk('strf', words(40, width, height, 1 + (24 << 16)), tag('MJPG'), words(0, 0, 0, 0, 0)),
  ];
  const header = chunk(
    'avih',
    words(1e6 / perSecond, 0, 0, hasIndex, jpegs.length, 0, 1, 0, width, height, 0, 0, 0, 0),
  );
  return chunk(
    'RIFF',
    tag('AVI '),
    chunk('LIST', tag('hdrl'), header, chunk('LIST', tag('strl'), ...stream)),
    chunk('LIST', tag('movi'), Buffer.concat(frames)),
    chunk('idx1', Buffer.concat(index)),
  );
}
