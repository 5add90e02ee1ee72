// One step of a job: from the run's own record, from the cache, or from the model. Saved before it is returned.
import type { Reply } from '../../shared/calls';
import { AppError } from '../../shared/errors';
import { DiskError } from '../formats/faults';
import { hashOf } from '../formats/hash';
import type { MediaKey } from '../media/request-key';
import type { LoadedMedia, MediaLoader, MediaRequest, MediaService } from '../media/service';
import {
  type CallContext,
  CallError,
  checkMediaCount,
  costOf,
  type Model,
  type ModelRequest,
  mediaOf,
  type Part,
  partsOf,
  transcriptOf,
} from '../models/model';
import { callWithRetries } from '../models/retry';
import type { CallStore, NewCall, SavedCall } from '../store/calls';
import type { BatchPass, Place } from './batch/pass';
import type { Budget } from './budget';
import { BILLED_STEP, type CallWriter } from './call-writer';
import type { Claims } from './claims';
import type { FailureWatch } from './failures';
import type { Step } from './job';
import { replyWarnings } from './warnings';

export interface AskContext {
  calls: CallStore;
  writer: CallWriter;
  failures: FailureWatch;
  budget(): Budget | undefined;
  claims: Claims;
  batches: BatchPass;
  runId: number;
  /** Take nothing from other runs. */
  fresh: boolean;
  /** Ask again where a saved call up to this one failed or is not usable. */
  retryUpTo: number;
  mediaKey: MediaKey;
  /** The content of a file that is about to be used. */
  fingerprint(path: string): Promise<string>;
  loadMedia: MediaLoader;
  asFile: MediaService['asFile'];
  /** No new attempt starts after `halt`; `abort` also drops those in flight. */
  halt: AbortSignal;
  abort: AbortSignal;
}

type Result = Pick<SavedCall, 'reply' | 'error' | 'errorCode' | 'media' | 'warnings' | 'attempts' | 'seconds' | 'cost'>;

const NOTHING: Result = { reply: null, error: null, media: [], warnings: [], attempts: 0, seconds: 0, cost: null };

const failsItemOnly = (error: unknown): error is AppError =>
  error instanceof CallError
    ? error.failure === 'transient' || error.failure === 'item'
    : error instanceof AppError && !(error instanceof DiskError) && (error.kind === 'media' || error.kind === 'input');

const takesFile = ({ readsFiles }: Model, { kind }: MediaRequest): boolean =>
  readsFiles === true || readsFiles === kind;

/** What a request does not use adds nothing, so that stored keys still match. */
async function keyContent(model: Model, request: ModelRequest, mediaKey: MediaKey): Promise<unknown[]> {
  const partKey = (part: Part) =>
    part.type === 'text' ? part.text : mediaKey(part.media, takesFile(model, part.media));
  const { system, tools, turns = [], labels, repeat, scope } = request;
  const conversation = tools || turns.length ? [tools, turns.map(({ reply }) => [reply.text, reply.toolCalls])] : [];
  const parts = await Promise.all(partsOf(request).map(partKey));
  const more = [system && { system }, labels && { labels }, (repeat || scope) && { repeat, scope }];
  return [parts, ...conversation, ...more.filter(Boolean)];
}

/** The request key covers everything that can change the reply. The content key leaves out the model and its address. */
export async function requestKeys(model: Model, request: ModelRequest, mediaKey: MediaKey) {
  const content = await keyContent(model, request, mediaKey);
  return { key: hashOf([model.name, model.identity, ...content]), contentKey: hashOf(content) };
}

type Save = (
  result: Result & Pick<NewCall, 'billed'> & Partial<Pick<NewCall, 'step' | 'cached'>>,
) => Promise<SavedCall>;

/** Puts a request in a batch in place of calling the model. */
type Enqueue = (context: CallContext, sent: Pick<Result, 'media' | 'warnings'>) => ReturnType<Place['fill']>;

