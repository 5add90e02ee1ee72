// A backup is one tar: a description, the workspace's files, and last their checksums.

import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream, statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { z } from 'zod';
import { AppError } from '../../../shared/errors';
import { BACKUP_REASONS, type Backup } from '../../../shared/workspace-api';
import { LIMITS } from '../../formats/limits';
import { isFile } from '../../formats/source';
import { inside, makeFolder } from '../../formats/write';
import { BACKUP_DESCRIPTION, CONFIG_FILE, DATABASE_FILE } from '../../store/location';
import { MEDIA_FOLDER } from '../../store/stored-paths';
import { isArchive } from '../../store/workspace';

const SUMS = 'SHA256SUMS';
const PIECE = 2 ** 20;
export const LAYOUT = 1;
export const PROMPTS = 'prompts';

const aboutSchema = z.object({
  layout: z.number(),
  at: z.number().min(0).max(8e15),
  format: z.number().int(),
  reason: z.enum(BACKUP_REASONS),
  warnings: z.array(z.string()),
  /** Where the workspace was, as given and with links followed. */
  folders: z.array(z.string().min(1)),
});
export type About = z.infer<typeof aboutSchema>;

export type Content = { name: string } & ({ path: string } | { bytes: Buffer });
type Pieces = AsyncIterable<Buffer> | Iterable<Buffer>;

export const damagedBackup = (path: string, cause: string): AppError =>
  new AppError('input', `The backup ${path} is damaged: ${cause}. Copy it again, or use another.`);

export const newerBackup = (path: string): AppError =>
  new AppError('input', `${path} was made by a newer FrameJudge. Update FrameJudge to restore it.`);

/** Passes the pieces on, and then adds to `sums` their line for `sha256sum --check`, which marks a name that it had to escape. */
async function* summed(name: string, pieces: Pieces, sums: string[], signal?: AbortSignal): AsyncGenerator<Buffer> {
  const hash = createHash('sha256');
  for await (const piece of pieces) {
    signal?.throwIfAborted();
    hash.update(piece);
    yield piece;
  }
  const escaped = name.replaceAll('\\', '\\\\').replaceAll('\n', '\\n');
  sums.push(`${escaped === name ? '' : '\\'}${hash.digest('hex')}  ${escaped}`);
}

/** tar-stream's streams work as Node's do, but have types of their own. */
const asNodeStream = (stream: object) => stream as NodeJS.ReadWriteStream;

export async function writeArchive(
  path: string,
  about: About,
  contents: Content[],
  signal?: AbortSignal,
  onProgress?: (share: number) => void,
): Promise<void> {
  const tar = (await import('tar-stream')).pack();
  const sums: string[] = [];
  const add = (content: Content) => {
    const { name } = content;
    const [size, pieces] =
      'bytes' in content
        ? [content.bytes.length, [content.bytes]]
        : [statSync(content.path).size, createReadStream(content.path, { highWaterMark: PIECE })];
    // Past 8 GB a size does not fit the plain header.
    const entry = tar.entry({ name, size, ...(size >= 8 ** 11 && { pax: { size: String(size) } }) });
    return pipeline(summed(name, pieces, sums, signal), asNodeStream(entry));
  };
  const fill = async () => {
    await add({ name: BACKUP_DESCRIPTION, bytes: Buffer.from(JSON.stringify(about, null, 2)) });
    for (const [index, content] of contents.entries()) {
      if ('bytes' in content || isFile(content.path)) await add(content);
      onProgress?.((index + 1) / contents.length);
    }
    await add({ name: SUMS, bytes: Buffer.from(`${sums.join('\n')}\n`) });
    tar.finalize();
  };
  fill().catch((error) => tar.destroy(error));
  await pipeline(asNodeStream(tar), createWriteStream(path, { flags: 'wx', flush: true }));
}

/** Calls `read` on each entry until it gives a result. */
async function readEntries<T>(
  path: string,
  piece: number,
  read: (name: string, size: number, pieces: AsyncIterable<Buffer>) => Promise<T | undefined>,
): Promise<T> {
  const tar = (await import('tar-stream')).extract();
  const file = createReadStream(path, { highWaterMark: piece });
  const closed = new Promise<void>((resolve) => file.once('close', resolve));
  file.on('error', (error) => tar.destroy(error)).pipe(asNodeStream(tar));
  try {
    for await (const entry of tar) {
      const result = await read(entry.header.name, entry.header.size, entry as AsyncIterable<Buffer>);
      if (result !== undefined) return result;
    }
  } catch (error) {
    if (error instanceof AppError || 'code' in (error as Error)) throw error;
    if (!/end of data/.test(String(error))) throw damagedBackup(path, 'its index is damaged');
  } finally {
    file.destroy();
    // Until then Windows cannot remove the file's folder.
    await closed;
  }
  throw damagedBackup(path, 'it is cut short');
}

function parseAbout(path: string, json: string): About | undefined {
  try {
    const written = JSON.parse(json);
    if (written?.layout > LAYOUT) throw newerBackup(path);
    return aboutSchema.safeParse(written).data;
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
  }
}

/** From the start of the file alone. */
export async function describeArchive(path: string): Promise<{ backup: Backup; folders: string[] }> {
  if (!isFile(path))
    throw new AppError(
      'not-found',
      `There is no file ${path}. "framejudge backup --list" shows this workspace's backups.`,
    );
  if (!isArchive(path))
    throw new AppError('input', `${path} is not a FrameJudge backup. Choose a file that "framejudge backup" made.`);
  const about = parseAbout(
    path,
    await readEntries(path, 4096, async (_, size, pieces) => (size > PIECE ? '' : text(pieces))),
  );
  if (!about) throw damagedBackup(path, 'its description cannot be read');
  const { at, format, warnings, folders } = about;
  // Version 0.1.0 took a database that was cut to nothing for a sound one.
  const reason = format === 0 ? 'damaged' : about.reason;
  return { backup: { path, at, bytes: statSync(path).size, format, reason, warnings }, folders };
}

function belongs(name: string): boolean {
  const [top = '', ...rest] = name.split(process.platform === 'win32' ? /[\\/]/ : '/');
  if (rest.length === 0) return [DATABASE_FILE, CONFIG_FILE].includes(top);
  return (top === PROMPTS || MEDIA_FOLDER.test(top)) && rest.every((part) => !/^\.{0,2}$|\0/.test(part));
}

/** Checks every byte against its checksum. With `into`, also unpacks there. */
export async function readArchive(path: string, into?: string, signal?: AbortSignal): Promise<void> {
  const seen = new Set<string>();
  const sums: string[] = [];
  const written = await readEntries(path, PIECE, async (name, size, pieces) => {
    if (name === SUMS) return new Set(size > LIMITS.bytes ? [] : (await text(pieces)).split('\n').filter(Boolean));
    const checked = summed(name, pieces, sums, signal);
    if (!into || name === BACKUP_DESCRIPTION) {
      for await (const _ of checked);
      return;
    }
    if (!belongs(name) || seen.has(name))
      throw damagedBackup(path, `it holds "${name}", which has no place in a workspace`);
    seen.add(name);
    const target = inside(into, name);
    makeFolder(dirname(target));
    // After an error, `pipeline` would return with the file still open, and Windows could not remove it.
    await writeFile(target, checked, { flag: 'wx', flush: true });
  });
  const changed = sums.find((line) => !written.has(line));
  if (changed) throw damagedBackup(path, `${changed.slice(66)} does not match its checksum`);
  if (sums.length !== written.size) throw damagedBackup(path, 'a file is missing from it');
}
