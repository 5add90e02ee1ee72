// What batches add to one pass over a run's jobs. A job whose call is in a batch is deferred, and replayed by a later pass.
import { AppError } from '../../../shared/errors';
import type { RunStatus } from '../../../shared/runs';
import { type CallContext, CallError, type Model, type ModelRequest } from '../../models/model';
import { withRetries } from '../../models/retry';
import type { BatchRequest, NewBatchRequest } from '../../store/batch-requests';
import { isOut } from '../../store/batches';
import type { NewCall, SavedCall } from '../../store/calls';
import type { Run } from '../../store/runs';
import type { Store } from '../../store/store';
import type { Budget } from '../budget';
import { BILLED_STEP, type CallWriter } from '../call-writer';
import { Deferred, type Step } from '../job';
import { replyWarnings } from '../warnings';
import { type BatchedModel, BatchFiles, tidy } from './files';

/** A request that keeps failing or expiring is in this many batches, and then fails its item. */
const MOST_TRIES = 3;
/** A reply that no job asked for again, as its item or its judge was changed meanwhile. It is costed, and cached. */
const UNUSED_STEP = 'unused-batch-reply';

export interface PassContext {
  store: Store;
  writer: CallWriter;
  run: Run;
  /** The names of the models whose calls go in batches. */
  batched: string[];
  budget(): Budget | undefined;
  halt: AbortSignal;
  abort: AbortSignal;
}

export type Sent = Omit<NewBatchRequest, 'batchId' | 'tries' | 'turn' | 'reserved'>;

/** Room for one request in a batch. */
export interface Place {
  /** Defers the job, unless the request cannot be built. */
  fill(request: ModelRequest, context: CallContext, sent: Sent): Promise<never>;
  /** Gives the room back, unless it was filled. */
  release(): void;
}

export class BatchPass {
  private readonly files: BatchFiles;
  private readonly ended: number[];
  private readonly room = new Map<string, number>();
  private readonly waits = new Set<number>();
  private readonly isCollectOnly: boolean;
  private failure: unknown;

  constructor(private readonly context: PassContext) {
    const { store, run } = context;
    this.files = new BatchFiles(store, run.id, context);
    this.ended = store.batches.of(run.id).flatMap(({ id, state }) => (state === 'ended' ? id : []));
    this.isCollectOnly = store.batches.continuation(run.id).isCollectOnly;
  }

  own(job: string, { name }: Step, requestKey: string): BatchRequest | undefined {
    return this.context.store.batchRequests.own(this.context.run.id, job, name, requestKey);
  }

  /** Moves a request out of its batch, and saves `call` for it if given. Undefined if another run was first. */
  private take(request: BatchRequest, call?: Pick<NewCall, 'step' | 'inputHash' | 'usable'>): SavedCall | undefined {
    const { store, writer } = this.context;
    const { id, result, runId, job, inputHash, requestKey, model, prompt, fingerprint, media, cost, tries } = request;
    const common = { runId, job, inputHash, requestKey, model, prompt, fingerprint, media, recorded: null };
    const unpaid = { ...common, reply: null, error: null, warnings: [], cost: null, cached: false, seconds: 0 };
    const save = (more: Partial<NewCall>) =>
      writer.saveNow({ ...unpaid, step: BILLED_STEP, usable: false, attempts: tries, ...more });
    return store.db.write(() => {
      if (!store.batchRequests.take(id) || !result) return undefined;
      if ('error' in result) {
        if (result.usage) save({ error: result.error, billed: result.usage, cost, attempts: 1 });
        return call && save({ ...call, error: result.error, warnings: request.warnings });
      }
      const pictures = media.reduce((sum, { frames }) => sum + Math.max(1, frames.length), 0);
      const warnings = [...request.warnings, ...replyWarnings(result.reply, pictures)];
      return save({
        step: UNUSED_STEP,
        usable: Boolean(result.reply.text),
        ...call,
        reply: result.reply,
        warnings,
        cost,
      });
    });
  }

