// Single members of a remote zip. Its directory is read once, and each member then takes one request.
import { createReadStream, createWriteStream } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { crc32, createInflateRaw } from 'node:zlib';
import yauzl from 'yauzl';
import { AppError, messageOf } from '../../../shared/errors';
import { checkCount } from '../../formats/limits';
import { isFile } from '../../formats/source';
import { writeThrough } from '../../formats/write';
import { nameOf, ZIP_OPTIONS } from '../../formats/zip';
import { startOf } from '../../store/files';
import { type Archive, isDebris, type Member, type Search } from './archive';
import { DamagedDownload, RangeIgnored, type RemoteFile } from './remote-file';
import type { Staging } from './staging';

interface Entry {
  name: string;
  /** From its local header up to the next member's. */
  start: number;
  end: number;
  packedSize: number;
  size: number;
  crc: number;
  /** Null where it needs a password, or a method other than Deflate. */
  isDeflated: boolean | null;
}

const HEADER = 30;
/** A local header's name and extra field. */
const LONGEST_FIELDS = 2 * 0xffff;
const DIRECTORY_AT_ONCE = 2 ** 24;

/** yauzl reads the end of the file, and then the directory in small steps. Those are served from one request. */
class DirectoryReader extends yauzl.RandomAccessReader {
  private window = { start: 0, bytes: Buffer.alloc(0) as Buffer };

  constructor(
    private readonly size: number,
    private readonly fetch: (start: number, end: number) => Promise<Buffer>,
  ) {
    super();
  }

  private async slice(at: number, length: number): Promise<Buffer> {
    const { start, bytes } = this.window;
    if (at < start || at + length > start + bytes.length) {
      const end = Math.min(this.size, at + Math.max(length, DIRECTORY_AT_ONCE));
      const joins = at < start && start <= end;
      const fetched = await this.fetch(at, joins ? start : end);
      this.window = { start: at, bytes: joins ? Buffer.concat([fetched, bytes]) : fetched };
    }
    return this.window.bytes.subarray(at - this.window.start).subarray(0, length);
  }

  override read(
    into: Buffer,
    offset: number,
    length: number,
    at: number,
    done: (error: Error | null, read?: number) => void,
  ) {
    this.slice(at, length).then((bytes) => done(null, bytes.copy(into, offset)), done);
  }
}

async function readDirectory(file: RemoteFile, { transfer }: Staging): Promise<Entry[]> {
  const { size } = file.listed;
  const { label } = file.target;
  const reader = new DirectoryReader(size, (start, end) => buffer(file.read(start, end, transfer, true)));
  const entries: Entry[] = [];
  try {
    const zip = await yauzl.fromRandomAccessReaderPromise(reader, size, ZIP_OPTIONS);
    checkCount(label, 'files', zip.entryCount);
    for await (const entry of zip.eachEntry()) {
      const { relativeOffsetOfLocalHeader: start, compressedSize: packedSize } = entry;
      entries.push({
        ...{ name: nameOf(entry), start, end: start + HEADER + LONGEST_FIELDS + packedSize, packedSize },
        ...{ size: entry.uncompressedSize, crc: entry.crc32 },
        isDeflated: entry.canDecodeFileData() ? entry.isCompressed() : null,
      });
    }
  } catch (error) {
    transfer.signal.throwIfAborted();
    if (error instanceof AppError || error instanceof RangeIgnored) throw error;
    throw new DamagedDownload(label, `its directory cannot be read (${messageOf(error)})`);
  }
  entries.sort((a, b) => a.start - b.start);
  return entries
    .map((entry, index) => ({ ...entry, end: Math.min(entry.end, entries[index + 1]?.start ?? size, size) }))
    .filter(({ name }) => !isDebris(name));
}

/** `fetched` holds the member from its local header on. */
async function unpack(entry: Entry, label: string, fetched: string, path: string): Promise<void> {
  const header = Buffer.from(startOf(fetched, HEADER).padEnd(HEADER, '\0'), 'latin1');
  const start = HEADER + header.readUInt16LE(26) + header.readUInt16LE(28);
  async function* checked(pieces: AsyncIterable<Buffer>) {
    let [size, crc] = [0, 0];
    for await (const piece of pieces) {
      [size, crc] = [size + piece.length, crc32(piece, crc)];
      if (size > entry.size) break;
      yield piece;
    }
    if (size !== entry.size || crc !== entry.crc) throw new DamagedDownload(label, 'its checksum is wrong');
  }
  await writeThrough(path, async (partial) => {
    const packed = entry.packedSize ? createReadStream(fetched, { start, end: start + entry.packedSize - 1 }) : [];
    const steps = [packed, ...(entry.isDeflated && entry.packedSize ? [createInflateRaw()] : []), checked];
    await pipeline([...steps, createWriteStream(partial, { flush: true })] as NodeJS.ReadWriteStream[]).catch(
      (error) => {
        throw String(error.code).startsWith('Z_') ? new DamagedDownload(label, 'it cannot be inflated') : error;
      },
    );
  });
}

export function zipArchive(file: RemoteFile, staging: Staging): Archive {
  const copy = join(staging.partials, `${file.key}.zip`);
  if (isFile(copy)) file.local ??= copy;
  /** For a server that ignores Range. The copy is kept, so that later members cost nothing. */
  const fetchWhole = async () => {
    if (!file.local) await staging.saveWhole(file, copy);
    file.local ??= copy;
  };

  const memberOf = (entry: Entry): Member => {
    const { name, start, end, size, crc } = entry;
    const label = `${name} in ${file.target.label}`;
    const save = async (path: string) => {
      if (entry.isDeflated === null)
        throw new DamagedDownload(label, 'it needs a password, or is packed by a method other than Deflate');
      const read = (from: number) => file.read(start + from, end, staging.transfer, true);
      const finish = (fetched: string) => unpack(entry, label, fetched, path);
      await staging.save({ key: `${file.key}:${start}`, size: end - start, read, finish }, path);
    };
    return {
      ...{ name, size, content: `${size}:${crc}`, transfer: file.local ? 0 : end - start },
      save: (path) =>
        save(path).catch(async (error) => {
          if (!(error instanceof RangeIgnored)) throw error;
          await fetchWhole();
          await save(path);
        }),
    };
  };

  const members = async () => {
    const note = `zip-${file.key}`;
    let entries = staging.note<Entry[]>(note);
    if (!entries) {
      entries = await readDirectory(file, staging);
      staging.saveNote(note, entries);
    }
    return entries.map(memberOf);
  };

  return {
    size: file.listed.size,
    list: () =>
      members().then(
        (listed) => ({ members: listed }),
        (error) => {
          if (!(error instanceof RangeIgnored)) throw error;
          return { members: [], rest: 'whole' };
        },
      ),
    async search({ wants, queue }: Search) {
      await fetchWhole();
      for (const member of await members()) if (wants(member.name)) queue(member);
    },
  };
}
