// What is under way in a workspace, and how work has ended, for a host that keeps watch.
import type { Outputs } from '../../shared/api';
import { toErrorData } from '../../shared/errors';
import type { Place } from '../../shared/places';
import { isActive, type RunEnding, runLabel } from '../../shared/runs';
import { hasScore } from '../../shared/stats/scores';
import { clip, count, percent } from '../../shared/text';
import { runSummary } from '../eval/run-views';
import type { Services } from '../eval/services';
import type { Run } from '../store/runs';

const ERROR_LENGTH = 200;

function described(services: Services, run: Run): { what: string; result: string; place: Place } {
  const { name } = services.store.datasets.byId(run.datasetId);
  if (run.kind !== 'evaluation' && run.kind !== 'trial') {
    const failed = services.store.calls.unusable(run.id).size;
    return {
      what: `${run.model}, ${run.settings[run.kind]?.step} step of ${name}`,
      result: failed ? `${count(failed, 'task')} failed, and can be tried again.` : 'Nothing failed.',
      place: run.settings.labelling
        ? { screen: 'runs', id: run.settings.labelling.run, tab: 'diagnosis' }
        : run.kind === 'arena'
          ? { screen: 'arena', id: name, tab: 'steps' }
          : { screen: 'curate', id: name, tab: 'make' },
    };
  }
  const summary = runSummary(services, run);
  const { accuracy, total, unread, failed } = summary.overall;
  return {
    what: `${runLabel(summary)} on ${name}`,
    result: `${hasScore(summary.overall) ? `${percent(accuracy)}% of` : 'No score from'} ${count(total, 'item')}, with ${unread} unread and ${failed} failed.`,
    place: { screen: 'runs', id: run.id },
  };
}

function unlessRemoved({ store }: Services, id: number): Run | undefined {
  try {
    return store.runs.ofAnyKind(id);
  } catch (error) {
    if (toErrorData(error).kind === 'not-found') return undefined;
    throw error;
  }
}

/** Nothing for a pause, a cancel or a removal, which someone asked for, nor for a trial, which they are watching. */
function ending(services: Services, id: number): RunEnding[] {
  const run = unlessRemoved(services, id);
  if (!run || run.kind === 'trial') return [];
  const status = services.engine.status(run);
  if (!['done', 'partial', 'stopped', 'interrupted'].includes(status)) return [];
  const { what, result, place } = described(services, run);
  if (status === 'done') return [{ title: `Finished: ${what}`, detail: result, place }];
  if (status === 'partial') return [{ title: `Ended early: ${what}`, detail: `Partial: ${result}`, place }];
  const cause = status === 'stopped' ? run.error : null;
  return [
    {
      title: `Stopped: ${what}`,
      detail: clip(cause ?? 'Its replies are saved, and it can be resumed.', ERROR_LENGTH),
      place,
    },
  ];
}

export function activity(services: Services, before: number[]): Outputs['runs.activity'] {
  const { store, engine } = services;
  const active = store.runs.running().filter((run) => isActive(engine.status(run)));
  const going = active.map((run) => run.id);
  const isBusy = active.some((run) => engine.status(run) !== 'waiting');
  return { going, isBusy, ended: before.filter((id) => !going.includes(id)).flatMap((id) => ending(services, id)) };
}
