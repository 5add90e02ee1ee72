// What a mapped table needs when it is one of Tobii's exports.
import { fieldName, isBlank, type Row } from '../records';
import { parseNumber } from '../values';

/** Columns that are filled only on rows that are not gaze samples. */
const OTHER_DATA = /^(?:(?:gyro|accelerometer|magnetometer)[xyz]|(?:studio|mouse|keypress|external)?event$)/;
/** Tobii advises leaving out codes of 2 and over. */
export const WORST_VALID_CODE = 1;

/** `tracker` says that the eye tracker is its sensor, and `other` holds a motion sensor's data or an event. */
export type RowKind = 'tracker' | 'other' | 'plain';

/** For a table with these headings. `x` is a row's gaze position. */
export function rowKindIn(headings: string[]): (row: Row, x: unknown) => RowKind {
  const sensors = headings.filter((name) => fieldName(name) === 'sensor');
  const isExport = headings.some((name) => fieldName(name).startsWith('recordingtimestamp'));
  return ({ fields }, x) => {
    const isTracker = ([name, value]: Row['fields'][number]) =>
      sensors.includes(name) && fieldName(String(value)) === 'eyetracker';
    if (sensors.length && fields.some(isTracker)) return 'tracker';
    const isOther =
      isExport && isBlank(x) && fields.some(([name, value]) => !isBlank(value) && OTHER_DATA.test(fieldName(name)));
    return isOther ? 'other' : 'plain';
  };
}

/** Which rows are gaze samples. */
export function gazeRows(kinds: RowKind[]): boolean[] {
  const namesTracker = kinds.includes('tracker');
  return kinds.map((kind) => (namesTracker ? kind === 'tracker' : kind !== 'other'));
}

/**
 * Whether a column holds Tobii Studio's validity codes, from 0 (certain) to 4 (lost). Tobii's SDK writes 1 for valid and 0
 * for lost under similar names, so a mix of 0 and 1 counts as codes only under Studio's own headings.
 */
export function holdsValidityCodes(name: string, values: unknown[]): boolean {
  const codes = new Set(values.filter((value) => !isBlank(value)).map((value) => parseNumber(value)));
  if (!/validity/i.test(name) || ![...codes].every((code) => [0, 1, 2, 3, 4].includes(code))) return false;
  return /^Validity(?:Left|Right)$/.test(name) || !codes.has(1) || [2, 3, 4].some((code) => codes.has(code));
}
