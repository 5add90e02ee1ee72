// A file, a folder or a zip, seen as one list of files.
import { type Dirent, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, extname, join, resolve } from 'node:path';
import { AppError, messageOf } from '../../shared/errors';
import { type Finding, fileWarning } from '../../shared/items';
import { clip } from '../../shared/text';
import { type OnRepeat, parseJsonFile } from './json';
import { checkBytes, LIMITS } from './limits';
import { readText, withReadOptions } from './read-options';
import { EncodingError } from './text';
import { readZip } from './zip';

export interface SourceFile {
  /** Within the source, with `/` between folders. */
  name: string;
  /** The whole path, for messages. Within a zip it is not a real file. */
  path: string;
  extension: string;
  bytes(): Uint8Array;
  text(): string;
  /** Parsed once. JSON Lines come as a list. */
  json(): unknown;
  /** For a reader that parses the text in parts. */
  onRepeat: OnRepeat;
  /** What may have been misread in all that has been parsed so far. */
  doubts: Set<string>;
}

export interface Source {
  path: string;
  kind: 'file' | 'folder' | 'zip';
  files: SourceFile[];
}

const MAX_DEPTH = 5;
const MOST_DOUBTS = 20;
const FIRST_BYTES = 2 ** 20;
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
    if (found.length > LIMITS.files)
      throw new AppError('input', `${root} holds more than ${LIMITS.files} files. Choose a folder further in.`);
  }
  return found;
}

function sourceFile(name: string, path: string, bytes: () => Uint8Array): SourceFile {
  let parsed: { value: unknown } | { error: unknown } | undefined;
  const text = () => readText(bytes(), path);
  const doubts = new Set<string>();
  const onRepeat: OnRepeat = (key, line) => {
    if (doubts.size < MOST_DOUBTS)
      doubts.add(
        `${path}, line ${line}: "${clip(key, 80)}" is given twice in one object, and only the last is read. Remove or rename one.`,
      );
  };
  const json = () => {
    try {
      parsed ??= { value: parseJsonFile(text(), path, onRepeat) };
    } catch (error) {
      parsed = { error };
    }
    if ('error' in parsed) throw parsed.error;
    return parsed.value;
  };
  return { name, path, extension: extname(name).slice(1).toLowerCase(), bytes, text, json, onRepeat, doubts };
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
    checkBytes(path, statOf(path)?.size ?? 0);
    return readWhole(path);
  });
}

/** Entries are unpacked in memory and only when read, so no name in a zip can place a file. */
function zipFiles(path: string): SourceFile[] {
  return readZip(path)
    .filter(({ name }) => !name.split('/').some(isDebris))
    .map(({ name, read }) => sourceFile(name.replace(/^(?:\.?\/)+/, ''), join(path, name), read));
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

/** The file that a message names, which may be within a zip. */
export function fileAt(given: string): SourceFile {
  const path = resolve(given);
  let outer = path;
  while (!statOf(outer) && outer !== dirname(outer)) outer = dirname(outer);
  const inZip = outer !== path && isFile(outer) ? zipFiles(outer).find((file) => file.path === path) : undefined;
  return inZip ?? diskFile(path);
}

const heads = new WeakMap<SourceFile, string>();

/**
 * Looks for ASCII in a file's first bytes, so that one that is damaged or in another encoding is still known by its
 * fields. One that cannot be had is another reader's to report.
 */
export function holds(file: SourceFile, ...signs: RegExp[]): boolean {
  try {
    const raw =
      heads.get(file) ?? Buffer.from(file.bytes().subarray(0, FIRST_BYTES)).toString('latin1').replaceAll('\0', '');
    heads.set(file, raw);
    return signs.every((sign) => sign.test(raw));
  } catch (error) {
    if (error instanceof AppError) return false;
    throw error;
  }
}

/** For files that are read after the import, such as subtitles: has a named encoding remembered, or says that one is needed. */
export function checkEncodings(paths: (string | undefined)[]): Finding[] {
  return [...new Set(paths)].flatMap((path): Finding[] => {
    if (path === undefined || /\.(?:json|npy|xlsx)$/i.test(path)) return [];
    try {
      withReadOptions({ dataPaths: [path] }, diskFile(path).text);
    } catch (error) {
      if (!(error instanceof AppError)) throw error;
      if (error instanceof EncodingError)
        return [{ item: null, rule: 'encoding', severity: 'warning', message: error.message, undecoded: path }];
    }
    return [];
  });
}

/** The real folder that a file's relative paths start from. For a zip's entry, that is the folder of the zip. */
export function folderOf(source: Source, file: SourceFile): string {
  return dirname(source.kind === 'zip' ? source.path : file.path);
}

/** The file called `name` in the folder of the source's file at `path`. */
export function fileBeside({ files }: Source, path: string, name: string): SourceFile | undefined {
  const place = join(dirname(path), name);
  return files.find((file) => file.path === place) ?? (isFile(place) ? diskFile(place) : undefined);
}

/** The doubts about the files that have been read. */
export function doubtsIn({ files }: Source): Finding[] {
  return files.flatMap(({ doubts }) => [...doubts].map((message) => fileWarning('repeated-key', message)));
}
