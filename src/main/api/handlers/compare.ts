import { pageOf } from '../../../shared/datasets';
import { compareMany, compareRuns, flipsOf } from '../../benchmarks/evaluation/compare';
import { exportComparison, exportOverview } from '../../benchmarks/evaluation/compare-export';
import { overview } from '../../benchmarks/evaluation/compare-overview';
import type { Handlers } from './types';

export const compareHandlers: Handlers<'compare.' | 'runs.compare'> = {
  'runs.compare': (input, open) => compareRuns(open(), input),
  'compare.runs': (input, open) => compareMany(open(), input),
  'compare.flips': (input, open) => pageOf(flipsOf(open(), input), input, (flip) => flip),
  'compare.overview': async ({ reader }, open) => {
    const { store, gradebook } = open();
    for (const run of store.runs.list()) await gradebook.prepare(run, reader);
    return overview(open(), reader);
  },
  'compare.export': (input, open) => exportComparison(open(), input),
  'compare.exportOverview': (input, open) => exportOverview(open(), input),
};
