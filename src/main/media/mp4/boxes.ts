// The boxes that an MP4 file is made of: a size, a four-letter type, and content that may be more boxes.

export interface Box {
  type: string;
  whole: Buffer;
  content: Buffer;
}

/** `room` is how many bytes are left from `at`, which a size of 0 stands for. */
export function boxHeader(bytes: Buffer, at: number, room: number): { type: string; size: number; header: number } {
  const short = bytes.readUInt32BE(at);
  const [size, header] = short === 1 ? [Number(bytes.readBigUInt64BE(at + 8)), 16] : [short || room, 8];
  if (size < header || size > room) throw new RangeError('A box does not fit its place.');
  return { type: bytes.toString('latin1', at + 4, at + 8), size, header };
}

export function boxesIn(bytes: Buffer): Box[] {
  const boxes: Box[] = [];
  for (let at = 0; at + 8 <= bytes.length; ) {
    const { type, size, header } = boxHeader(bytes, at, bytes.length - at);
    boxes.push({ type, whole: bytes.subarray(at, at + size), content: bytes.subarray(at + header, at + size) });
    at += size;
  }
  return boxes;
}

export function findBox(parent: Box | undefined, ...path: string[]): Box | undefined {
  return path.reduce((box, type) => box && boxesIn(box.content).find((child) => child.type === type), parent);
}

export function needBox(parent: Box, ...path: string[]): Box {
  const found = findBox(parent, ...path);
  if (!found) throw new RangeError(`There is no ${path.join('/')} box.`);
  return found;
}

export function words(...values: number[]): Buffer {
  const bytes = Buffer.allocUnsafe(4 * values.length);
  for (const [index, value] of values.entries()) bytes.writeUInt32BE(value, 4 * index);
  return bytes;
}

export function writeBox(type: string, ...parts: Buffer[]): Buffer {
  const size = parts.reduce((sum, part) => sum + part.length, 8);
  return Buffer.concat([words(size), Buffer.from(type, 'latin1'), ...parts]);
}
