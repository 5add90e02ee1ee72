// A file, a folder or a zip, seen as one list of files.
import { type Dirent, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, extname, join, resolve } from 'node:path';
import { unzipSync } from 'fflate';
import { AppError, messageOf } from '../../shared/errors';
import { parseJson } from './json';
import { checkSize, decodeText, MAX_TEXT_BYTES } from './text';

export interface SourceFile {
  /** Within the source, with `/` between folders. */
  name: string;
  /** The whole path, for messages. Within a zip it is not a real file. */
  path: string;
  extension: string;
  bytes(): Uint8Array;
  text(): string;
  json(): unknown;
}

export interface Source {
  path: string;
  kind: 'file' | 'folder' | 'zip';
  files: SourceFile[];
}

const SMALL_BYTES = 2 ** 16;
const MAX_DEPTH = 5;
const MAX_FILES = 500_000;
const isDebris = (part: string): boolean =>
  (part.startsWith('.') && part !== '.') || part === '__MACOSX' || part === 'node_modules';

export function statOf(path: string) {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

export const isFile = (path: string): boolean => statOf(path)?.isFile() ?? false;

function listFolder(folder: string, required: boolean): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  } catch (error) {
    if (!required) return [];
    throw new AppError('input', `${folder} cannot be read (${messageOf(error)}). Check its permissions.`);
  }
}

/** The files under `root`, relative to it, nearest first. Links are followed, as a Hugging Face cache is made of them. */
export function walk(root: string): string[] {
  const found: string[] = [];
  const seen = new Set<string>();
  const queue = [{ prefix: '', depth: 0 }];
  for (const { prefix, depth } of queue) {
    const real = realpathSync(join(root, prefix));
    if (seen.has(real)) continue;
    seen.add(real);
    for (const entry of listFolder(real, depth === 0)) {
      if (isDebris(entry.name)) continue;
      const kind = entry.isSymbolicLink() ? statOf(join(real, entry.name)) : entry;
      if (kind?.isFile()) found.push(prefix + entry.name);
      else if (kind?.isDirectory() && depth < MAX_DEPTH)
        queue.push({ prefix: `${prefix}${entry.name}/`, depth: depth + 1 });
    }
    if (found.length > MAX_FILES)
      throw new AppError('input', `${root} holds more than ${MAX_FILES} files. Choose a folder further in.`);
  }
  return found;
}

function sourceFile(name: string, path: string, bytes: () => Uint8Array): SourceFile {
  let parsed: { value: unknown } | undefined;
  const text = () => decodeText(bytes(), path);
  const json = () => {
    parsed ??= { value: parseJson(text(), path) };
    return parsed.value;
  };
  return { name, path, extension: extname(name).slice(1).toLowerCase(), bytes, text, json };
}

function readWhole(path: string): Buffer {
  try {
    return readFileSync(path);
  } catch (error) {
    throw new AppError(
      'input',
      `${path} cannot be read (${messageOf(error)}). Check that it exists and that you may read it.`,
    );
  }
}

export function diskFile(path: string, name = basename(path)): SourceFile {
  return sourceFile(name, path, () => {
    checkSize(path, statOf(path)?.size ?? 0);
    return readWhole(path);
  });
}

/** Entries are unpacked in memory and only when read, so no name in a zip can place a file. */
function zipFiles(path: string): SourceFile[] {
  const archive = diskFile(path).bytes();
  const unzip = (filter: (entry: { name: string; originalSize: number }) => boolean) => {
    try {
      return unzipSync(archive, { filter });
    } catch (error) {
      throw new AppError('input', `${path} is not a readable zip (${messageOf(error)}). Download or pack it again.`);
    }
  };
  const files: SourceFile[] = [];
  // Each unpacking walks the whole index, so the thousands of one-record files of a judge's folder come out together.
  let small: Record<string, Uint8Array> | undefined;
  let room = MAX_TEXT_BYTES;
  const fitsWithSmall = ({ originalSize }: { originalSize: number }) => {
    room -= originalSize <= SMALL_BYTES ? originalSize : 0;
    return originalSize <= SMALL_BYTES && room >= 0;
  };
  unzip((entry) => {
    const name = entry.name.replaceAll('\\', '/');
    if (name.endsWith('/') || name.split('/').some(isDebris)) return false;
    const read = () => {
      checkSize(join(path, name), entry.originalSize);
      small ??= unzip(fitsWithSmall);
      return small[entry.name] ?? unzip((other) => other.name === entry.name)[entry.name] ?? new Uint8Array();
    };
    files.push(sourceFile(name, join(path, name), read));
    return false;
  });
  return files;
}

export function openSource(given: string): Source {
  const path = resolve(given);
  const stats = statOf(path);
  if (!stats) throw new AppError('not-found', `${path} does not exist. Check the path.`);
  if (stats.isDirectory())
    return { path, kind: 'folder', files: walk(path).map((name) => diskFile(join(path, name), name)) };
  if (extname(path).toLowerCase() === '.zip') return { path, kind: 'zip', files: zipFiles(path) };
  return { path, kind: 'file', files: [diskFile(path)] };
}

/** The real folder that a file's relative paths start from. For a zip's entry, that is the folder of the zip. */
export function folderOf(source: Source, file: SourceFile): string {
  return dirname(source.kind === 'zip' ? source.path : file.path);
}
