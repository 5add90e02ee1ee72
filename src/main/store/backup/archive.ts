// A backup is one tar: a description, the workspace's files, and last their checksums.
import { createHash } from 'node:crypto';
import { closeSync, fstatSync, openSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { z } from 'zod';
import { AppError } from '../../../shared/errors';
import { BACKUP_REASONS, type Backup } from '../../../shared/workspace-api';
import { LIMITS } from '../../formats/limits';
import { isFile } from '../../formats/source';
import { inside, makeFolder } from '../../formats/write';
import { CONFIG_FILE, DATABASE_FILE } from '../location';
import { flush, type Steps } from './steps';
import { addEntry, BrokenTar, endTar, entriesOf, piecesOf, readSmall } from './tar';

const ABOUT = 'framejudge-backup.json';
const SUMS = 'SHA256SUMS';
export const LAYOUT = 1;

export const PROMPTS = 'prompts';
/** The folders whose files the database refers to. */
export const MEDIA_FOLDERS = ['media', 'made', 'demo', 'demo-arena', 'demo-draft', 'demo-gaze', 'demo-search'];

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

export const damagedBackup = (path: string, cause: string): AppError =>
  new AppError('input', `The backup ${path} is damaged: ${cause}. Copy it again, or use another.`);

export const newerBackup = (path: string): AppError =>
  new AppError('input', `${path} was made by a newer FrameJudge. Update FrameJudge to restore it.`);

/** One line of what `sha256sum --check` reads, which marks a name that it had to escape. */
function* sumLine(name: string, pieces: Iterable<Buffer>, onPiece?: (piece: Buffer) => void): Steps<string> {
  const hash = createHash('sha256');
  for (const piece of pieces) {
    hash.update(piece);
    onPiece?.(piece);
    yield;
  }
  const escaped = name.replaceAll('\\', '\\\\').replaceAll('\n', '\\n');
  return `${escaped === name ? '' : '\\'}${hash.digest('hex')}  ${escaped}\n`;
}

function* withFile<T>(path: string, flags: 'r' | 'wx', work: (file: number) => Steps<T>): Steps<T> {
  const file = openSync(path, flags);
  try {
    const result = yield* work(file);
    if (flags === 'wx') yield* flush(file);
    return result;
  } finally {
    closeSync(file);
  }
}

export function writeArchive(path: string, about: About, contents: Content[]): Steps {
  return withFile(path, 'wx', function* (tar) {
    const add = (name: string, size: number, pieces: Iterable<Buffer>) =>
      sumLine(name, addEntry(tar, name, size, pieces));
    const addBytes = (name: string, bytes: Buffer) => add(name, bytes.length, [bytes]);
    let sums = yield* addBytes(ABOUT, Buffer.from(JSON.stringify(about, null, 2)));
    for (const content of contents) {
      if ('bytes' in content) sums += yield* addBytes(content.name, content.bytes);
      else if (isFile(content.path))
        sums += yield* withFile(content.path, 'r', (file) => {
          const { size } = fstatSync(file);
          return add(content.name, size, piecesOf(file, 0, size));
        });
    }
    yield* addBytes(SUMS, Buffer.from(sums));
    endTar(tar);
  });
}

function aboutOf(path: string, tar: number): About {
  const foreign = new AppError(
    'input',
    `${path} is not a FrameJudge backup. Choose a file that "framejudge backup" made.`,
  );
  try {
    const [first] = entriesOf(tar);
    if (first?.name !== ABOUT) throw foreign;
    const written = JSON.parse(readSmall(tar, first).toString());
    if (written?.layout > LAYOUT) throw newerBackup(path);
    const about = aboutSchema.safeParse(written).data;
    if (about) return about;
  } catch (error) {
    if (error instanceof BrokenTar) throw foreign;
    if (!(error instanceof SyntaxError)) throw error;
  }
  throw damagedBackup(path, 'its description cannot be read');
}

/** From the start of the file alone. */
export function describeArchive(path: string): { backup: Backup; folders: string[] } {
  if (!isFile(path))
    throw new AppError(
      'not-found',
      `There is no file ${path}. "framejudge backup --list" shows this workspace's backups.`,
    );
  const tar = openSync(path, 'r');
  try {
    const { at, format, reason, warnings, folders } = aboutOf(path, tar);
    return { backup: { path, at, bytes: fstatSync(tar).size, format, reason, warnings }, folders };
  } finally {
    closeSync(tar);
  }
}

function belongs(name: string): boolean {
  const [top = '', ...rest] = name.split(process.platform === 'win32' ? /[\\/]/ : '/');
  if (rest.length === 0) return [DATABASE_FILE, CONFIG_FILE].includes(top);
  return [PROMPTS, ...MEDIA_FOLDERS].includes(top) && rest.every((part) => !/^\.{0,2}$|\0/.test(part));
}

/** Checks every byte against its checksum. With `into`, also unpacks there. */
export function readArchive(path: string, into?: string): Steps {
  return withFile(path, 'r', function* (tar) {
    const seen = new Set<string>();
    let sums = '';
    try {
      for (const entry of entriesOf(tar)) {
        const { name } = entry;
        if (name === SUMS) {
          const written = new Set(readSmall(tar, entry, LIMITS.bytes).toString().split('\n'));
          const own = sums.split('\n');
          const changed = own.find((line) => !written.has(line));
          if (changed) throw new BrokenTar(`${changed.slice(66)} does not match its checksum`);
          if (own.length !== written.size) throw new BrokenTar('a file is missing from it');
          return;
        }
        const pieces = piecesOf(tar, entry.start, entry.size);
        if (!into || name === ABOUT) {
          sums += yield* sumLine(name, pieces);
          continue;
        }
        if (!belongs(name) || seen.has(name))
          throw new BrokenTar(`it holds "${name}", which has no place in a workspace`);
        seen.add(name);
        const target = inside(into, name);
        makeFolder(dirname(target));
        sums += yield* withFile(target, 'wx', (file) => sumLine(name, pieces, (piece) => writeFileSync(file, piece)));
      }
      throw new BrokenTar('it is cut short');
    } catch (error) {
      throw error instanceof BrokenTar ? damagedBackup(path, error.message) : error;
    }
  });
}
