// What a step that makes questions would take and cost, said before it starts.
import type { Input, Outputs } from '../../../shared/api';
import { type Call, callFor, estimateOf, limitWarnings, type Shape, shapeOf } from '../../engine/estimate';
import { loadPrompts } from '../../engine/prompts';
import type { Services } from '../../eval/services';
import { isFile } from '../../formats/source';
import { ringViewShape } from '../../media/ring-views';
import type { ModelCapabilities } from '../../models/capabilities';
import { VIEW_SIDE } from './gaze/steps';
import { videosOf } from './media';
import { recordMedia } from './tempcompass/describe';
import { KINDS, scopeFor, writerName } from './work';

const REPLY_TOKENS = 300;
/** What a prompt gains from a record, a list of questions or the names used so far. */
const FILLED_IN = ' '.repeat(600);
const BASIS = `Assumes videos like the first, replies of ${REPLY_TOKENS} tokens with no hidden reasoning, and no cache discount.`;
const RING_SIDES: Record<string, 'inside' | 'outside' | undefined> = {
  'make-objects-inside': 'inside',
  'make-objects-outside': 'outside',
  'make-attribute': 'inside',
};

function callWith(prompt: string, text: string, capabilities: ModelCapabilities, video: Shape): Call {
  const side = RING_SIDES[prompt];
  if (!side)
    return callFor(capabilities, prompt === 'make-record' ? recordMedia('') : undefined, video, text, REPLY_TOKENS);
  const { pictures, size } = ringViewShape(video, side);
  const view = { path: '', kind: 'image', frames: 1, maxSide: VIEW_SIDE } as const;
  const one = callFor(capabilities, view, { ...size, duration: 0 }, text, REPLY_TOKENS);
  return { ...one, pictures, input: one.input + (pictures - 1) * capabilities.pictureTokens(one.size ?? size) };
}

export async function planWork(
  services: Services,
  { dataset, model, limit, ...request }: Input<'make.plan'>,
): Promise<Outputs['make.plan']> {
  const { store, models, media } = services;
  const kind = KINDS[request.step];
  const scope = scopeFor(services, dataset, request);
  const name = writerName(services, model);
  const capabilities = models.capabilities(name);
  const { tasks, waiting = null } = kind.pending(scope);
  const first = videosOf(store, scope.dataset, request.media).find(({ path }) => isFile(path));
  const video = await shapeOf(media, recordMedia(first?.path ?? ''));
  const each = Object.entries(loadPrompts(store.folder, kind.prompts)).map(([prompt, { text }]) =>
    callWith(prompt, text + FILLED_IN, capabilities, video),
  );
  const calls = tasks.slice(0, limit).flatMap(() => each);
  return {
    estimate: estimateOf(capabilities, calls, BASIS),
    warnings: limitWarnings(name, capabilities, calls),
    waiting,
  };
}
