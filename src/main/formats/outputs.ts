// The one guard for files that are written where the user says. A file is replaced only by the command that wrote it, and
// only while nobody has changed it since; anything else takes the user's word.
import { readdirSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { z } from 'zod';
import { cacheFolder } from '../../../bin/setup/tools-folder.js';
import { AppError } from '../../shared/errors';
import { count, some } from '../../shared/text';
import { hashOf } from './hash';
import { statOf } from './source';
import { writeWhole } from './write';

export interface Output {
  path: string;
  /** Where it is known beforehand. A file that already holds exactly this may be written again by anyone. */
  content?: string | Uint8Array;
}

export interface Intent {
  /** Equal for the same command given again. */
  purpose: unknown;
  force?: boolean;
}

/** By file name: who wrote it, and its size and time then. The stamp is null while the file is being written. */
const recordSchema = z.record(z.string(), z.object({ purpose: z.string(), stamp: z.string().nullable() }));
type FolderRecord = z.infer<typeof recordSchema>;

const KEPT_MS = 365 * 24 * 3600_000;

/** With links followed as far as the path exists. */
export function realPath(path: string): string {
  if (statOf(path)) return realpathSync(path);
  return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
}

// Some commands have no workspace, so the records are in the user's cache. Without one, a file counts as someone else's.
const recordsFolder = (): string => join(cacheFolder(), 'framejudge-outputs');
const recordFile = (folder: string): string => join(recordsFolder(), `${hashOf(realPath(folder))}.json`);

function readRecord(folder: string): FolderRecord {
  try {
    return recordSchema.parse(JSON.parse(readFileSync(recordFile(folder), 'utf8')));
  } catch {
    return {};
  }
}

function stampOf(path: string): string {
  const stats = statOf(path);
  return `${stats?.size} ${stats?.mtimeMs}`;
}

const byFolder = (outputs: Output[]) => Map.groupBy(outputs, ({ path }) => dirname(path));

function record(outputs: Output[], purpose: string, stamp: (path: string) => string | null): void {
  try {
    for (const [folder, inFolder] of byFolder(outputs)) {
      const entries = inFolder.map(({ path }) => [basename(path), { purpose, stamp: stamp(path) }]);
      writeWhole(recordFile(folder), JSON.stringify({ ...readRecord(folder), ...Object.fromEntries(entries) }), {});
    }
  } catch {
    // The only loss is that the same command may need --force.
  }
}

function dropOldRecords(): void {
  for (const name of statOf(recordsFolder()) ? readdirSync(recordsFolder()) : []) {
    const file = join(recordsFolder(), name);
    if (Date.now() - (statOf(file)?.mtimeMs ?? Date.now()) > KEPT_MS) rmSync(file, { force: true });
  }
}

/** Those that exist, and that this command did not leave as they are. */
function foreignFiles(outputs: Output[], purpose: string): Output[] {
  return [...byFolder(outputs)].flatMap(([folder, outputs]) => {
    const known = new Map(Object.entries(readRecord(folder)));
    return outputs.filter(({ path }) => {
      const [stats, entry] = [statOf(path), known.get(basename(path))];
      const isOwn = entry?.purpose === purpose && (entry.stamp ?? stampOf(path)) === stampOf(path);
      return stats?.isFile() && stats.size > 0 && !isOwn;
    });
  });
}

const staysEqual = ({ path, content }: Output): boolean =>
  content !== undefined &&
  Buffer.byteLength(content) === statOf(path)?.size &&
  readFileSync(path).equals(Buffer.from(content));

/** The refusal to replace these files, which the app turns into a question. */
export function wouldReplace(paths: string[]): AppError {
  const [first = '', ...more] = paths;
  const files = more.length
    ? `${count(paths.length, 'file')} (${some([first, ...more.map((path) => basename(path))], 4)})`
    : first;
  const fault = `${files} would be replaced, and ${more.length ? 'they were' : 'it was'} written by something else or changed since.`;
  return new AppError('input', `${fault} Nothing was written. Choose another name, or give --force.`, {
    title: more.length ? 'Replace these files?' : 'Replace this file?',
    text: fault,
    answers: [{ label: 'Replace', input: { force: true } }],
  });
}

/** Runs `write`, which may replace any of `outputs`, unless one of them is someone else's. */
export async function guardOutputs<T>(outputs: Output[], intent: Intent, write: () => T | Promise<T>): Promise<T> {
  const purpose = hashOf(intent.purpose);
  const foreign = new Map(foreignFiles(outputs, purpose).map((output) => [output, stampOf(output.path)]));
  const lost = new Set([...foreign.keys()].filter((output) => !staysEqual(output)));
  if (lost.size && !intent.force) throw wouldReplace([...lost].map(({ path }) => path));
  const writable = outputs.filter((output) => !foreign.has(output));
  record(writable, purpose, () => null);
  try {
    return await write();
  } finally {
    // Someone else's file becomes this command's only once it has been replaced.
    const replaced = [...lost].filter((output) => foreign.get(output) !== stampOf(output.path));
    record([...writable, ...replaced], purpose, stampOf);
    dropOldRecords();
  }
}

/** Writes all of the files or, if one is someone else's, none. Returns their paths. */
export function writeOutputs(outputs: Required<Output>[], intent: Intent): Promise<string[]> {
  return guardOutputs(outputs, intent, () =>
    outputs.map(({ path, content }) => {
      writeWhole(path, content, { flush: outputs.length < 100 });
      return path;
    }),
  );
}
