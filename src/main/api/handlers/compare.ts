import { pageOf } from '../../../shared/datasets';
import { arenaColumns } from '../../arena/overview';
import { againstBaseline } from '../../eval/compare/baseline';
import { exportComparison, exportOverview, exportSteps } from '../../eval/compare/export';
import { overview } from '../../eval/compare/overview';
import { compareMany, compareRuns, flipsOf } from '../../eval/compare/runs';
import { stepCurves } from '../../eval/compare/steps';
import { datasetDimensions } from '../../eval/diagnosis/dimensions';
import type { Handlers } from './types';

export const compareHandlers: Handlers<'compare.' | 'runs.compare'> = {
  'runs.compare': (input, open) => compareRuns(open(), input),
  'compare.runs': (input, open) => compareMany(open(), input),
  'compare.dimensions': async ({ dataset }, open) => [
    ...(await datasetDimensions(open(), open().store.datasets.named(dataset).id, false)).keys(),
  ],
  'compare.flips': async (input, open) => pageOf(await flipsOf(open(), input), input, (flip) => flip),
  'compare.baseline': ({ file, run }, open) => againstBaseline(open(), file, open().store.runs.get(run)),
  'compare.steps': ({ datasets }, open) => stepCurves(open(), datasets),
  'compare.exportSteps': (input, open) => exportSteps(open(), input),
  'compare.overview': async ({ reader }, open) => {
    const { store, gradebook } = open();
    for (const run of store.runs.list()) await gradebook.prepare(run, reader);
    return overview(open(), arenaColumns(open()), reader);
  },
  'compare.export': (input, open) => exportComparison(open(), input),
  'compare.exportOverview': (input, open) =>
    exportOverview(open(), overview(open(), arenaColumns(open()), input.reader), input),
};
