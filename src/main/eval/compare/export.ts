// A comparison or the overview as one file: a table, or the same picture that the screen saves.

import { extname, resolve } from 'node:path';
import type { Input, ParsedInput } from '../../../shared/api';
import { COST_TITLES } from '../../../shared/compare/measures';
import type * as Plots from '../../../shared/compare/plots';
import {
  costTable,
  differencesTable,
  flipsTable,
  overviewTable,
  pairsTable,
  settingsTable,
} from '../../../shared/compare/tables';
import type { Overview } from '../../../shared/compare-api';
import { AppError } from '../../../shared/errors';
import { curveTable, joinedCurve } from '../../../shared/experiments/curve';
import type { Canvas } from '../../../shared/plot-style';
import { formatTable, TABLE_FORMATS, type Table, type TableFormat, tableFormatNamed } from '../../../shared/tables';
import { writeOutputs } from '../../formats/outputs';
import { loadSharp } from '../../media/sharp';
import type { Services } from '../services';
import { compareMany, flipsOf } from './runs';
import { stepCurves } from './steps';

interface View {
  table(format: TableFormat): Table;
  /** Left out for a view that is only a table. */
  plot?(plots: typeof Plots, canvas: Canvas): { outerHTML: string };
}

const PICTURE_FORMATS = ['svg', 'png'];
/** Three pixels to the point, as on screen. */
const PNG_DENSITY = 3 * 72;

export async function picture(plot: NonNullable<View['plot']>, format: string): Promise<string | Buffer> {
  const [plots, { ON_PAPER, PAPER_WIDTH }, { parseHTML }] = await Promise.all([
    import('../../../shared/compare/plots'),
    import('../../../shared/plot-style'),
    import('linkedom'),
  ]);
  const { document } = parseHTML('<!doctype html><html><body></body></html>');
  const drawn = plot(plots, { width: PAPER_WIDTH, palette: ON_PAPER, document });
  const svg = drawn.outerHTML.replace('<svg', '<svg xmlns="http://www.w3.org/2000/svg"');
  if (format === 'svg') return `${svg}\n`;
  return loadSharp()(Buffer.from(svg), { density: PNG_DENSITY })
    .flatten({ background: ON_PAPER.background })
    .png()
    .toBuffer();
}

async function contentOf(view: View, format: string): Promise<string | Buffer> {
  const table = tableFormatNamed(format);
  if (table) return formatTable(view.table(table), table);
  if (view.plot && PICTURE_FORMATS.includes(format)) return picture(view.plot, format);
  const formats = [...TABLE_FORMATS, ...(view.plot ? PICTURE_FORMATS : [])].join(', ');
  throw new AppError('input', `This view cannot be written as "${format}". Choose one of: ${formats}.`);
}

async function save(
  { store }: Services,
  view: View,
  { out, force, ...asked }: Input<'compare.exportOverview'>,
): Promise<{ file: string }> {
  const file = resolve(out);
  const content = await contentOf(view, (asked.format ?? extname(file).slice(1)).toLowerCase());
  await writeOutputs([{ path: file, content }], { purpose: ['compare', store.folder, asked], force });
  return { file };
}

export async function exportComparison(services: Services, input: ParsedInput<'compare.export'>) {
  const { reader, by, measure } = input;
  const comparison = await compareMany(services, input);
  const [a = '', b = '', third] = input.runs;
  const flips = input.view === 'flipped' ? await flipsOf(services, { a, b, reader }) : [];
  const views: Record<typeof input.view, View> = {
    differences: {
      table: () => differencesTable(comparison, by),
      plot: (plots, canvas) => plots.differencesPlot(comparison, by, canvas),
    },
    pairs: { table: () => pairsTable(comparison) },
    settings: { table: () => settingsTable(comparison) },
    cost: {
      table: () => costTable(comparison),
      plot(plots, canvas) {
        if (comparison.runs.some((run) => run.cost[measure] !== null))
          return plots.costPlot(comparison, measure, canvas);
        throw new AppError(
          'input',
          `"${COST_TITLES[measure]}" is unknown for all of these runs. Choose another --measure.`,
        );
      },
    },
    flipped: {
      table() {
        if (third !== undefined) throw new AppError('input', 'Flipped items are those of two runs. Name just two.');
        return flipsTable(flips, comparison.runs);
      },
    },
  };
  return save(services, views[input.view], input);
}

export async function exportSteps(services: Services, input: Input<'compare.exportSteps'>) {
  const curve = joinedCurve(await stepCurves(services, input.datasets));
  if (!curve) throw new AppError('input', "No run with a step has a score. Give each checkpoint's run --step N.");
  const { curvePlot } = await import('../../../shared/experiments/plots');
  return save(services, { table: () => curveTable(curve), plot: (_, canvas) => curvePlot(curve, canvas) }, input);
}

export function exportOverview(services: Services, all: Overview, input: Input<'compare.exportOverview'>) {
  const hasScores = all.columns.some(({ measure }) => measure !== 'rating');
  const plot: View['plot'] = (plots, canvas) => plots.overviewPlot(all, canvas);
  return save(services, { table: (format) => overviewTable(all, format), plot: hasScores ? plot : undefined }, input);
}
