import type { Axis, CellSettings } from './api';
import type { AxisValue } from './types';

/**
 * A setting of a run's request with the values that it takes. Those in a list name their rows themselves, but for
 * prompts, which are numbered. Null is the setting's default.
 */
export function axisOf(name: string, values: unknown[] | Record<string, unknown>): Axis {
  const isText = name === 'system' || name === 'template';
  const nameOf = (value: unknown, index: number) =>
    value !== null && (isText || typeof value === 'object') ? String(index + 1) : (value as AxisValue);
  const named = Array.isArray(values)
    ? values.map((value, index) => [nameOf(value, index), value] as const)
    : Object.entries(values);
  return {
    name,
    values: named.map(([value, given]) => ({
      value,
      settings: (given === null ? {} : { [name]: given }) as CellSettings,
    })),
  };
}
