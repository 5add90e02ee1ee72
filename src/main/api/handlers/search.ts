import { ablationOf } from '../../eval/compare/ablation';
import { loggedRun, openLog, prepareRetry, updateLog } from '../../eval/logs/run-log';
import type { Handlers } from './types';

export const searchHandlers: Handlers<'runs.ablation' | 'logs.' | 'report'> = {
  'runs.ablation': (input, open) => ablationOf(open(), input),
  'logs.open': (input, open) => openLog(open(), input),
  'logs.update': (input, open) => updateLog(open(), input),
  'logs.read': ({ path }) => loggedRun(path),
  'logs.prepareRetry': (input, open) => prepareRetry(open(), input),
  report: async (input, open) => (await import('../../eval/report/write')).writeReport(open, input),
};
