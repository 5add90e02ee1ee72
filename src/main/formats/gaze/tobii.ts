// What a mapped table needs when it is one of Tobii's exports.
import { fieldName, isBlank, type Row } from '../records';
import { parseNumber } from '../values';

/** Columns that are filled only on rows that are not gaze samples. */
const OTHER_DATA = /^(?:(?:gyro|accelerometer|magnetometer)[xyz]|(?:studio|mouse|keypress|external)?event$)/;
/** Tobii advises leaving out codes of 2 and over. */
export const WORST_VALID_CODE = 1;

/** Tells gaze samples from the rows of motion sensors and events among them. `x` gives a row's gaze position. */
export function gazeRowTest(rows: Row[], x: (row: Row) => unknown): (row: Row) => boolean {
  const names = rows[0]?.fields.map(([name]) => fieldName(name)) ?? [];
  const isTracker = ({ fields }: Row) =>
    fields.some(([name, value]) => fieldName(name) === 'sensor' && fieldName(String(value)) === 'eyetracker');
  if (names.includes('sensor') && rows.some(isTracker)) return isTracker;
  if (!names.some((name) => name.startsWith('recordingtimestamp'))) return () => true;
  return (row) =>
    !isBlank(x(row)) || row.fields.every(([name, value]) => isBlank(value) || !OTHER_DATA.test(fieldName(name)));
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
