// TempCompass as other tools keep it, with a row for each question: Hugging Face parquet, lmms-eval logs, VLMEvalKit tables.

import { basename, dirname } from 'node:path';
import { AppError } from '../../../shared/errors';
import { unreadable } from '../../../shared/items';
import { RowFault } from '../../formats/fields';
import { SHARD } from '../../formats/find-table';
import { isObject } from '../../formats/json';
import { RECORD_EXTENSIONS, type ScannedRecords, scanRecords } from '../../formats/records';
import { each, mapLazily } from '../../formats/rows';
import type { Source, SourceFile } from '../../formats/source';
import { type ForeignEntry, flattened, isTempCompassRow, toEntry } from './foreign-row';
import { type Entry, type Found, kindOf, type TaskFile, taskNamed } from './layout';

const FIRST_CHARACTERS = 200_000;

/** Of a file that is TempCompass's by its content, whatever its name. */
class NoRowRead extends AppError {}

const stemOf = ({ name }: SourceFile): string => basename(name).replace(/\.\w+$/, '');
const folderName = (path: string): string => basename(dirname(path)).replace(/\.zip$/i, '');
const taskOfPath = (file: SourceFile) => taskNamed(stemOf(file)) ?? taskNamed(folderName(file.path));

/** A text file is parsed only if it has the field that all of these forms share. */
async function recordsOf(file: SourceFile): Promise<ScannedRecords | undefined> {
  if (['parquet', 'xlsx'].includes(file.extension)) return scanRecords(file, 'dim');
  const start = file.text().slice(0, FIRST_CHARACTERS);
  if (!(/json/.test(file.extension) ? /"dim"\s*:/i : /\bdim\b/i).test(start)) return undefined;
  return scanRecords(file, /"doc_id"\s*:/.test(start) ? 'docid' : 'dim');
}

/** The model of an old lmms-eval log, which holds the command's arguments. */
function modelInArguments(file: SourceFile): string | undefined {
  const content =
    file.extension === 'json' && /^\s*\{\s*"(?:args|model_configs|logs)"/.test(file.text()) && file.json();
  const { model, model_args: given } =
    isObject(content) && isObject(content.args) ? content.args : { model: undefined, model_args: undefined };
  const named = /(?:^|,)(?:pretrained|model_version|model)=([^,]+)/.exec(String(given))?.[1];
  // A checkpoint on disk is known by its last folders.
  return named?.split('/').filter(Boolean).slice(-2).join('/') ?? (typeof model === 'string' ? model : undefined);
}

/** `<org>__<model>/<date>_samples_<task>.jsonl`, `<model>_TempCompass_<part>_<frames>.xlsx`, or an old log. */
function whose(file: SourceFile): NonNullable<TaskFile['foreign']> {
  const [stem, folder] = [stemOf(file), folderName(file.path)];
  const date = /^(.*?)_?samples_tempcompass/i.exec(stem)?.[1];
  if (date !== undefined) return { model: folder.replaceAll('__', '/'), occasion: date };
  const [, model, rest = ''] = /^(.+?)_TempCompass(?![a-z])(.*)$/i.exec(stem) ?? [];
  if (model) return { model, occasion: /_(\d+frame|[\d.]+fps)/.exec(rest)?.[1] ?? '' };
  const plain = /^tempcompass|^(?:results?|predictions?)$/i.test(stem) || taskNamed(stem);
  return { model: modelInArguments(file) ?? (plain ? folder : stem), occasion: folder };
}

/** Several processes write a log out of order, and a log that is written again is added to. */
function inOrder(entries: ForeignEntry[]): ForeignEntry[] {
  if (entries.some(({ number }) => number === undefined)) return entries;
  const last = new Map(
    entries.map((entry) => [JSON.stringify([entry.number, entry.video, entry.record.question]), entry]),
  );
  return [...last.values()].sort((a, b) => (a.number ?? 0) - (b.number ?? 0));
}

function numbered(entries: ForeignEntry[]): Entry[] {
  const counts = new Map<string, number>();
  return inOrder(entries).map(({ task, number, ...entry }) => {
    const list = `${entry.video}/${entry.aspect}`;
    const index = counts.get(list) ?? 0;
    counts.set(list, index + 1);
    return { ...entry, index };
  });
}

/** `parts` is one file, or the shards of one parquet table. */
async function readTable(parts: [SourceFile, ...SourceFile[]]): Promise<TaskFile[]> {
  const [file] = parts;
  const context = { task: taskOfPath(file), unjudged: /exact_matching/.test(file.name) };
  const entries: ForeignEntry[] = [];
  const faults: string[] = [];
  for (const part of parts) {
    const records = await recordsOf(part);
    const rows = mapLazily(records?.rows ?? [], (row) => flattened(row));
    if (!each(rows).some(isTempCompassRow)) continue;
    faults.push(...(records?.faults ?? []));
    for (const fields of rows) {
      const place = `${part.path}, ${fields.row.place}`;
      try {
        entries.push({ ...toEntry(fields, context), place });
      } catch (error) {
        if (!(error instanceof RowFault)) throw error;
        faults.push(`${place}: ${error.message}. The row is left out until then.`);
      }
    }
  }
  if (entries.length === 0 && faults[0]) throw new NoRowRead('input', faults[0]);
  return [...Map.groupBy(entries, ({ task }) => task)].map(([task, entries], index) => {
    const listed = numbered(entries);
    const findings = index === 0 ? faults.map(unreadable) : [];
    return { file, task, kind: kindOf(listed), entries: listed, findings, foreign: whose(file) };
  });
}

/** A damaged file is reported only where its rows, its name or its place say that it is TempCompass's. */
export async function findForeignFiles(source: Source): Promise<Found> {
  const tables = Map.groupBy(
    source.files.filter(({ extension }) => [...RECORD_EXTENSIONS, 'parquet'].includes(extension)),
    ({ name }) => name.replace(SHARD, ''),
  );
  const found: Found = { files: [], broken: [] };
  for (const parts of tables.values() as Iterable<[SourceFile, ...SourceFile[]]>) {
    const [file] = parts;
    try {
      found.files.push(...(await readTable(parts)));
    } catch (error) {
      if (!(error instanceof AppError)) throw error;
      const alone = source.kind === 'file' && file.extension === 'parquet';
      if (alone || error instanceof NoRowRead || taskOfPath(file) || /tempcompass/i.test(stemOf(file)))
        found.broken.push({ file, error });
    }
  }
  return found;
}
