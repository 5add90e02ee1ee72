// What an arena's step would take and cost, said before it starts.
import type { Input, Outputs } from '../../shared/api';
import type { StepRequest } from '../../shared/arena/api';
import { SIDES } from '../../shared/arena/types';
import { totalEstimate } from '../../shared/runs';
import { callFor, estimateOf, limitWarnings, shapeOf } from '../engine/estimate';
import { loadPrompts } from '../engine/prompts';
import type { Services } from '../eval/services';
import type { StoredQuestion } from '../store/battles';
import { arenaNamed, arenaRecords } from './arenas';
import { questionKey } from './files/identity';
import { sampleBattles } from './sample';
import { questionsToPair } from './steps/answer';
import type { ArenaJob, Scope } from './steps/step';
import { byFrames, KINDS, videoFor, workers } from './work';

const REPLY_TOKENS = 400;
/** What a prompt gains from a question and two answers. */
const FILLED_IN = ' '.repeat(3000);

const callsEach = ({ step, singleOrder }: StepRequest): number =>
  step === 'evolve' || (step === 'judge' && !singleOrder) ? 2 : 1;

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

export async function planStep(
  services: Services,
  { sample, ...request }: Input<'arena.plan'>,
): Promise<Outputs['arena.plan']> {
  const { store, models } = services;
  const arenaId = arenaNamed(store, request.arena).id;
  const files = store.datasets.media(arenaId);
  const [prompt] = Object.values(loadPrompts(store.folder, KINDS[request.step].prompts));
  const text = (prompt?.text ?? '') + (request.step === 'judge' || request.step === 'evolve' ? FILLED_IN : '');
  const basis = `Assumes videos like the first, replies of ${REPLY_TOKENS} tokens with no hidden reasoning, no subtitles and no cache discount.`;
  const plans = workers(services, arenaId, request, []).map(async (model) => {
    const capabilities = models.capabilities(model);
    const scope = { store, arenaId, model, request };
    const batches = [...byFrames(scope, tasksOf(scope, sample))].map(async ([frames, tasks]) => {
      const media = videoFor({ ...request, frames }, files.get(tasks[0]?.videoId ?? '')?.path ?? '');
      const call = callFor(capabilities, media, await shapeOf(services.media, media), text, REPLY_TOKENS);
      return Array.from({ length: tasks.length * callsEach(request) }, () => call);
    });
    const calls = (await Promise.all(batches)).flat();
    return { estimate: estimateOf(capabilities, calls, basis), warnings: limitWarnings(model, capabilities, calls) };
  });
  const all = await Promise.all(plans);
  return {
    estimate: totalEstimate(all.map(({ estimate }) => estimate)),
    warnings: all.flatMap(({ warnings }) => warnings),
  };
}
