// Reads a zip in memory. fflate's reader checks no checksum, and cuts an entry short where the header understates it.
import { isUtf8 } from 'node:buffer';
import { crc32, inflateRawSync } from 'node:zlib';
import { AppError, messageOf } from '../../shared/errors';
import { checkBytes, checkCount, LIMITS } from './limits';

export interface ZipEntry {
  /** With `/` between folders. */
  name: string;
  read(): Buffer;
}

export const UNZIP_IT = 'Unzip it, and give the folder.';

const SIGNS = { end: 0x06054b50, end64: 0x07064b50, entry: 0x02014b50 };
const IN_ZIP64 = 0xffffffff;
const [STORED, DEFLATED] = [0, 8];

const long = (bytes: Buffer, at: number): number => Number(bytes.readBigUInt64LE(at));

function directoryOf(zip: Buffer): { count: number; start: number } {
  let end = zip.length - 22;
  const earliest = Math.max(0, end - 0xffff);
  while (end >= earliest && zip.readUInt32LE(end) !== SIGNS.end) end--;
  if (end < earliest) throw new Error('it has no index, and may have been cut short');
  if (end < 20 || zip.readUInt32LE(end - 20) !== SIGNS.end64)
    return { count: zip.readUInt16LE(end + 10), start: zip.readUInt32LE(end + 16) };
  const end64 = long(zip, end - 12);
  return { count: long(zip, end64 + 32), start: long(zip, end64 + 48) };
}

/** The extra field that holds, in order, those of an entry's numbers that did not fit in 32 bits. */
function zip64Field(extra: Buffer): Buffer {
  let at = 0;
  while (extra.readUInt16LE(at) !== 1) at += 4 + extra.readUInt16LE(at + 2);
  return extra.subarray(at + 4);
}

function headerAt(zip: Buffer, at: number) {
  if (zip.readUInt32LE(at) !== SIGNS.entry) throw new Error('its index is damaged');
  const nameEnd = at + 46 + zip.readUInt16LE(at + 28);
  const extraEnd = nameEnd + zip.readUInt16LE(at + 30);
  let wide = 0;
  const number = (offset: number) => {
    const value = zip.readUInt32LE(at + offset);
    return value === IN_ZIP64 ? long(zip64Field(zip.subarray(nameEnd, extraEnd)), 8 * wide++) : value;
  };
  const name = zip.subarray(at + 46, nameEnd);
  return {
    // macOS writes UTF-8 names without saying so.
    name: name.toString(isUtf8(name) ? 'utf8' : 'latin1').replaceAll('\\', '/'),
    locked: (zip.readUInt16LE(at + 8) & 1) === 1,
    method: zip.readUInt16LE(at + 10),
    checksum: zip.readUInt32LE(at + 16),
    size: number(24),
    packedSize: number(20),
    offset: number(42),
    next: extraEnd + zip.readUInt16LE(at + 32),
  };
}

type Header = ReturnType<typeof headerAt>;

function unpack(zip: Buffer, { name, locked, method, checksum, size, packedSize, offset }: Header): Buffer {
  if (locked) throw new Error(`${name} needs a password`);
  if (method !== STORED && method !== DEFLATED) throw new Error(`${name} is packed by a method other than Deflate`);
  const start = offset + 30 + zip.readUInt16LE(offset + 26) + zip.readUInt16LE(offset + 28);
  const packed = zip.subarray(start, start + packedSize);
  const bytes = method === STORED ? packed : inflateRawSync(packed, { maxOutputLength: size + 1 });
  if (bytes.length !== size || crc32(bytes) !== checksum) throw new Error(`${name} is damaged`);
  return bytes;
}

/** The files of a zip, each unpacked only when it is read. `kind` is what a message calls the whole. */
export function readZip(bytes: Uint8Array, path: string, kind: 'zip' | 'workbook' = 'zip'): ZipEntry[] {
  const zip = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const guarded = <T>(work: () => T): T => {
    try {
      return work();
    } catch (error) {
      if (error instanceof AppError) throw error;
      const cause = error instanceof RangeError ? 'its sizes do not match its content' : messageOf(error);
      const fix = kind === 'zip' ? 'Download or pack it again.' : 'Save it again as .xlsx or .csv.';
      throw new AppError('input', `${path} is not a readable ${kind} (${cause}). ${fix}`);
    }
  };
  const headers = guarded(() => {
    const { count, start } = directoryOf(zip);
    checkCount(path, 'files', count);
    const found: Header[] = [];
    while (found.length < count) found.push(headerAt(zip, found.at(-1)?.next ?? start));
    // Entries that share their bytes would have the same bytes inflated again and again.
    if (found.reduce((sum, { packedSize }) => sum + packedSize, 0) > zip.length) throw new RangeError();
    return found;
  });
  const total = headers.reduce((sum, { size }) => sum + size, 0);
  if (kind === 'zip') checkBytes(`${path}, once unzipped,`, total, LIMITS.unzippedBytes, UNZIP_IT);
  else checkBytes(`${path}, once unzipped,`, total);
  return headers
    .filter(({ name }) => !name.endsWith('/'))
    .map((header) => ({
      name: header.name,
      read() {
        checkBytes(`${path}/${header.name}`, header.size);
        return guarded(() => unpack(zip, header));
      },
    }));
}
