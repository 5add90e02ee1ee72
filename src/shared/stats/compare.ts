import { creditOf, type Mark } from '../outcomes';
import { clusteredDifference, toClusters } from './interval';
import { round } from './sheet';

/** Percentages over the items that both runs hold. `difference` is b minus a, and `low` and `high` bound it. */
export interface PairedTask {
  items: number;
  a: number;
  b: number;
  difference: number;
  low: number;
  high: number;
}

export interface SettingDifference {
  setting: string;
  a: unknown;
  b: unknown;
}

export function pairedTasks(first: readonly Mark[], second: readonly Mark[]): Record<string, PairedTask> {
  const others = new Map(second.map((mark) => [mark.id, creditOf(mark)]));
  const pairs = first.flatMap((mark) => {
    const b = others.get(mark.id);
    return b === undefined ? [] : { mark, a: creditOf(mark), b };
  });
  const tasks = [...Map.groupBy(pairs, (pair) => pair.mark.task)].map(([task, own]) => {
    const mean = (side: 'a' | 'b') => round((100 * own.reduce((sum, pair) => sum + pair[side], 0)) / own.length);
    const { value, low, high } = clusteredDifference(
      toClusters(
        own,
        (pair) => pair.mark.cluster,
        (pair) => pair.b - pair.a,
      ),
    );
    const paired: PairedTask = {
      items: own.length,
      a: mean('a'),
      b: mean('b'),
      difference: round(100 * value),
      low: round(100 * low),
      high: round(100 * high),
    };
    return [task, paired] as const;
  });
  return Object.fromEntries(tasks);
}

/** Nested settings as dotted names with their values. */
export function flatSettings(settings: object, prefix = ''): [string, unknown][] {
  return Object.entries(settings).flatMap(([name, value]): [string, unknown][] =>
    value !== null && typeof value === 'object' && !Array.isArray(value)
      ? flatSettings(value, `${prefix}${name}.`)
      : [[prefix + name, value]],
  );
}

export function settingDifferences(first: object, second: object): SettingDifference[] {
  const a = new Map(flatSettings(first));
  const b = new Map(flatSettings(second));
  return [...new Set([...a.keys(), ...b.keys()])]
    .map((setting) => ({ setting, a: a.get(setting) ?? null, b: b.get(setting) ?? null }))
    .filter((row) => JSON.stringify(row.a) !== JSON.stringify(row.b));
}
