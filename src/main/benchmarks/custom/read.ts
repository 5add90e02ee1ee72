import { basename, dirname, resolve } from 'node:path';
import type { RecordedVerdict } from '../../../shared/calls';
import { AppError } from '../../../shared/errors';
import { clipName, type Finding, type Item, unreadable } from '../../../shared/items';
import { normalised } from '../../../shared/reading/words';
import { Fields, RowFault } from '../../formats/fields';
import { findTable } from '../../formats/find-table';
import { folderOf, type Source } from '../../formats/source';
import { freeName } from '../../store/database';
import type { Contents, ResultSet } from '../benchmark';
import { mediaNames } from '../writing';
import { keyFindings, toItem } from './row';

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
  const findings: Finding[] = records.faults.map(unreadable);
  if (!rows.some((fields) => fields.has('question')) && findings.length === 0) return null;

  const hasResults = rows.some((fields) => fields.has('prediction'));
  const entries: ResultSet['entries'] = [];
  const ids = new Set<string>();
  for (const fields of rows) {
    const place = `${file.path}, ${fields.row.place}`;
    try {
      const item = toItem(fields, hasResults);
      const id = freeName(item.id, (name) => ids.has(name));
      if (id !== item.id)
        findings.push({
          item: id,
          rule: 'duplicate-id',
          severity: 'warning',
          message: `${place}: the id "${item.id}" is taken, so this item is "${id}". Give each row its own id.`,
        });
      const reply = fields.raw('prediction') ?? null;
      entries.push({
        item: { ...item, id },
        reply: reply === null ? null : String(reply),
        recorded: hasResults ? recordedVerdict(fields) : null,
      });
      ids.add(id);
      findings.push(...keyFindings({ ...item, id }, place));
    } catch (error) {
      if (!(error instanceof RowFault)) throw error;
      findings.push(unreadable(`${place}: ${error.message}. The row is left out until then.`));
    }
  }
  if (entries.length === 0)
    throw new AppError('input', `No row could be read. The first fault: ${findings[0]?.message}`);

  const items = entries.map(({ item }) => item);
  matchSiblings(items);
  const media = new Map(mediaNames(items).map((name) => [name, resolve(folderOf(source, file), name)]));
  const stem = basename(file.name).replace(/\.\w+$/, '');
  const name = /^(?:questions|results|data|items)$/i.test(stem)
    ? basename(dirname(file.path)).replace(/\.zip$/i, '')
    : stem;
  const asResults = hasResults && wanted === 'both';
  const results = asResults
    ? [{ model: name.replace(/[-_.]results$/, ''), path: file.path, entries, findings, media }]
    : [];
  return { dataset: asResults ? null : { name, items, media, findings }, results };
}