async function callModel(
  { model, upload }: Step,
  request: ModelRequest,
  { loadMedia, asFile, writer, budget, halt, abort }: AskContext,
  save: Save,
  enqueue: Enqueue | undefined,
): Promise<Result> {
  const loaded = new Map<MediaRequest, LoadedMedia>();
  const result = { ...NOTHING };
  const content = (media: MediaRequest) => loaded.get(media)?.content ?? [];
  const frameTimes = (media: MediaRequest) => loaded.get(media)?.sent.frames.map(({ time }) => time) ?? [];
  const callContext: CallContext = {
    signal: abort,
    content,
    frameTimes,
    file: (media, cut) => asFile(media, cut, abort),
  };
  const sent = () => ({
    media: [...loaded.values()].map((media) => media.sent),
    warnings: [...loaded.values()].flatMap((media) => media.warnings),
  });
  const attempt = async (): Promise<Reply> => {
    const release = await budget()?.reserve(model);
    const started = performance.now();
    let cost: number | null | undefined;
    try {
      halt.throwIfAborted();
      writer.beforeCall();
      result.attempts += 1;
      const reply = await model.generate(request, callContext);
      cost = result.cost = costOf(model, reply.usage);
      return reply;
    } catch (error) {
      if (error instanceof CallError && error.usage) {
        cost = costOf(model, error.usage);
        await save({ ...NOTHING, step: BILLED_STEP, error: error.message, attempts: 1, billed: error.usage, cost });
      }
      throw error;
    } finally {
      result.seconds = (performance.now() - started) / 1000;
      release?.(cost);
    }
  };
  try {
    for (const media of mediaOf(request)) if (!takesFile(model, media)) loaded.set(media, await loadMedia(media));
    for (const media of upload ? loaded.values() : [])
      media.content = await Promise.all(
        media.content.map((piece) => (upload && Buffer.isBuffer(piece) ? upload(piece) : piece)),
      );
    result.reply = await (enqueue?.(callContext, sent()) ?? callWithRetries(model, request, attempt, halt));
  } catch (error) {
    if (!failsItemOnly(error)) throw error;
    [result.error, result.errorCode] = [error.message, error.code];
  }
  const { media, warnings } = sent();
  const pictures = [...loaded.values()].flatMap((media) => media.pictures).length;
  return { ...result, media, warnings: [...warnings, ...(result.reply ? replyWarnings(result.reply, pictures) : [])] };
}

export async function ask(context: AskContext, job: string, step: Step): Promise<{ call: SavedCall; isNew: boolean }> {
  const { calls, runId, batches } = context;
  const saved = calls.current(runId, job, step.name, step.inputHash);
  let request: ModelRequest = { parts: [] };
  let key: string | null = null;
  let contentKey: string | undefined;
  let fingerprint: string | undefined;
  const save: Save = (result) =>
    context.writer.save(
      {
        ...{ runId, job, step: step.name, inputHash: step.inputHash, requestKey: key, model: step.model.name },
        prompt: transcriptOf(request),
        contentKey,
        fingerprint,
        usable: result.reply !== null && step.isUsable(result.reply),
        cached: false,
        recorded: null,
        ...result,
      },
      context.abort,
    );

  try {
    request = typeof step.request === 'function' ? await step.request() : step.request;
    checkMediaCount(step.model, request);
    for (const { url, path } of mediaOf(request)) {
      const content = url ? undefined : await context.fingerprint(path);
      fingerprint ??= content;
    }
    ({ key, contentKey } = await requestKeys(step.model, request, context.mediaKey));
  } catch (error) {
    if (!failsItemOnly(error)) throw error;
    // An unplugged drive must not bury a reply that has been paid for.
    return saved && (saved.reply || saved.error === error.message)
      ? { call: saved, isNew: false }
      : { call: await save({ ...NOTHING, error: error.message, errorCode: error.code }), isNew: true };
  }
  // A reply under the plain key stands only if its model got a clip then too. One that saw more has a warning that says so.
  const plainKey = saved?.reply?.warning ? undefined : key;
  if (step.model.cutsWindow?.(request)) key = hashOf([key, 'window']);
  const isTrusted = (call: SavedCall) => !step.model.distrusts?.(call);
  // A merged shard's reply may be from another address of the same model.
  const isMerged = Boolean(saved?.originalId) && saved?.contentKey === contentKey;
  const isCurrent = saved && isTrusted(saved) && (isMerged || [plainKey, key].includes(saved.requestKey ?? ''));
  if (isCurrent && (saved.usable || step.keep)) return { call: saved, isNew: false };
  const batched = batches.own(job, step, key);
  if (isCurrent && !batched && saved.id > context.retryUpTo) return { call: saved, isNew: false };
  const noted = (call: SavedCall) => {
    context.failures.note(call, saved?.reply === null && saved.attempts > 0);
    return { call, isNew: true };
  };
  const collected = batched && batches.collect(batched, step);
  if (collected) return noted(collected);
  const isShared = !context.fresh && step.model.identity.type !== 'builtin';
  const cached = () => {
    const call = calls.cached(key, runId, job, context.fresh);
    // A batch's reply that no job took was saved without this check.
    return call?.reply && isTrusted(call) && step.isUsable(call.reply) ? call : undefined;
  };
  let earlier = cached();
  const release = !earlier && isShared ? await context.claims.take(key, runId, context.halt) : undefined;
  let place: Place | undefined;
  try {
    if (release) {
      batches.collectFromOthers(key, step);
      earlier = cached();
    }
    place = earlier ? undefined : batches.place(step.model, batched);
    const sent = { job, step: step.name, inputHash: step.inputHash, requestKey: key, fingerprint };
    const fill = place?.fill;
    const enqueue: Enqueue | undefined =
      fill && ((callContext, more) => fill(request, callContext, { ...sent, prompt: transcriptOf(request), ...more }));
    const result = earlier
      ? { ...NOTHING, reply: earlier.reply, media: earlier.media, warnings: earlier.warnings, cached: true }
      : await callModel(step, request, context, save, enqueue);
    return noted(await save(result));
  } finally {
    place?.release();
    release?.();
  }
}
