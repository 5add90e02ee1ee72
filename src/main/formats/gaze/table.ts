// Gaze samples from a table whose layout is known. An hour of it has millions of cells, so only the layout's columns are kept.
import { AppError } from '../../../shared/errors';
import type { GazeSample } from '../../../shared/gaze';
import type { Size } from '../../../shared/geometry';
import type { GazeMapping, GazeSource } from '../../../shared/requests';
import { count } from '../../../shared/text';
import { fieldName, type Row } from '../records';
import { mayGroupThousands, parseNumber, parseTime } from '../values';
import { gazeRows, holdsValidityCodes, type RowKind, rowKindIn, WORST_VALID_CODE } from './tobii';

const MIN_CONFIDENCE = 0.6;
const PER_SECOND = { s: 1, ms: 1e3, us: 1e6, ns: 1e9 };

export interface Gaze {
  format: string;
  samples: GazeSample[];
  warnings: string[];
  /** It needs a rule that version 0.1 lacked, so frames drawn with it get keys of their own. */
  revised?: boolean;
}

/** `frame` and `valid` name more columns; `fromFirst` is for a clock that does not start at 0. */
export type Layout = Omit<GazeMapping, 'valid'> & { format: string; frame?: string; valid: string[] };

function toNumber(value: unknown): number {
  const word = String(value).trim();
  if (/^(?:true|yes|valid)$/i.test(word)) return 1;
  return /^(?:false|no|invalid)$/i.test(word) ? 0 : parseNumber(value);
}

/** `1,250` is a fraction only beside plain decimal commas, and `1.250` only where there are none. */
function checkMarks(path: string, places: string[], columns: unknown[][]): void {
  const isFraction = (value: unknown) =>
    typeof value === 'string' && /^\s*-?\d+,\d+\s*$/.test(value) && !mayGroupThousands(value, ',');
  const mark = columns.some((cells) => cells.some(isFraction)) ? '.' : ',';
  for (const [row, place] of places.entries()) {
    const unclear = columns.find((cells) => mayGroupThousands(cells[row], mark))?.[row];
    if (unclear)
      throw new AppError(
        'input',
        `${path}, ${place}: "${unclear}" may be a fraction or thousands. Save the numbers with a decimal point and no thousands separator.`,
      );
  }
}

function columnsOf(rows: Iterable<Row>, headings: string[], layout: Layout, path: string) {
  const names = new Map(headings.map((name) => [fieldName(name), name]));
  const absent = [layout.time, layout.x, layout.y].find((name) => !names.has(fieldName(name)));
  if (absent !== undefined)
    throw new AppError(
      'input',
      `${path} has no column "${absent}". Its columns are: ${[...names.values()].join(', ')}.`,
    );
  const kept: { heading: string; cells: unknown[] }[] = [];
  const keep = (name: string) => {
    const column = { heading: names.get(fieldName(name)) as string, cells: [] as unknown[] };
    kept.push(column);
    return column;
  };
  const present = (wanted: (string | undefined)[]) =>
    wanted.flatMap((name) => (name && names.has(fieldName(name)) ? keep(name) : []));
  const [time, x, y] = [keep(layout.time).cells, keep(layout.x).cells, keep(layout.y).cells];
  const [frame, validity] = [present([layout.frame])[0]?.cells, present(layout.valid)];
  const places: string[] = [];
  const kinds: RowKind[] = [];
  const kindOf = rowKindIn(headings);
  for (const row of rows) {
    for (const { heading, cells } of kept) cells.push(row.fields.find(([name]) => name === heading)?.[1]);
    places.push(row.place);
    kinds.push(kindOf(row, x.at(-1)));
  }
  return { time, x, y, frame, validity, places, isGaze: gazeRows(kinds) };
}

export function gazeFromRows(
  rows: Iterable<Row>,
  headings: string[],
  layout: Layout,
  { path, minConfidence = MIN_CONFIDENCE }: GazeSource,
  video: Size | undefined,
): Gaze {
  const { time, x, y, frame, validity, places, isGaze } = columnsOf(rows, headings, layout, path);
  const [width, height] =
    layout.space === 'pixels'
      ? [layout.width ?? video?.width, layout.height ?? video?.height]
      : layout.space === 'percent'
        ? [100, 100]
        : [1, 1];
  if (!width || !height)
    throw new AppError(
      'input',
      `${path} is in pixels, so the picture's size is needed. Give the video too (--video), or --size.`,
    );
  let revised = false;
  const checks = validity.map(({ heading, cells }) => {
    if (!holdsValidityCodes(heading, cells))
      return (row: number) => toNumber(cells[row]) >= Math.max(minConfidence, 1e-9);
    revised = true;
    return (row: number) => toNumber(cells[row]) <= WORST_VALID_CODE;
  });
  checkMarks(path, places, [time, x, y]);
  const untimed: string[] = [];
  let earliest = Number.POSITIVE_INFINITY;
  const samples = places.flatMap((place, row): GazeSample[] => {
    // A clock time, or one with its unit, is not in the column's unit.
    const plain = parseNumber(time[row]) / PER_SECOND[layout.timeUnit];
    const stamp = Number.isNaN(plain) ? (parseTime(time[row]) ?? Number.NaN) : plain;
    if (!Number.isFinite(stamp)) {
      untimed.push(place);
      return [];
    }
    earliest = Math.min(earliest, stamp);
    if (!isGaze[row]) {
      revised = true;
      return [];
    }
    const point = { x: toNumber(x[row]) / width, y: toNumber(y[row]) / height };
    const valid = Number.isFinite(point.x + point.y) && checks.every((check) => check(row));
    const numbered = frame ? toNumber(frame[row]) : Number.NaN;
    return [
      {
        time: stamp,
        frame: numbered >= 0 ? numbered : undefined,
        x: point.x,
        y: layout.origin === 'bottom-left' ? 1 - point.y : point.y,
        valid,
      },
    ];
  });
  for (const sample of layout.fromFirst ? samples : []) sample.time -= earliest;
  return {
    format: layout.format,
    revised,
    samples,
    warnings: untimed.length
      ? [`${path}: ${count(untimed.length, 'row')} with no readable time left out, the first at ${untimed[0]}.`]
      : [],
  };
}
