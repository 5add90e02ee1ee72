// Reads a table with a row for each item: the user's own questions, or those of a benchmark that a file defines.
import { resolve } from 'node:path';
import type { BenchmarkDefinition } from '../../../shared/benchmark-file';
import type { RecordedVerdict } from '../../../shared/calls';
import { AppError } from '../../../shared/errors';
import type { Mapping } from '../../../shared/files-api';
import { clipName, type Item } from '../../../shared/items';
import type { AnswerForm } from '../../../shared/read-options';
import { normalised } from '../../../shared/reading/words';
import { isTargetKind, parseBox, parseSpans } from '../../../shared/targets';
import { some } from '../../../shared/text';
import { Fields, RowFault } from '../../formats/fields';
import { findTable, type Table } from '../../formats/find-table';
import { readOptions } from '../../formats/read-options';
import { fieldName, isBlank, readRecords } from '../../formats/records';
import { folderOf, holds, isFile, type Source } from '../../formats/source';
import type { MediaInfo } from '../../store/datasets';
import type { Contents } from '../format';
import { datasetName, readRowItems } from '../row-items';
import { mediaNames } from '../writing';
import { answerFormOf } from './keys';
import { cellOf, columnsIn, columnsOf, mapRow, tableReading } from './mapping';
import { toItem } from './row';
import { mostlyUngradable } from './ungradable';

type Wanted = 'dataset' | 'both';

/** Within a set, questions match by their text; those worded differently for each clip match by their order. */
export function matchSiblings(items: Item[]): void {
  const inSets = items.filter((item) => item.conflict?.match === '');
  for (const members of Map.groupBy(inSets, (item) => item.conflict?.set).values()) {
    const byText = Map.groupBy(members, (item) => normalised(item.question));
    const counts = new Map<string, number>();
    for (const item of members) {
      const text = normalised(item.question);
      const shared =
        item.kind === 'yes-no' || byText.get(text)?.some((other) => clipName(other.media) !== clipName(item.media));
      const kind = `${item.kind}/${shared ? text : ''}`;
      const place = `${clipName(item.media)}/${kind}`;
      counts.set(place, (counts.get(place) ?? 0) + 1);
      if (item.conflict) item.conflict.match = `${kind}/${counts.get(place)}`;
    }
  }
}

function recordedVerdict(fields: Fields): RecordedVerdict | null {
  if (!fields.has('outcome')) return null;
  const outcome = fields.text('outcome');
  const judge = fields.text('judge');
  const correct = outcome === 'correct' || outcome === 'wrong' ? outcome === 'correct' : null;
  return { correct, matched: correct !== null && judge === undefined, judge };
}

function mappingIn({ fields: { answer, ...fields } = {} }: Partial<BenchmarkDefinition>): Mapping {
  return { ...fields, ...(answer && { answer: typeof answer === 'string' ? answer : answer.column }) };
}

export const facetsIn = ({ facets = {} }: Partial<BenchmarkDefinition>) =>
  Object.entries(facets).map(([name, facet]) => ({ name, ...(typeof facet === 'string' ? { column: facet } : facet) }));

export const scorerKindOf = ({ scorer }: Partial<BenchmarkDefinition>) =>
  (typeof scorer === 'object' ? scorer.kind : scorer) ?? 'auto';

export function answerFormIn(definition: Partial<BenchmarkDefinition>): AnswerForm | undefined {
  const [kind, answer] = [scorerKindOf(definition), definition.fields?.answer];
  return isTargetKind(kind) ? kind : typeof answer === 'object' ? answer.is : undefined;
}

/** The columns without which a table is not this benchmark's. */
export const neededColumns = (definition: Partial<BenchmarkDefinition>, mapping = mappingIn(definition)): string[] => [
  ...new Set(columnsIn([...Object.values(mapping).flat(), ...facetsIn(definition).map(({ column }) => column)])),
];

function evidenceIn(value: unknown): Item['evidence'] {
  if (isBlank(value)) return undefined;
  const text = typeof value === 'object' ? JSON.stringify(value) : String(value);
  const spans = parseSpans(text);
  const box = spans ? undefined : parseBox(text);
  if (!spans && !box) throw new RowFault('the evidence is neither time spans, such as 2-5, nor a box of four numbers');
  return { box, spans };
}

/** The first two facets, other than the task, are the rows and the inner rows of the breakdown. */
export function withFacets(item: Item, source: Fields, definition: Partial<BenchmarkDefinition>): Item {
  if (definition.id === undefined) return item;
  const values = facetsIn(definition).flatMap(({ name, column, values: renamed = {} }) => {
    const value = String(cellOf(source, column) ?? '').trim();
    return value ? [[name, Object.hasOwn(renamed, value) ? renamed[value] : value]] : [];
  });
  const { task = definition.id, ...facets }: Record<string, string> = Object.fromEntries(values);
  const [group, subgroup] = Object.keys(definition.facets ?? {}).flatMap((name) =>
    name === 'task' ? [] : [facets[name]],
  );
  if (Object.keys(facets).length === 0) return { ...item, task };
  return { ...item, task, facets, groups: [...new Set([group ?? [], item.groups].flat())], subgroup };
}