  /** The call for the run's own request. Undefined if it is to be asked for again. */
  collect(request: BatchRequest, { name, inputHash, isUsable }: Step): SavedCall | undefined {
    const { result } = request;
    if (!result) throw new Deferred();
    if ('reply' in result) {
      const call = this.take(request, { step: name, inputHash, usable: isUsable(result.reply) });
      if (!call) throw new Deferred();
      return call;
    }
    if (result.failure === 'fatal') {
      this.take(request);
      throw new CallError('fatal', result.error);
    }
    const isLast = result.failure === 'item' || (request.tries >= MOST_TRIES && !this.isCollectOnly);
    return isLast ? this.take(request, { step: name, inputHash, usable: false }) : undefined;
  }

  /** Whether the run goes on after this error until the pass is over, so that the replies which have come are saved. */
  postpones(error: unknown): boolean {
    const isPostponed = this.ended.length > 0 && error instanceof AppError && error.kind === 'model';
    if (isPostponed) this.failure ??= error;
    return isPostponed;
  }

  /** Waits for another run's equal request, or saves its reply for that run, where the cache then finds it. */
  collectFromOthers(requestKey: string, { isUsable }: Step): void {
    const { store, run } = this.context;
    const request = store.batchRequests.ofOthers(run.id, requestKey);
    if (request?.result && 'reply' in request.result)
      this.take(request, { step: request.step, inputHash: request.inputHash, usable: isUsable(request.result.reply) });
    else if (request) {
      this.waitFor(request.batchId);
      throw new Deferred();
    }
  }

  private waitFor(batchId: number): void {
    if (!this.waits.has(batchId) && !this.isCollectOnly)
      this.context.store.batches.addWait(this.context.run.id, batchId);
    this.waits.add(batchId);
  }

  /** Before any call that costs money. Undefined if it is to be a plain call. `failed` is its request in an earlier batch. */
  place(model: Model, failed: BatchRequest | undefined): Place | undefined {
    const { store, run, batched, budget, writer, halt } = this.context;
    if (this.isCollectOnly || this.failure) throw new Deferred();
    if (!model.batch || !batched.includes(model.name)) {
      if (failed) this.take(failed);
      return undefined;
    }
    const room = this.room.get(model.name) ?? store.batches.roomInQueue(run.id, model.name);
    if (room < 1) throw new Deferred();
    const reservation = budget()?.reserveInBatch(model);
    this.room.set(model.name, room - 1);
    let isFilled = false;
    return {
      fill: async (request, context, sent) => {
        const { batch, maxRetries, rateLimiter } = model as BatchedModel;
        // Building it may upload a clip.
        const entry = await withRetries(() => batch.entry(request, context), maxRetries, halt, rateLimiter);
        halt.throwIfAborted();
        writer.beforeCall();
        if (failed) this.take(failed);
        const submit = this.files.add(model as BatchedModel, entry, {
          ...sent,
          tries: (failed?.tries ?? 0) + 1,
          turn: request.turns?.length ?? 0,
          reserved: reservation?.cost ?? 0,
        });
        isFilled = true;
        await submit?.catch((error) => {
          // The fault is the batch's, and not this item's.
          throw error instanceof CallError ? new CallError('fatal', error.message) : error;
        });
        throw new Deferred();
      },
      release: () => {
        if (isFilled) return;
        reservation?.release();
        this.room.set(model.name, (this.room.get(model.name) ?? 0) + 1);
      },
    };
  }

  /** After every job has had its turn: submits what is left, and says how the run stands. */
  async finish(hasDeferred: boolean): Promise<RunStatus> {
    const { store, run, halt } = this.context;
    try {
      if (this.failure) throw this.failure;
      await this.files.submitAll();
    } finally {
      // Until the next round is submitted, these keep the run waiting, should FrameJudge be closed or killed.
      if (!halt.aborted) for (const id of this.ended) store.batches.close(id);
    }
    if (store.batches.awaitedBy(run.id).length > 0) return 'waiting';
    if (hasDeferred && !this.isCollectOnly) {
      // The budget is taken up by the runs that were started with it.
      for (const { id } of store.runs.groupOf(run))
        for (const batch of store.batches.of(id).filter(isOut)) this.waitFor(batch.id);
      return 'waiting';
    }
    for (let left = store.batchRequests.anyOf(run.id); left; left = store.batchRequests.anyOf(run.id)) this.take(left);
    return hasDeferred ? 'cancelled' : 'done';
  }

  /** However the pass ended. */
  tidy(): void {
    const { store, run } = this.context;
    for (const batch of store.batches.of(run.id)) tidy(store, batch);
  }
}
