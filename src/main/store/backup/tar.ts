// Plain files in a POSIX tar, a piece at a time. Any tar program opens what is written here.
import { fstatSync, readSync, writeFileSync } from 'node:fs';

const BLOCK = 512;
const PIECE = 2 ** 20;
/** Eleven octal digits. A larger size, like a long name, goes in an extended header. */
const PLAIN_SIZE = 8 ** 11;

export interface TarEntry {
  name: string;
  start: number;
  size: number;
}

export class BrokenTar extends Error {}

const padding = (size: number): number => (BLOCK - (size % BLOCK)) % BLOCK;
const octal = (value: number, digits: number): string => value.toString(8).padStart(digits, '0');
/** With its own field taken as spaces. */
const checksum = (header: Buffer): string =>
  `${octal(
    header.reduce((sum, byte, at) => sum + (at >= 148 && at < 156 ? 32 : byte), 0),
    6,
  )}\0 `;

function header(name: string, size: number, type: '0' | 'x'): Buffer {
  const block = Buffer.alloc(BLOCK);
  block.write(name, 0, 100);
  const numbers = [
    octal(0o644, 7),
    octal(0, 7),
    octal(0, 7),
    octal(size, 11),
    octal(Math.floor(Date.now() / 1000), 11),
  ];
  block.write(numbers.join('\0'), 100);
  block.write(type, 156);
  block.write('ustar\x0000', 257);
  block.write(checksum(block), 148);
  return block;
}

/** Each record starts with its own length, digits included. */
function record(key: string, value: string | number): string {
  const rest = Buffer.byteLength(` ${key}=${value}\n`);
  return `${rest + String(rest + String(rest).length).length} ${key}=${value}\n`;
}

export function* piecesOf(file: number, start: number, size: number): Generator<Buffer> {
  const buffer = Buffer.allocUnsafe(Math.min(size, PIECE));
  for (let done = 0; done < size; ) {
    const read = readSync(file, buffer, 0, Math.min(buffer.length, size - done), start + done);
    if (read === 0) throw new BrokenTar('it is cut short');
    done += read;
    yield buffer.subarray(0, read);
  }
}

/** Yields each piece once it is written. */
export function* addEntry(tar: number, name: string, size: number, pieces: Iterable<Buffer>): Generator<Buffer> {
  if (!/^[ -~]{1,100}$/.test(name) || size >= PLAIN_SIZE) {
    const more = Buffer.from(record('size', size) + record('path', name));
    writeFileSync(tar, Buffer.concat([header('extended', more.length, 'x'), more, Buffer.alloc(padding(more.length))]));
  }
  writeFileSync(tar, header(name, size < PLAIN_SIZE ? size : 0, '0'));
  for (const piece of pieces) {
    writeFileSync(tar, piece);
    yield piece;
  }
  writeFileSync(tar, Buffer.alloc(padding(size)));
}

export const endTar = (tar: number): void => writeFileSync(tar, Buffer.alloc(2 * BLOCK));

export function readSmall(tar: number, { start, size }: Omit<TarEntry, 'name'>, most = PIECE): Buffer {
  if (size > most) throw new BrokenTar('its index is damaged');
  return Buffer.concat(Array.from(piecesOf(tar, start, size), (piece) => Buffer.from(piece)));
}

export function* entriesOf(tar: number): Generator<TarEntry> {
  const end = fstatSync(tar).size;
  let extended: string[] = [];
  for (let at = 0; ; ) {
    const block = readSmall(tar, { start: at, size: BLOCK });
    if (block.every((byte) => byte === 0)) return;
    const text = (from: number, to: number) => block.toString('utf8', from, to);
    const size = extended[1] ? Number(extended[1]) : Number.parseInt(text(124, 136), 8);
    if (text(148, 156) !== checksum(block) || !(size >= 0)) throw new BrokenTar('its index is damaged');
    const entry = { name: extended[2] ?? text(0, 100).replace(/\0.*/s, ''), start: at + BLOCK, size };
    at = entry.start + size + padding(size);
    if (at > end) throw new BrokenTar('it is cut short');
    extended = [];
    if (text(156, 157) === 'x')
      extended = /^\d+ size=(\d+)\n\d+ path=(.*)\n$/s.exec(readSmall(tar, entry).toString()) ?? [];
    else yield entry;
  }
}
