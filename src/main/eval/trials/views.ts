// An item's trials beside its run's own reply, all graded by one reader.
import type { Input, Outputs } from '../../../shared/api';
import { toErrorData } from '../../../shared/errors';
import type { ReaderName } from '../../../shared/outcomes';
import type { Trial, TrialChanges } from '../../../shared/trials';
import { mediaIdsOf } from '../../datasets/media-ids';
import type { Run } from '../../store/runs';
import { settingsText } from '../run-labels';
import type { Services } from '../services';
import { promptFor } from '../solvers/question';
import { itemOf, modelsOf, resolveTrial } from './workload';

export function trialView(services: Services, run: Run, id: string, reader: ReaderName = run.reader): Trial {
  const { store, gradebook, engine } = services;
  const record = run.settings.trial;
  const item = itemOf(services, run, id, record?.window);
  // A trial has no recorded verdict to read.
  const detail = gradebook.detail(run, item, record && reader === 'recorded' ? 'robust' : reader);
  const { start = 0, end } = item.media;
  const window =
    (record?.window || start > 0 || end !== undefined) && `${start} s to ${end === undefined ? 'the end' : `${end} s`}`;
  return {
    ...{ id: run.id, model: run.model, status: engine.status(run), error: run.error, record },
    about: [settingsText(store, run), window].filter(Boolean).join(', '),
    cost: record ? store.calls.spent(run.id).cost : null,
    result: detail
      ? {
          item,
          ...mediaIdsOf(store, run.datasetId, item),
          // A trial is asked once, so it stands beside the run's first attempt.
          score: detail.attempts?.[0]?.score ?? detail.score,
          answer: detail.answer,
          trace: detail.trace,
        }
      : null,
  };
}

function usualOf(services: Services, run: Run, id: string): TrialChanges {
  const { start, end, kind } = itemOf(services, run, id).media;
  const usual = { ...modelsOf(services, run), start, end };
  try {
    // The prompts and the frames can be worked out with any model.
    const model = usual.model ?? 'baseline-blind';
    const { settings, benchmark, item } = resolveTrial(services, { run: run.id, item: id, model });
    const { frames, frameSide, pictureSide } = settings.sampling ?? {};
    const template = promptFor(item, benchmark.solver, settings).text;
    return {
      ...usual,
      frames,
      maxSide: kind === 'video' ? frameSide : pictureSide,
      system: settings.prompts.system?.text,
      template,
    };
  } catch (error) {
    // The stored replies are still shown, and the plan says what is wrong.
    if (toErrorData(error).kind === 'internal') throw error;
    return usual;
  }
}

export function listTrials(
  services: Services,
  { run: ref, item, reader }: Input<'trials.list'>,
): Outputs['trials.list'] {
  const { runs } = services.store;
  const run = runs.get(ref);
  const view = (own: Run) => trialView(services, own, item, reader ?? run.reader);
  const trials = runs.list(run.datasetId, 'trial').filter(({ settings }) => settings.trial?.item === item);
  return { original: view(run), trials: trials.map(view), usual: usualOf(services, run, item) };
}
