// Reads a table with a row for each item: the user's own questions, or those of a benchmark that a file defines.

import { posix, resolve } from 'node:path';
import type { RecordedVerdict } from '../../../shared/calls';
import type { Mapping } from '../../../shared/files-api';
import { clipName, type Item, optionText } from '../../../shared/items';
import { columnsIn } from '../../../shared/read-options';
import { normalised } from '../../../shared/reading/words';
import { parseBox, parseSpans } from '../../../shared/targets';
import { Fields, RowFault } from '../../formats/fields';
import { findTable, type Table } from '../../formats/find-table';
import { readOptions } from '../../formats/read-options';
import { fieldName, isBlank, scanRecords } from '../../formats/records';
import { mapLazily } from '../../formats/rows';
import { folderOf, holds, isFile, type Source, type SourceFile } from '../../formats/source';
import type { MediaInfo } from '../../store/datasets';
import type { Contents } from '../format';
import { datasetName, NoReadableRow, readRowItems } from '../row-items';
import { mediaNames } from '../writing';
import { answerFormIn, mappingIn, neededColumns, scorerKindOf, type TableDefinition, withFacets } from './definition';
import { detailsOf } from './details';
import { EmbeddedPictures } from './embedded';
import { ExactItems } from './exact';
import { answerFormOf, doubtText } from './keys';
import { cellOf, columnsOf, mapRows, tableReading, withoutGiveaways } from './mapping';
import { MediaFinder } from './media-files';
import { toItem } from './row';
import { mostlyUngradable } from './ungradable';
import { lacksColumn, lacksField, loneTable, UnreadTable } from './unread';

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
      const onClip = `${clipName(item.media)}/${kind}`;
      counts.set(onClip, (counts.get(onClip) ?? 0) + 1);
      if (item.conflict) item.conflict.match = `${kind}/${counts.get(onClip)}`;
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

function evidenceIn(value: unknown): Item['evidence'] {
  if (isBlank(value)) return undefined;
  const text = typeof value === 'object' ? JSON.stringify(value) : String(value);
  const spans = parseSpans(text);
  const box = spans ? undefined : parseBox(text);
  if (!spans && !box) throw new RowFault('the evidence is neither time spans, such as 2-5, nor a box of four numbers');
  return { box, spans };
}

