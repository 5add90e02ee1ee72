// What an arena's step would take and cost, said before it starts.

import type { Input } from '../../shared/api';
import { SIDES } from '../../shared/arena/types';
import type { WorkPlan } from '../../shared/work';
import { estimateAll } from '../engine/workload';
import type { Services } from '../eval/services';
import type { StoredQuestion } from '../store/battles';
import { arenaRecords } from './arenas';
import { questionKey } from './files/identity';
import { sampleBattles } from './sample';
import { questionsToPair } from './steps/answer';
import type { ArenaJob, Scope } from './steps/step';
import { arenaWorkloads, KINDS, workers } from './work';

/** Pairing and sampling make their battles only as they start, so what they will ask is worked out here. */
function tasksOf(scope: Scope, sample: Input<'arena.plan'>['sample']): ArenaJob[] {
  const { store, arenaId, model, request } = scope;
  const pending = KINDS[request.step].pending(scope);
  if (request.step !== 'answer') return pending.slice(0, request.limit);
  const answered = new Set(
    store.battles
      .heads(arenaId)
      .flatMap(({ questionId, models, styles }) =>
        SIDES.some((side) => models[side] === model && styles[side]) ? String(questionId) : [],
      ),
  );
  const toTask = ({ id, videoId }: StoredQuestion) => ({ id: String(id), videoId });
  const drawn = () => {
    const battles = sample ? sampleBattles(arenaRecords(store, arenaId), { ...sample, model }) : [];
    const keys = new Set(battles.map(questionKey));
    return store.battles.questions(arenaId).filter((question) => keys.has(questionKey(question)));
  };
  const paired = () =>
    questionsToPair(store, arenaId, [...new Set(request.models)], request.limit).map(({ question }) =>
      toTask(question),
    );
  const tasks = sample
    ? drawn().map(toTask)
    : request.pair
      ? [...paired(), ...(request.limit ? [] : pending)]
      : pending.slice(0, request.limit);
  // An answer that the model has given in another battle is copied.
  return [...new Map(tasks.map((task) => [task.id, task])).values()].filter(({ id }) => !answered.has(id));
}

export function planStep(services: Services, { sample, ...request }: Input<'arena.plan'>): Promise<WorkPlan> {
  const { id } = services.store.arenas.named(request.arena);
  const models = workers(services, id, request, []);
  return estimateAll(arenaWorkloads(services, id, request, models, (scope) => tasksOf(scope, sample)));
}
