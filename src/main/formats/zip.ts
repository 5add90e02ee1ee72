// Reads a zip's index, and each entry only when it is asked for.
import { isUtf8 } from 'node:buffer';
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { crc32, inflateRawSync } from 'node:zlib';
import yauzl, { type Entry, type ZipFile } from 'yauzl';
import { AppError, messageOf } from '../../shared/errors';
import { explained } from './faults';
import { checkBytes, checkCount, LIMITS } from './limits';

export interface ZipEntry {
  /** With `/` between folders. */
  name: string;
  read(): Buffer;
}

const UTF8_FLAG = 0x800;
const MEDIA = /\.(?:mp4|m4v|mov|mkv|webm|avi|mpe?g|wmv|flv|jpe?g|png|webp|gif|tiff?|avif|bmp|wav|mp3|m4a|flac)$/i;
export const ZIP_OPTIONS = { lazyEntries: true, autoClose: false, decodeStrings: false, validateEntrySizes: false };

/** yauzl calls back as soon as its reader does, so with this reader it is synchronous, as `SourceFile` is. */
class SyncReader extends yauzl.RandomAccessReader {
  constructor(readonly fill: (target: Buffer, position: number) => number) {
    super();
  }

  override read(buffer: Buffer, offset: number, length: number, at: number, done: (error: null, read: number) => void) {
    done(null, this.fill(buffer.subarray(offset, offset + length), at));
  }
}

function indexOf(reader: SyncReader, size: number, path: string): { zip: ZipFile; entries: Entry[] } {
  let zip: ZipFile | undefined;
  yauzl.fromRandomAccessReader(reader, size, ZIP_OPTIONS, (_, opened) => (zip = opened));
  if (!zip) throw new Error('it has no index, and may have been cut short');
  checkCount(path, 'files', zip.entryCount);
  const entries: Entry[] = [];
  zip.on('entry', (entry) => entries.push(entry));
  zip.on('error', (error) => {
    throw new Error(`its index is damaged: ${messageOf(error)}`);
  });
  for (let left = zip.entryCount; left > 0; left--) zip.readEntry();
  // Entries that share their bytes would have the same bytes inflated again and again.
  if (entries.reduce((sum, entry) => sum + entry.compressedSize, 0) > size) throw new RangeError();
  return { zip, entries };
}

/** macOS writes UTF-8 names without saying so. */
export const nameOf = ({ fileNameRaw, extraFields }: Entry): string =>
  yauzl.getFileNameLowLevel(isUtf8(fileNameRaw) ? UTF8_FLAG : 0, fileNameRaw, extraFields, false);

/** yauzl's own streams are asynchronous, and check no checksum. */
function unpack(reader: SyncReader, zip: ZipFile, entry: Entry, name: string): Buffer {
  if (entry.isEncrypted()) throw new Error(`${name} needs a password`);
  if (!entry.canDecodeFileData()) throw new Error(`${name} is packed by a method other than Deflate`);
  const packed = Buffer.alloc(entry.compressedSize);
  zip.readLocalFileHeader(entry, { minimal: true }, (error, header) => {
    if (error) throw new Error(`${name} is damaged`);
    reader.fill(packed, header.fileDataStart);
  });
  const size = entry.uncompressedSize;
  const bytes = entry.isCompressed() ? inflateRawSync(packed, { maxOutputLength: size + 1 }) : packed;
  if (bytes.length !== size || crc32(bytes) !== entry.crc32) throw new Error(`${name} is damaged`);
  return bytes;
}

/** The files of the zip at `path`, or of a workbook that is already in memory. */
export function readZip(path: string, workbook?: Uint8Array): ZipEntry[] {
  let file = -1;
  const reader = new SyncReader((target, position) =>
    workbook
      ? Buffer.from(workbook.subarray(position, position + target.length)).copy(target)
      : readSync(file, target, { position }),
  );
  const whileOpen = <T>(work: () => T): T => {
    try {
      file = workbook ? -1 : openSync(path, 'r');
      return work();
    } catch (error) {
      const known = explained(error, path);
      if (known instanceof AppError) throw known;
      const cause = error instanceof RangeError ? 'its sizes do not match its content' : messageOf(error);
      const [kind, fix] = workbook
        ? ['workbook', 'Save it again as .xlsx or .csv']
        : ['zip', 'Download or pack it again'];
      throw new AppError('input', `${path} is not a readable ${kind} (${cause}). ${fix}.`);
    } finally {
      if (file >= 0) closeSync(file);
      file = -1;
    }
  };
  const { zip, entries } = whileOpen(() => indexOf(reader, workbook?.length ?? fstatSync(file).size, path));
  const files = entries.map((entry) => ({ entry, name: nameOf(entry) })).filter(({ name }) => !name.endsWith('/'));
  // Media in a zip are never read, so they may be of any size.
  const total = files.reduce((sum, { entry, name }) => sum + (MEDIA.test(name) ? 0 : entry.uncompressedSize), 0);
  if (workbook) checkBytes(`${path}, once unzipped,`, total);
  else checkBytes(`${path}, once unzipped,`, total, LIMITS.unzippedBytes, 'Unzip it, and give the folder.');
  return files.map(({ entry, name }) => ({
    name,
    read() {
      checkBytes(`${path}/${name}`, Math.max(entry.uncompressedSize, entry.compressedSize));
      return whileOpen(() => unpack(reader, zip, entry, name));
    },
  }));
}
