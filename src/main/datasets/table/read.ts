import { resolve } from 'node:path';
import type { RecordedVerdict } from '../../../shared/calls';
import { clipName, type Item } from '../../../shared/items';
import { normalised } from '../../../shared/reading/words';
import type { Contents } from '../../eval/benchmark';
import { Fields } from '../../formats/fields';
import { findTable } from '../../formats/find-table';
import { folderOf, type Source } from '../../formats/source';
import { datasetName, readRowItems } from '../row-items';
import { mediaNames } from '../writing';
import { answerFormOf } from './keys';
import { toItem } from './row';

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

export async function readCustom(source: Source, wanted: 'dataset' | 'both'): Promise<Contents | null> {
  const { table, fault } = await findTable(
    source,
    ({ records }) => source.kind === 'file' || records.rows.some((row) => new Fields(row).has('question')),
  );
  if (fault) throw fault;
  if (!table) return null;
  const { file, records } = table;
  const rows = records.rows.map((row) => new Fields(row));
  if (!rows.some((fields) => fields.has('question')) && records.faults.length === 0) return null;

  const hasResults = rows.some((fields) => fields.has('prediction'));
  const form = answerFormOf(file.path, rows);
  const { entries, findings, isGiven } = readRowItems(table, 'row', (fields) => {
    const reply = fields.written('prediction') || (fields.raw('prediction') ?? null);
    return {
      item: toItem(fields, hasResults, form),
      reply: reply === null ? null : String(reply),
      recorded: hasResults ? recordedVerdict(fields) : null,
    };
  });

  const items = entries.map(({ item }) => item);
  matchSiblings(items);
  const media = new Map(mediaNames(items).map((name) => [name, resolve(folderOf(source, file), name)]));
  const name = datasetName(table, /^(?:questions|results|data|items)$/i);
  const asResults = hasResults && wanted === 'both';
  const results = asResults
    ? [{ model: name.replace(/[-_.]results$/, ''), path: file.path, entries, isGiven, findings, media }]
    : [];
  return { dataset: asResults ? null : { name, file: file.path, items, isGiven, media, findings }, results };
}
