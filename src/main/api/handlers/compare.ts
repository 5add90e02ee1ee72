import { compareRuns } from '../../benchmarks/evaluation/compare';
import type { Handlers } from './types';

export const compareHandlers: Handlers<'compare.' | 'runs.compare'> = {
  'runs.compare': (input, open) => compareRuns(open(), input),
};
