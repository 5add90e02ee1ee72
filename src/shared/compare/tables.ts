// A comparison's rows and tables, for the screen, its downloads and the command line alike.
import type { ComparedRun, Flip, Overview, RunsComparison } from '../compare-api';
import type { PairedTask } from '../stats/compare';
import { type Cell, fixed, type Table, type TableFormat } from '../tables';
import { percent } from '../text';
import { COST_MEASURES, COST_TITLES, type CostMeasure, pText, settingText, VERDICTS } from './measures';

/** `task`, `group`, or the dimension that the comparison was asked for. */
export type Breakdown = string;

export interface DifferenceRow extends PairedTask {
  key: string;
  run: ComparedRun;
  /** The task or group. Undefined for the run overall. */
  part?: string;
}

/** For each run but the baseline: its overall row, then its parts, unless there is just one and it says the same. */
export function differenceRows({ runs, pairs }: RunsComparison, by: Breakdown): DifferenceRow[] {
  return pairs.flatMap(({ overall, tasks, groups, slices = {} }, index) => {
    const run = runs[index + 1] as ComparedRun;
    if (!overall) return [];
    const parts = Object.entries(by === 'task' ? tasks : by === 'group' ? groups : slices).filter(
      ([, row], _, all) => all.length > 1 || row.items < overall.items,
    );
    return [
      { key: String(run.id), run, ...overall },
      ...parts.map(([part, row]) => ({ key: `${run.id}/${part}`, run, part, ...row })),
    ];
  });
}

const PAIRED_HEADINGS = ['items', 'videos', 'a', 'b', 'b - a', 'low', 'high', 'p', 'gained', 'lost', 'verdict'];

/** To one decimal, as on screen, and to two in CSV. */
const points = (...values: number[]): Cell[] => values.map((value) => fixed(value, 1, 2));

function pairedCells({ items, videos, a, b, difference, low, high, p, gained, lost, verdict }: PairedTask): Cell[] {
  const chance = p === null ? '' : { text: pText(p), csv: p.toFixed(4) };
  return [items, videos, ...points(a, b, difference, low, high), chance, gained, lost, VERDICTS[verdict]];
}

export function differencesTable(comparison: RunsComparison, by: Breakdown): Table {
  const baseline = comparison.runs[0]?.label ?? '';
  const overall = comparison.meanOfTasks ? 'mean of tasks' : 'all';
  return [
    ['run a', 'run b', by, ...PAIRED_HEADINGS],
    ...differenceRows(comparison, by).map((row) => [baseline, row.run.label, row.part ?? overall, ...pairedCells(row)]),
  ];
}

export function pairsTable({ runs, all_pairs: pairs }: RunsComparison): Table {
  const label = (name: string) => runs.find((run) => run.name === name)?.label ?? name;
  return [
    ['run a', 'run b', ...PAIRED_HEADINGS],
    ...pairs.map((row) => [label(row.first), label(row.second), ...pairedCells(row)]),
  ];
}

/** The runs that no other beats on accuracy at the same cost or less, cheapest first. */
export function frontier(runs: ComparedRun[], measure: CostMeasure): ComparedRun[] {
  const priced = runs.filter((run) => run.cost[measure] !== null);
  const cost = (run: ComparedRun) => run.cost[measure] ?? 0;
  const beats = (other: ComparedRun, run: ComparedRun) =>
    cost(other) <= cost(run) &&
    other.accuracy >= run.accuracy &&
    (cost(other) < cost(run) || other.accuracy > run.accuracy);
  return priced.filter((run) => !priced.some((other) => beats(other, run))).sort((a, b) => cost(a) - cost(b));
}

export function costTable({ runs, shared }: RunsComparison): Table {
  const costCell = (value: number | null, measure: CostMeasure): Cell => {
    const isSmall = runs.some(({ cost }) => cost[measure] && cost[measure] < 0.1);
    const decimals = isSmall ? 4 : { dollars: 2, tokens: 0, seconds: 1 }[measure];
    return value === null ? 'unknown' : { ...fixed(value, decimals), csv: String(value) };
  };
  return [
    [
      'run',
      'items',
      'accuracy',
      'low',
      'high',
      'unread',
      'failed',
      ...COST_MEASURES.map((measure) => COST_TITLES[measure].toLowerCase()),
    ],
    ...runs.map(({ label, accuracy, low, high, unread, failed, cost }) => [
      ...[label, shared, ...points(accuracy, low, high), unread, failed],
      ...COST_MEASURES.map((measure) => costCell(cost[measure], measure)),
    ]),
  ];
}

export function settingsTable({ runs, differing }: RunsComparison): Table {
  return [
    ['setting', ...runs.map(({ label }) => label)],
    ...differing.map(({ setting, values }) => [setting, ...values.map(settingText)]),
  ];
}

export function flipsTable(flips: Flip[], runs: Pick<ComparedRun, 'label'>[]): Table {
  return [
    [
      'item',
      'direction',
      'media',
      'question',
      'key',
      ...runs.flatMap(({ label }) => [`${label} answered`, `${label} outcome`]),
    ],
    ...flips.map(({ id, direction, media, question, key, a, b }) => [
      ...[id, direction, media, question, key],
      ...[a.answer, a.outcome, b.answer, b.outcome],
    ]),
  ];
}

export const overviewFigure = (value: number, measure: string): string =>
  measure === 'rating' ? value.toFixed(0) : percent(value);

/** CSV is for programs, and has a row for each figure. The other formats have the shape of a paper's table. */
export function overviewTable({ columns, rows }: Overview, format: TableFormat): Table {
  if (format === 'csv') {
    const lines = rows.flatMap(({ model, cells }) =>
      columns.flatMap(({ name, benchmark, measure }, index) => {
        const cell = cells[index];
        if (!cell) return [];
        const { value, low, high, size, unread, failed, caveat, settings } = cell;
        return [
          [
            model,
            name,
            benchmark,
            measure,
            ...points(value, low, high),
            size,
            unread,
            failed,
            caveat ?? '',
            settings ?? '',
          ],
        ];
      }),
    );
    const head = [
      'model',
      'dataset',
      'benchmark',
      'measure',
      'value',
      'low',
      'high',
      'size',
      'unread',
      'failed',
      'caveat',
      'settings',
    ];
    return [head, ...lines];
  }
  const text = (cell: Overview['rows'][number]['cells'][number] | undefined, measure: string) => {
    if (!cell) return '';
    const [value, low, high] = [cell.value, cell.low, cell.high].map((figure) => overviewFigure(figure, measure));
    return { text: value as string, after: ` (${low} to ${high}${cell.caveat ? `; ${cell.caveat}` : ''})` };
  };
  return [
    ['model', ...columns.map(({ name, measure }) => `${name} (${measure})`)],
    ...rows.map(({ model, cells }) => [model, ...columns.map(({ measure }, index) => text(cells[index], measure))]),
  ];
}
