// What an arena's step would take and cost, said before it starts.
import type { Input, Outputs } from '../../shared/api';
import type { StepRequest } from '../../shared/arena/api';
import { totalEstimate } from '../../shared/runs';
import type { Services } from '../benchmarks/services';
import { callFor, estimateOf, limitWarnings, shapeOf } from '../runs/estimate';
import { loadPrompts } from '../runs/prompts';
import { arenaNamed } from './arenas';
import type { Scope, Task } from './steps/step';
import { KINDS, videoFor, workers } from './work';

const REPLY_TOKENS = 400;
/** What a prompt gains from a question and two answers. */
const FILLED_IN = ' '.repeat(3000);

const callsEach = ({ step, singleOrder }: StepRequest): number =>
  step === 'evolve' || (step === 'judge' && !singleOrder) ? 2 : 1;

/** Pairing and sampling make their battles only as they start, so what they will ask is worked out here. */
function tasksOf(scope: Scope, sample: number | undefined): Task[] {
  const { store, arenaId, model, request } = scope;
  const pending = KINDS[request.step].pending(scope);
  if (!request.pair && sample === undefined) return pending.slice(0, request.limit);
  const owed = new Set(pending.map(({ id }) => Number(id)));
  const seated = new Set(
    store.battles.heads(arenaId).flatMap((head) => (Object.values(head.models).includes(model) ? head.questionId : [])),
  );
  return store.battles
    .questions(arenaId)
    .filter(({ round, videoId }) => round === 0 && videoId !== '')
    .slice(0, sample ?? request.limit)
    .filter(({ id }) => owed.has(id) || !seated.has(id))
    .map(({ id, videoId }) => ({ id: String(id), videoId }));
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
    const terms = models.terms(model);
    const tasks = tasksOf({ store, arenaId, model, request }, sample);
    const media = videoFor(request, files.get(tasks[0]?.videoId ?? '')?.path ?? '');
    const call = callFor(terms, media, await shapeOf(services.media, media), text, REPLY_TOKENS);
    const calls = Array.from({ length: tasks.length * callsEach(request) }, () => call);
    return { estimate: estimateOf(terms, calls, basis), warnings: limitWarnings(model, terms, calls) };
  });
  const all = await Promise.all(plans);
  return {
    estimate: totalEstimate(all.map(({ estimate }) => estimate)),
    warnings: all.flatMap(({ warnings }) => warnings),
  };
}