export function readRows(
  source: Source,
  given: Table,
  wanted: Wanted,
  definition: TableDefinition,
  mapping: Mapping,
): Contents {
  const { file } = given;
  const table = { file, records: { ...given.records, rows: mapRows(given.records.rows, mapping) } };
  const reading = tableReading(given, table.records.rows, mapping, neededColumns(definition, {}));
  if (table.records.rows.length) {
    const present = new Set(reading.columns.map(fieldName));
    const absent = neededColumns(definition, mapping).find((name) => !present.has(fieldName(name)));
    if (absent !== undefined) throw lacksColumn(reading, absent, definition.id !== undefined);
    for (const field of ['question', 'media'] as const)
      if (!reading.mapping[field] && table.records.faults.length === 0) throw lacksField(reading, field);
  }
  const rows = mapLazily(table.records.rows, (row) => new Fields(row));
  const form = answerFormOf(rows, answerFormIn(definition));
  if (typeof form === 'object') throw new UnreadTable(reading, 'answerIs', doubtText(file.path, form));
  reading.answerIs = form;

  const hasResults = columnsOf(table.records.rows).map(fieldName).includes('prediction');
  const scorer = scorerKindOf(definition);
  const kind = ({ text: 'open', 'yes-no': 'yes-no' } as const)[scorer as string];
  const finder = new MediaFinder(
    ['.', ...(definition.source?.media_folders ?? [])].map((name) => resolve(folderOf(source, file), name)),
    columnsIn(reading.mapping.media).every((name) => /image|img|picture|photo/i.test(name)),
  );
  const mediaInfo = new Map<string, MediaInfo>();
  const exact = new ExactItems(finder, mediaInfo);
  const { answer } = definition.fields ?? {};
  const takesLast = typeof answer === 'object' && answer?.last;
  const readRow = (fields: Fields) => {
    const row = fields.row.unmapped ? new Fields(fields.row.unmapped) : fields;
    const [subtitles, evidence] = [mapping.subtitles, mapping.evidence].map(
      (column) => column && cellOf(row, String(column)),
    );
    const plain = finder.withKinds(withFacets(toItem(fields, hasResults, form, kind), row, definition));
    const item = exact.restore(plain, detailsOf(fields));
    if (scorer === 'choice' && item.kind !== 'choice')
      throw new RowFault('it has no options, and this benchmark scores choices');
    if (takesLast)
      item.key = item.options.findLast(({ text }) => text === optionText(item, item.key))?.label ?? item.key;
    if (!isBlank(subtitles)) {
      const { optional, offset } = definition.source?.subtitles ?? {};
      const name = String(subtitles).trim();
      const found = [finder.pathOf(name)].find(isFile);
      if (found || !optional)
        mediaInfo.set(item.media.name, {
          subtitles: found ?? resolve(folderOf(source, file), name),
          subtitleOffset: Number(offset && row.raw(offset)) || undefined,
        });
    }
    const reply = hasResults ? fields.written('prediction') || (fields.raw('prediction') ?? null) : null;
    return {
      item: mapping.evidence ? { ...item, evidence: evidenceIn(evidence) } : item,
      reply: reply === null ? null : typeof reply === 'object' ? JSON.stringify(reply) : String(reply),
      recorded: hasResults ? recordedVerdict(fields) : null,
    };
  };
  const readAll = () => {
    try {
      return readRowItems(table, 'row', readRow);
    } catch (error) {
      if (!(error instanceof NoReadableRow) || reading.columns.length === 0) throw error;
      throw new UnreadTable(
        reading,
        'correction',
        { message: error.message, brief: 'No row could be read.' },
        error.findings,
      );
    }
  };
  const { entries, findings, isGiven } = readAll();

  const items = entries.map(({ item }) => item);
  matchSiblings(items);
  const media = new Map(mediaNames(items).map((name) => [name, exact.pathOf(name)]));
  findings.unshift(...mostlyUngradable(items, reading), ...finder.findings(file.path));
  const name = datasetName(table, /^(?:questions|results|data|items)$/i);
  const common = { isGiven, media, findings, table: { ...reading, definition } };
  if (hasResults && wanted === 'both')
    return {
      dataset: null,
      results: [{ model: name.replace(/[-_.]results$/, ''), path: file.path, entries, ...common }],
    };
  const split = definition.id && /^(train|val|validation|dev|test)(?:-\d+-of-\d+)?$/i.exec(name)?.[1];
  return {
    dataset: { name: split ? `${definition.id}-${split}` : name, file: file.path, items, mediaInfo, ...common },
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
  if (!file || marked.length > 1) return null;
  const contents = readRows(source, { file, records: await scanRecords(file, 'question') }, wanted, {}, {});
  // Its columns are FrameJudge's own, so there is nothing to map.
  for (const part of [contents.dataset ?? [], contents.results].flat()) part.table = undefined;
  return contents;
}

export function lacking({ records }: Table, names: string[]): string[] {
  const present = new Set(columnsOf(records.rows).map(fieldName));
  return names.filter((name) => !present.has(fieldName(name)));
}

/** Without `isNamed`, a table that lacks one of the definition's columns is someone else's. */
export async function readTable(
  source: Source,
  wanted: Wanted,
  definition: TableDefinition = {},
  isNamed = true,
): Promise<Contents | null> {
  const mapping = withoutGiveaways({ ...mappingIn(definition), ...(isNamed && readOptions().map) });
  const [heading = 'question'] = columnsIn(mapping.question).map(fieldName);
  const mayFit = (file: SourceFile) =>
    /^(?:xlsx|parquet)$/.test(file.extension) ||
    (/^(?:[ct]sv|jsonl?)$/.test(file.extension) && holds(file, new RegExp(heading, 'i')));
  const named = source.files.filter(({ name }) => name === posix.normalize(definition.source?.questions ?? ''));
  const files = named.length ? named : source.files.filter((file) => isNamed || mayFit(file));
  const isChosen = isNamed && (source.kind === 'file' || named.length > 0);
  const pictures = new EmbeddedPictures();
  const find = (needed: string[]) =>
    findTable(
      { ...source, files },
      (table) => isChosen || lacking(table, needed).length === 0,
      heading,
      pictures.readAny,
    );
  let { table, fault } = await find([heading, ...neededColumns(definition, mapping)]);
  // The user is told which column the nearest table lacks.
  if (!table && isNamed && !isChosen) ({ table, fault } = await find([heading]));
  if (fault && isNamed) throw fault;
  if (table && (lacking(table, [heading]).length === 0 || table.records.faults.length)) {
    const contents = readRows(source, table, wanted, definition, mapping);
    if (contents.dataset) pictures.addTo(contents.dataset);
    return contents;
  }
  const other = isNamed && mapping.question && (await loneTable({ ...source, files }, mapping));
  if (other) throw lacksColumn(other, columnsIn(mapping.question)[0] as string, definition.id !== undefined);
  return null;
}
