// Reads ovo_bench_new.json, and result files, of which a model has a folder.
import { basename, dirname, resolve } from 'node:path';
import { AppError } from '../../../shared/errors';
import { type Finding, type Item, unreadable } from '../../../shared/items';
import type { Contents, ParsedDataset, ResultSet } from '../../datasets/format';
import { passedOver } from '../../datasets/passed-over';
import { baseName, mediaNames } from '../../datasets/writing';
import { RowFault } from '../../formats/fields';
import { isObject, lineOf } from '../../formats/json';
import { folderOf, holds, isFile, type Source, type SourceFile } from '../../formats/source';
import { freeName } from '../../store/database';
import { CATEGORIES, categoryOf, type Entry, entriesOfRecord } from './items';

const TASK = new RegExp(`"task"\\s*:\\s*"(?:${Object.values(CATEGORIES).flat().join('|')})"`);

function readEntries(lists: { file: SourceFile; records: unknown }[]): { entries: Entry[]; findings: Finding[] } {
  const findings: Finding[] = [];
  const taken = new Set<string>();
  const entries = lists.flatMap(({ file, records }) =>
    (Array.isArray(records) ? records : []).flatMap((record, index) => {
      try {
        if (!isObject(record) || !categoryOf(record.task))
          throw new RowFault("its task is none of OVO-Bench's. Correct it");
        return entriesOfRecord(record);
      } catch (error) {
        if (!(error instanceof RowFault)) throw error;
        const place = isObject(record) ? `line ${lineOf(record)}` : `entry ${index + 1}`;
        findings.push(unreadable(`${file.path}, ${place}: ${error.message}. The record is left out until then.`));
        return [];
      }
    }),
  );
  if (entries.length === 0) throw new AppError('input', `No record could be read. ${findings[0]?.message ?? ''}`);
  // The authors' own results use some ids twice.
  for (const { item } of entries) {
    item.id = freeName(item.id, (id) => taken.has(id));
    taken.add(item.id);
  }
  return { entries, findings };
}

function datasetIn(source: Source, file: SourceFile): ParsedDataset {
  const { entries, findings } = readEntries([{ file, records: file.json() }]);
  const items = entries.map(({ item }) => item);
  const placeOf = (name: string) => {
    const paths = ['src_videos', '.'].map((folder) => resolve(folderOf(source, file), folder, name));
    return paths.find(isFile) ?? (paths[0] as string);
  };
  const media = new Map(mediaNames(items).map((name) => [name, placeOf(name)]));
  return { name: 'ovo-bench', file: file.path, items, isGiven: () => true, media, findings };
}

const asked = ({ task, media, question }: Item): string => JSON.stringify([task, baseName(media.name), question]);

function resultsIn(files: SourceFile[]): ResultSet {
  const lists = files.flatMap((file) => Object.values(file.json() as object).map((records) => ({ file, records })));
  const { entries, findings } = readEntries(lists);
  const [{ path }] = files as [SourceFile];
  return {
    model: /^(.+?)_[A-Z]{3}[_.]/.exec(basename(path))?.[1] ?? basename(dirname(path)),
    path: files.length === 1 ? path : dirname(path),
    entries: entries.map((entry) => ({ ...entry, recorded: null })),
    // A repeated id stands for a later record that asks the same, and that may have another key.
    matchBy: [
      (item) => asked(item) + item.key + item.id,
      (item) => asked(item) + item.key + (item.kind === 'choice' ? '' : item.media.end),
      (item) => item.task + item.id,
    ],
    findings,
  };
}

export function readOvoBench(source: Source, wanted: 'dataset' | 'both'): Contents | null {
  const files = source.files.filter((file) => file.extension === 'json' && holds(file, TASK, /"video"/));
  const { questions: [first, ...others] = [], results = [] } = Object.groupBy(files, (file) =>
    Array.isArray(file.json()) ? 'questions' : 'results',
  );
  const newest = [first, ...others].find((file) => file?.name.includes('_new')) ?? first;
  const dataset = newest ? datasetIn(source, newest) : null;
  if (newest && first && others.length)
    dataset?.findings.push(
      passedOver(
        'OVO-Bench',
        newest,
        [first, ...others].filter((file) => file !== newest),
      ),
    );
  const sets = wanted === 'both' ? [...Map.groupBy(results, ({ path }) => dirname(path)).values()].map(resultsIn) : [];
  return dataset || sets.length ? { dataset, results: sets } : null;
}
