// The file that goes beside a benchmark's own result files, and holds what their format cannot: the run's settings, and each
// item with its reply and verdict. It is JSON Lines under an extension of its own, so that no reader takes it for results.
import { hash } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { z } from 'zod';
import { checkJsonSize, jsonLines, linesOf, parseJson } from '../../formats/json';
import { diskFile, isFile, type Source, type SourceFile } from '../../formats/source';
import { parsedFrom, type ResultRecord, resultRecordSchema, runRecordSchema } from './record';

export const RUN_FILE_EXTENSION = 'framejudge';
const FORMAT = 'framejudge-run';
/** A result file lies at most this many folders below its run file. */
const MOST_DEPTH = 2;
const FIX = 'Export the run again, or remove this file to read the results without their settings.';

const headSchema = runRecordSchema.extend({
  format: z.literal(FORMAT),
  run: z.string(),
  benchmark: z.string(),
  model: z.string(),
  /** The files that were exported with it, relative to its folder. */
  files: z.array(z.object({ name: z.string(), sha256: z.string() })),
});
export type RunFileHead = z.infer<typeof headSchema>;

/** `files` are those that hold this result, as positions in the first line's list. */
const resultSchema = resultRecordSchema.extend({ files: z.array(z.number()) });

const sha256 = (content: string | Uint8Array): string => hash('sha256', content);

export function runFileText(
  head: Omit<RunFileHead, 'format' | 'files'>,
  outputs: { name: string; content: string }[],
  results: (ResultRecord & { files: number[] })[],
): string {
  const files = outputs.map(({ name, content }) => ({ name, sha256: sha256(content) }));
  return jsonLines([{ format: FORMAT, ...head, files }, ...results]);
}

function runFilesIn(folder: string): SourceFile[] {
  try {
    const paths = readdirSync(folder).filter((name) => name.endsWith(`.${RUN_FILE_EXTENSION}`));
    return paths.flatMap((name) => (isFile(join(folder, name)) ? diskFile(join(folder, name)) : []));
  } catch {
    // A folder above the one that was given need not be readable.
    return [];
  }
}

/** Those in the source, and those above it, since it may be a part of an export. */
export function runFilesFor({ path, kind, files }: Source): SourceFile[] {
  const inside = files.filter(({ extension }) => extension === RUN_FILE_EXTENSION);
  if (kind === 'zip' || (kind === 'file' && inside.length)) return inside;
  const above = Array.from({ length: MOST_DEPTH + 1 }, (_, level) => resolve(path, '../'.repeat(level + 1)));
  return [...inside, ...[...new Set(above)].flatMap(runFilesIn)];
}

function headOf(file: SourceFile): RunFileHead {
  const bytes = Buffer.from(file.bytes());
  let content: unknown;
  try {
    content = JSON.parse(bytes.toString('utf8', 0, bytes.indexOf('\n')));
  } catch {
    // The schema then says that it is no object.
  }
  return parsedFrom(file.path, headSchema, content, FIX);
}

function* resultsIn(file: SourceFile): Generator<z.infer<typeof resultSchema>> {
  const text = file.text();
  checkJsonSize(text, file.path);
  for (const [line, number] of linesOf(text))
    if (number > 1 && line.trim() !== '')
      yield parsedFrom(`${file.path}, line ${number}`, resultSchema, parseJson(line, file.path, number), FIX);
}

export interface RunFile {
  head: RunFileHead;
  /** The source's files that it lists, and those of them that are no longer as they were exported. */
  listed: SourceFile[];
  changed: SourceFile[];
  /** Those that the listed files hold, or all of them if the run file itself is the source. */
  results(): ResultRecord[];
}

export function openRunFile(file: SourceFile, source: Source): RunFile {
  const head = headOf(file);
  const byPath = new Map(source.files.map((member) => [member.path, member]));
  const found = head.files.map(({ name }) => byPath.get(join(dirname(file.path), name)));
  const isAlone = source.path === file.path;
  return {
    head,
    listed: isAlone ? [file] : found.filter((member) => member !== undefined),
    changed: found.flatMap((member, index) =>
      member && sha256(member.bytes()) !== head.files[index]?.sha256 ? member : [],
    ),
    results: () => [...resultsIn(file).filter(({ files }) => isAlone || files.some((index) => found[index]))],
  };
}
