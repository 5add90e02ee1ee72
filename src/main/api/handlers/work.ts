// Progress and resuming for the steps of an arena and of making questions. `runs.pause` and `runs.cancel` serve them too.

import { AppError } from '../../../shared/errors';
import { arenaStep } from '../../arena/work';
import { makingStep } from '../../curation/make/work';
import { resumeStep, stepProgress, type WorkStep } from '../../engine/steps';
import { labellingStep } from '../../eval/labels/propose';
import { resumeRun } from '../../eval/runner';
import type { Services } from '../../eval/services';
import type { Run } from '../../store/runs';
import type { Handlers } from './types';

const RECENT_RUNS = 4;

function stepOf(services: Services, { kind, name, datasetId, model, settings }: Run): WorkStep {
  if (kind === 'arena' && settings.arena) return arenaStep(services, datasetId, model, settings.arena);
  if (kind === 'making' && settings.making) return makingStep(services, datasetId, model, settings.making);
  if (kind === 'labelling' && settings.labelling)
    return labellingStep(services, services.store.runs.get(settings.labelling.run), model);
  throw new AppError('input', `The run "${name}" is an evaluation. Find it on the Runs screen.`);
}

/** Starts a run of any kind again, once a batch that it waited for has ended. */
export const resumeWaiting = (services: Services, run: Run): Promise<unknown> =>
  run.kind === 'evaluation'
    ? resumeRun(services, run.id, 'automatic')
    : resumeStep(services, stepOf(services, run), run, true);

export const workHandlers: Handlers<'work.'> = {
  'work.list': ({ kind, name }, open) => {
    const { runs, datasets } = open().store;
    const labelled = kind === 'labelling' ? runs.get(name) : undefined;
    return runs
      .list(labelled?.datasetId ?? datasets.idOf(name), kind)
      .filter(({ settings }) => settings.labelling?.run === labelled?.id)
      .map((run, index) => stepProgress(open(), stepOf(open(), run), run, index < RECENT_RUNS));
  },
  'work.resume': ({ run: id }, open) => {
    const run = open().store.runs.ofAnyKind(id);
    return resumeStep(open(), stepOf(open(), run), run);
  },
  'work.wait': async ({ run: id, once }, open) => {
    await open().batches.wait(id, once);
    const run = open().store.runs.ofAnyKind(id);
    return stepProgress(open(), stepOf(open(), run), run);
  },
};
