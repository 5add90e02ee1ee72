// Replies that were made elsewhere, as plain `{id, prediction}` rows or as one object keyed by id.
import { basename } from 'node:path';
import { AppError } from '../../shared/errors';
import { type Finding, fileWarning, type Item, unreadable } from '../../shared/items';
import { columnsIn } from '../../shared/read-options';
import { count, some } from '../../shared/text';
import { Fields } from '../formats/fields';
import { isObject } from '../formats/json';
import { readOptions } from '../formats/read-options';
import { fieldName, isBlank, RECORD_EXTENSIONS, scanRecords } from '../formats/records';
import { mapLazily } from '../formats/rows';
import { holds, type SourceFile } from '../formats/source';
import type { DatasetFormat, Predictions, ResultSet } from './format';
import { cellOf, columnsOf } from './table/mapping';
import { MEDIA_FIELDS } from './table/row';

export const modelOf = ({ name }: SourceFile): string =>
  basename(name)
    .replace(/\.\w+$/, '')
    .replace(/[-_.](?:results|predictions|preds|submission)$/, '');

/** Undefined for any other file. Rows that name their media are whole results, and need no dataset. */
export async function predictionRows(file: SourceFile): Promise<Predictions | undefined> {
  if (!RECORD_EXTENSIONS.includes(file.extension) || (file.extension !== 'xlsx' && !holds(file, /prediction/i)))
    return undefined;
  const { rows, faults } = await scanRecords(file, 'prediction').catch((error) => {
    // The reader that the file belongs to says what is wrong with it.
    if (error instanceof AppError) return { rows: [], faults: [] };
    throw error;
  });
  const columns = new Set(columnsOf(rows).map(fieldName));
  const has = (name: string) => columns.has(fieldName(name));
  const { map = {} } = readOptions();
  const isMapped = (field: 'id' | 'media') => map[field] && columnsIn(map[field]).every(has);
  const idColumn = has('id') ? 'id' : isMapped('id') && String(map.id);
  const hasMedia = isMapped('media') || [...MEDIA_FIELDS, 'imageurl'].some(has);
  if (!idColumn || !has('prediction') || hasMedia) return undefined;
  return {
    model: modelOf(file),
    path: file.path,
    rows: Array.from(
      mapLazily(rows, (row) => new Fields(row)),
      (fields) => ({
        id: String(cellOf(fields, idColumn) ?? '').trim(),
        prediction: fields.written('prediction') || fields.raw('prediction'),
        place: fields.row.place,
      }),
    ),
    findings: faults.map(unreadable),
  };
}

/** From `{id: reply}` or `{id: {prediction}}`. Undefined for any other file. */
export function keyedPredictions(file: SourceFile): Predictions | undefined {
  if (file.extension !== 'json' || !holds(file, /^\W{0,4}\s*\{/)) return undefined;
  const content = file.json();
  const entries = isObject(content) ? Object.entries(content) : [];
  // A list of objects is a table that the file wraps.
  const isOther = (value: unknown) =>
    isObject(value) ? !('prediction' in value) : Array.isArray(value) && value.some(isObject);
  if (entries.length === 0 || entries.some(([, value]) => isOther(value))) return undefined;
  const rows = entries.map(([id, value]) => ({
    id,
    prediction: isObject(value) ? value.prediction : value,
    place: `"${id}"`,
  }));
  return { model: modelOf(file), path: file.path, rows, findings: [] };
}

export const knownShare = ({ rows }: Predictions, items: ReadonlyMap<string, Item>): number =>
  rows.filter(({ id }) => items.has(id)).length / rows.length;

const isWhole = (value: unknown): boolean => typeof value !== 'object' && /^\d+(?:\.0+)?$/.test(String(value));

/** `dataset` names the items' source in messages. */
export function withQuestions(
  given: Predictions,
  items: ReadonlyMap<string, Item>,
  dataset: string,
  counting: DatasetFormat['predictionsAre'],
): ResultSet {
  const { model, path, rows } = given;
  const { known = [], strangers = [] } = Object.groupBy(rows, ({ id }) => (items.has(id) ? 'known' : 'strangers'));
  if (known.length === 0)
    throw new AppError(
      'input',
      `${path}: none of its ids (${some(
        rows.map(({ id }) => `"${id}"`),
        3,
      )}) is in ${dataset}, whose ids are like ${some([...items.keys()].slice(0, 3).map((id) => `"${id}"`))}. Check that they belong together.`,
    );
  const [, second] = [...Map.groupBy(known, ({ id }) => id).values()].find(({ length }) => length > 1) ?? [];
  if (second)
    throw new AppError('input', `${path}, ${second.place}: the id "${second.id}" has two predictions. Remove one.`);

  const choices = known.filter(({ id, prediction }) => items.get(id)?.kind === 'choice' && !isBlank(prediction));
  const arePositions =
    !given.areReplies && choices.length > 0 && choices.every(({ prediction }) => isWhole(prediction));
  const isText = ({ id, prediction }: Predictions['rows'][number]) =>
    items.get(id)?.options.some(({ label, text }) => [label, text].includes(String(prediction)));
  if (arePositions && !counting && !choices.every(isText))
    throw new AppError(
      'input',
      `${path}, ${choices[0]?.place}: the prediction ${choices[0]?.prediction} may be a position from 0 or from 1. Write letters, or say which with --predictions-are index0|index1.`,
      {
        title: 'How do the predictions count?',
        text: `The predictions in ${basename(path)} are numbers, such as ${choices[0]?.prediction}, and the questions have lettered options.`,
        answers: [
          { label: 'From 0: 0 is A', input: { predictionsAre: 'index0' } },
          { label: 'From 1: 1 is A', input: { predictionsAre: 'index1' } },
        ],
      },
    );

  const replyOf = (prediction: unknown, { kind, options }: Item): string | null => {
    if (prediction === null || prediction === undefined) return null;
    if (kind === 'choice' && counting && isWhole(prediction) && (arePositions || typeof prediction === 'number'))
      return options[Number(prediction) - Number(counting === 'index1')]?.label ?? `(position ${prediction})`;
    return typeof prediction === 'object' ? JSON.stringify(prediction) : String(prediction);
  };
  const message = `${path}: ${count(strangers.length, 'id is', 'ids are')} not in ${dataset}, and left out (${some(
    strangers.map(({ id }) => `"${id}"`),
    3,
  )}).`;
  const leftOut: Finding[] = strangers.length ? [fileWarning('unknown-id', message)] : [];
  return {
    model,
    path,
    entries: known.map(({ id, prediction }) => {
      const item = items.get(id) as Item;
      return { item, reply: replyOf(prediction, item), recorded: null };
    }),
    matchBy: [({ id }) => id],
    findings: [...given.findings, ...leftOut],
  };
}