function readRows(
  source: Source,
  given: Table,
  wanted: Wanted,
  definition: Partial<BenchmarkDefinition>,
  mapping: Mapping,
): Contents {
  const { file } = given;
  const table = { file, records: { ...given.records, rows: given.records.rows.map((row) => mapRow(row, mapping)) } };
  const sources = new Map(given.records.rows.map((row) => [row.index, row]));
  const rows = table.records.rows.map((row) => new Fields(row));
  const hasResults = rows.some((fields) => fields.has('prediction'));
  const form = answerFormOf(file.path, rows, answerFormIn(definition));
  const kind = ({ text: 'open', 'yes-no': 'yes-no' } as const)[scorerKindOf(definition) as string];
  const folders = ['.', ...(definition.source?.media_folders ?? [])].map((name) =>
    resolve(folderOf(source, file), name),
  );
  const placeOf = (name: string) => {
    const paths = folders.map((folder) => resolve(folder, name));
    return (paths.length > 1 && paths.find(isFile)) || (paths[0] as string);
  };
  const mediaInfo = new Map<string, MediaInfo>();
  const { entries, findings, isGiven } = readRowItems(table, 'row', (fields) => {
    const row = new Fields(sources.get(fields.row.index) ?? fields.row);
    const [subtitles, evidence] = [mapping.subtitles, mapping.evidence].map(
      (column) => column && cellOf(row, [column].flat()[0] as string),
    );
    const item = withFacets(toItem(fields, hasResults, form, kind), row, definition);
    if (scorerKindOf(definition) === 'choice' && item.kind !== 'choice')
      throw new RowFault('it has no options, and this benchmark scores choices');
    if (!isBlank(subtitles)) mediaInfo.set(item.media.name, { subtitles: placeOf(String(subtitles).trim()) });
    const reply = fields.written('prediction') || (fields.raw('prediction') ?? null);
    return {
      item: mapping.evidence ? { ...item, evidence: evidenceIn(evidence) } : item,
      reply: reply === null ? null : typeof reply === 'object' ? JSON.stringify(reply) : String(reply),
      recorded: hasResults ? recordedVerdict(fields) : null,
    };
  });

  const items = entries.map(({ item }) => item);
  matchSiblings(items);
  const reading = {
    ...tableReading(columnsOf(given.records.rows), rows, mapping, neededColumns(definition, {})),
    answerIs: form,
  };
  findings.unshift(...mostlyUngradable(file.path, items, reading));
  const media = new Map(mediaNames(items).map((name) => [name, placeOf(name)]));
  const name = datasetName(table, /^(?:questions|results|data|items)$/i);
  if (hasResults && wanted === 'both')
    return {
      dataset: null,
      results: [
        {
          model: name.replace(/[-_.]results$/, ''),
          path: file.path,
          entries,
          isGiven,
          findings,
          media,
          table: reading,
        },
      ],
    };
  const split = definition.id && /^(?:train|val|validation|dev|test)$/i.test(name) ? `${definition.id}-${name}` : name;
  return {
    dataset: { name: split, file: file.path, items, isGiven, media, mediaInfo, table: reading, findings },
    results: [],
  };
}

/** Questions or results that FrameJudge exported as this benchmark's. */
export async function readMarked(source: Source, wanted: Wanted, benchmark: string): Promise<Contents | null> {
  const mark = new RegExp(`"benchmark": ?"${benchmark.replaceAll('.', '\\.')}", ?"task"`);
  const marked = source.files.filter(
    (file) =>
      file.extension === 'jsonl' &&
      (source.kind === 'file' || /(?:^|\/)questions\.jsonl$/.test(file.name)) &&
      holds(file, mark),
  );
  const [file] = marked;
  return file && marked.length === 1
    ? readRows(source, { file, records: await readRecords(file, 'question') }, wanted, {}, {})
    : null;
}

/** Without `isNamed`, a table that lacks one of the definition's columns is someone else's. */
export async function readTable(
  source: Source,
  wanted: Wanted,
  definition: Partial<BenchmarkDefinition> = {},
  isNamed = true,
): Promise<Contents | null> {
  const { map, memory } = readOptions();
  const chosen = isNamed ? (map ?? memory?.()?.mappingOf(source.path)) : undefined;
  const mapping = { ...mappingIn(definition), ...chosen };
  const [heading = 'question'] = columnsIn(mapping.question);
  const lacking = ({ records }: Table, names: string[]) => {
    const present = new Set(columnsOf(records.rows).map(fieldName));
    return names.filter((name) => !present.has(fieldName(name)));
  };
  const needed = neededColumns(definition, mapping);
  const mayFit = isNamed
    ? source
    : {
        ...source,
        files: source.files.filter(
          (file) =>
            /^(?:xlsx|parquet)$/.test(file.extension) ||
            (/^(?:[ct]sv|jsonl?)$/.test(file.extension) && holds(file, new RegExp(heading, 'i'))),
        ),
      };
  const fits = (table: Table) =>
    (isNamed && source.kind === 'file') ||
    lacking(table, [heading, ...(source.kind === 'file' || definition.id ? needed : [])]).length === 0;
  const { table, fault } = await findTable(mayFit, fits, heading);
  if (fault && isNamed) throw fault;
  if (!table) return null;
  if (lacking(table, [heading]).length && table.records.faults.length === 0) {
    if (!mapping.question) return null;
    throw new AppError(
      'input',
      `${table.file.path} has no column "${heading}", which is to hold the question. Name another with --map question=COLUMN.`,
    );
  }
  const [absent] = table.records.rows.length ? lacking(table, needed) : [];
  if (absent !== undefined)
    throw new AppError(
      'input',
      `${table.file.path} has no column "${absent}". Its columns are: ${some(columnsOf(table.records.rows), 30)}. Correct the name in ${definition.id ? 'the benchmark file, or with ' : ''}--map.`,
    );
  const contents = readRows(source, table, wanted, definition, mapping);
  if (map) memory?.()?.saveMapping(source.path, map);
  return contents;
}
