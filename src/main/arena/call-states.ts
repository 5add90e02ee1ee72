// Why a battle still lacks an answer or a proposal: the call is under way, it failed, or nobody has made it.
import type { ArenaStep, CallState } from '../../shared/arena/api';
import { SIDES } from '../../shared/arena/types';
import { isActive } from '../../shared/runs';
import type { Services } from '../eval/services';
import type { BattleHead } from '../store/battles';
import { isWaiting } from './arenas';
import { isOpen } from './steps/evolve';
import { KINDS } from './work';

/** By task, and for answers also by model. A run that is under way counts before any other, and else the newest. */
function statesOf({ store, engine }: Services, arenaId: number, step: ArenaStep): Map<string, CallState> {
  const states = new Map<string, CallState>();
  for (const run of store.runs.list(arenaId, 'arena').filter(({ settings }) => settings.arena?.step === step)) {
    const status = engine.status(run);
    const keyOf = (task: string) => (step === 'answer' ? `${task} ${run.model}` : task);
    const fail = (task: string, error: string | null) =>
      states.has(keyOf(task)) || states.set(keyOf(task), { status: 'failed', error: error ?? KINDS[step].unusable });
    if (isActive(status)) for (const task of store.runs.itemIds(run.id)) states.set(keyOf(task), { status: 'running' });
    for (const [task, error] of store.calls.unusable(run.id)) fail(task, error);
    if (status === 'stopped') for (const task of store.runs.itemIds(run.id)) fail(task, run.error);
  }
  return states;
}

export function callStates(services: Services, arenaId: number) {
  let answers: Map<string, CallState> | undefined;
  let proposals: Map<string, CallState> | undefined;
  return {
    answering(head: BattleHead): CallState | undefined {
      if (!isWaiting(head)) return undefined;
      answers ??= statesOf(services, arenaId, 'answer');
      const owed = SIDES.filter((side) => head.styles[side] === null);
      const states = owed.flatMap((side) => answers?.get(`${head.questionId} ${head.models[side]}`) ?? []);
      return states.find(({ status }) => status === 'failed') ?? states[0];
    },
    examining(head: BattleHead): CallState | undefined {
      proposals ??= statesOf(services, arenaId, 'evolve');
      return isOpen(head) ? proposals.get(String(head.id)) : undefined;
    },
  };
}
