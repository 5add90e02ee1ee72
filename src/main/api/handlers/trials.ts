import { AppError } from '../../../shared/errors';
import { startAll } from '../../engine/workload';
import { listTrials, trialView } from '../../eval/trials/views';
import { trial } from '../../eval/trials/workload';
import type { Handlers } from './types';

export const trialHandlers: Handlers<'trials.'> = {
  'trials.list': (input, open) => listTrials(open(), input),
  'trials.plan': async (input, open) => (await trial(open(), input, true)).estimate(),
  'trials.start': async (input, open) => ({ id: (await startAll(open(), [await trial(open(), input)]))[0] as number }),
  'trials.wait': async ({ id, reader }, open) => {
    await open().engine.wait(id);
    const run = open().store.runs.ofAnyKind(id);
    if (!run.settings.trial) throw new AppError('input', `"${run.name}" is not a trial.`);
    return trialView(open(), run, run.settings.trial.item, reader);
  },
};
