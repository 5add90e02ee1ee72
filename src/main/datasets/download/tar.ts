// Single members of a remote tar, which may come in parts. A plain one is indexed by Range; a gzipped one is read through.

import { rmSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import { AppError, messageOf } from '../../../shared/errors';
import { hashOf } from '../../formats/hash';
import { writeThrough } from '../../formats/write';
import { type Archive, isDebris, type Member, type Search } from './archive';
import { DamagedDownload, RangeIgnored, type RemoteFile } from './remote-file';
import { moveTo, type Staging } from './staging';

interface Entry {
  name: string;
  /** Of its content. */
  start: number;
  size: number;
}

/** The members before `next`, which is null at the end. */
interface Index {
  entries: Entry[];
  next: number | null;
}

const BLOCK = 512;
/** A header with a long name fits the least. The window grows while members are small. */
const WINDOW = { least: 4 * BLOCK, most: 2 ** 22 };
const SMALL_MEMBER = 2 ** 15;
const SAVE_INDEX_MS = 5000;
/** A part that is no larger is read to its end, so that its hash is checked. */
const WORTH_CHECKING = 2 ** 20;

const extractor = async () => (await import('tar-stream')).extract();
const isFileEntry = ({ type, name }: { type?: string | null; name: string }) => type === 'file' && !isDebris(name);

/** The headers that lie wholly within `bytes`, which begin at one. */
async function headersIn(bytes: Buffer) {
  const tar = await extractor();
  const headers: (Entry & { isFile: boolean })[] = [];
  await new Promise((resolve, reject) => {
    tar.on('entry', (header, content, next) => {
      const { name, size = 0, byteOffset = 0, type } = header as typeof header & { byteOffset?: number };
      headers.push({ name, start: byteOffset, size: type === 'directory' ? 0 : size, isFile: isFileEntry(header) });
      content.on('end', next).resume();
    });
    tar.on('finish', () => resolve(null));
    tar.on('error', (error) => (/end of data/.test(error.message) ? resolve(null) : reject(error)));
    tar.end(bytes);
  });
  return headers;
}

export function tarArchive(parts: [RemoteFile, ...RemoteFile[]], isGzipped: boolean, staging: Staging): Archive {
  const { transfer } = staging;
  const { label } = parts[0].target;
  const size = parts.reduce((sum, { listed }) => sum + listed.size, 0);
  const key = `tar-${hashOf(parts.map((part) => part.key)).slice(0, 24)}`;
  const isLocal = parts.every(({ local }) => local);
  const savedIndex = () => staging.note<Index>(key) ?? { entries: [], next: 0 };
  const damaged = (error: unknown) => {
    transfer.signal.throwIfAborted();
    const isKnown = error instanceof AppError || error instanceof RangeIgnored || 'syscall' in (error as Error);
    return isKnown ? error : new DamagedDownload(label, `it cannot be unpacked (${messageOf(error)})`);
  };

  async function* read(start: number, end: number, needsRange = false) {
    if (end > size) throw new DamagedDownload(label, 'it is cut short, or one of its parts is missing');
    let offset = 0;
    for (const part of parts) {
      const { size: partSize } = part.listed;
      yield* part.read(Math.max(0, start - offset), Math.min(partSize, end - offset), transfer, needsRange);
      offset += partSize;
    }
  }

  const memberOf = ({ name, start, size }: Entry): Member => ({
    ...{ name, size, transfer: isLocal ? 0 : size },
    save: (path) =>
      staging.save(
        { key: `${key}:${start}`, size, read: (from) => read(start + from, start + size), finish: moveTo },
        path,
      ),
  });

  /** Goes from header to header, with a request for each, until all that is wanted has been found. */
  async function walkHeaders({ wants, queue, isDone }: Search): Promise<void> {
    const index = savedIndex();
    const offer = (entry: Entry) => wants(entry.name) && queue(memberOf(entry));
    index.entries.forEach(offer);
    let [window, savedAt] = [WINDOW.least, Date.now()];
    try {
      while (index.next !== null && !isDone()) {
        const at = index.next;
        const bytes = await buffer(read(at, Math.max(at, Math.min(size, at + window)), true));
        const headers = await headersIn(bytes);
        const last = headers.at(-1);
        for (const { isFile, ...header } of headers) {
          const entry = { ...header, start: at + header.start };
          if (isFile) offer(index.entries[index.entries.push(entry) - 1] as Entry);
        }
        if (last) index.next = at + last.start + Math.ceil(last.size / BLOCK) * BLOCK;
        else if (!bytes.subarray(0, BLOCK).some(Boolean)) index.next = null;
        else if (window === WINDOW.most) throw new Error('a header is cut short');
        window = last && last.size > SMALL_MEMBER ? WINDOW.least : Math.min(WINDOW.most, 2 * window);
        if (Date.now() - savedAt < SAVE_INDEX_MS) continue;
        staging.saveNote(key, index);
        savedAt = Date.now();
      }
    } catch (error) {
      throw damaged(error);
    } finally {
      if (index.next !== 0) staging.saveNote(key, index);
    }
  }

  /** Reads from the start, and stops once all that is wanted has been saved. */
  async function readThrough({ wants, saveNow, isDone }: Search): Promise<void> {
    if (isDone()) return;
    let left = size;
    async function* whole() {
      for (const part of parts)
        for await (const piece of part.checked(part.read(0, part.listed.size, transfer))) {
          left -= piece.length;
          yield piece;
        }
    }
    const tar = await extractor();
    const fed = pipeline([whole(), ...(isGzipped ? [createGunzip()] : []), tar] as NodeJS.ReadWriteStream[]);
    const ended = fed.then(
      () => undefined,
      (error) => error,
    );
    const [names, saved]: [string[], string[]] = [[], []];
    try {
      for await (const content of tar) {
        const { name, size = 0 } = content.header;
        const save = (path: string) =>
          writeThrough(path, (partial) => writeFile(partial, content as AsyncIterable<Buffer>, { flush: true }));
        if (isFileEntry(content.header)) names.push(name);
        if (isFileEntry(content.header) && wants(name))
          saved.push(...(await saveNow({ name, size, transfer: size, save })));
        content.resume();
        if (isDone() && left > WORTH_CHECKING) return;
      }
      if (await ended) throw await ended;
      staging.saveNote(`${key}-names`, names);
    } catch (error) {
      const known = damaged(error);
      // A tar has no checksum for a member, so any of these may be the damaged one.
      if (known instanceof DamagedDownload) for (const path of saved) rmSync(path, { force: true });
      throw known;
    } finally {
      tar.destroy();
    }
  }

  return {
    size,
    async list() {
      const { entries, next } = savedIndex();
      const rest = isGzipped && !isLocal ? 'whole' : 'by-range';
      return {
        members: entries.map(memberOf),
        rest: next === null ? undefined : rest,
        names: staging.note(`${key}-names`),
      };
    },
    search: (search) =>
      staging.whileLocked(key, async () => {
        if (isGzipped) return readThrough(search);
        await walkHeaders(search).catch((error) => {
          if (!(error instanceof RangeIgnored)) throw error;
          return readThrough(search);
        });
      }),
  };
}
