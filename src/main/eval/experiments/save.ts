// An experiment's table and curve as files.
import { resolve } from 'node:path';
import type { ParsedInput } from '../../../shared/api';
import { curveOf, curveTable } from '../../../shared/experiments/curve';
import { gridTable } from '../../../shared/paper/grid';
import { formatTable, TABLE_EXTENSIONS, TABLE_FORMATS, type Table, type TableFormat } from '../../../shared/tables';
import { writeOutputs } from '../../formats/outputs';
import { picture } from '../compare/export';
import type { Services } from '../services';
import { experimentResults } from './views';

export async function saveExperiment(
  services: Services,
  { name, out, against, force }: ParsedInput<'experiments.save'>,
) {
  const { table, scores } = experimentResults(services, services.store.experiments.named(name));
  const curve = curveOf(scores, against);
  const { curvePlot, tablePlot } = await import('../../../shared/experiments/plots');
  const tables = (file: string, rows: (format: TableFormat) => Table, notes?: string[]) =>
    TABLE_FORMATS.map((format) => ({
      path: resolve(out, `${file}.${TABLE_EXTENSIONS[format]}`),
      content: formatTable(rows(format), format, notes),
    }));
  const plot = async (file: string, draw: Parameters<typeof picture>[0]) => ({
    path: resolve(out, `${file}.svg`),
    content: await picture(draw, 'svg'),
  });
  const outputs = [
    ...tables('table', (format) => gridTable(table, format, { intervals: true }), table.notes),
    ...(scores.length ? [await plot('table', (_, canvas) => tablePlot(scores, canvas))] : []),
    ...(curve
      ? [...tables('curve', () => curveTable(curve)), await plot('curve', (_, canvas) => curvePlot(curve, canvas))]
      : []),
  ];
  return { files: await writeOutputs(outputs, { purpose: ['experiment', services.store.folder, name], force }) };
}
