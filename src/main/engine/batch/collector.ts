// Asks providers about the batches that are out, and fetches the results of those that have ended. It buys nothing.
import { AppError, type ErrorData, toErrorData } from '../../../shared/errors';
import { explained } from '../../formats/faults';
import type { ModelCatalog } from '../../models/catalog';
import { CallError, costOf } from '../../models/model';
import { FIRST_WAIT_MS } from '../../models/retry';
import type { BatchRequest } from '../../store/batch-requests';
import { type Batch, isOut } from '../../store/batches';
import type { Store } from '../../store/store';
import { type BatchedModel, requestNumber, tidy } from './files';

/** As multiples of the model's first wait between retries, which is half a second unless its config says otherwise. */
const WAITS = { shortestPoll: 2, longestPoll: 120, listing: 120 };
/** A batch is asked about again after this share of its age. */
const POLL_SHARE = 0.05;
const RESULTS_AT_ONCE = 200;

export interface Problem {
  error: ErrorData;
  /** It may pass by itself. */
  isTransient: boolean;
}

export const problemOf = (error: unknown): Problem => ({
  error: toErrorData(explained(error)),
  isTransient: error instanceof CallError && error.failure !== 'fatal',
});

export class Collector {
  private readonly looks = new Map<number, { next: number; problem?: Problem; going?: Promise<void> }>();
  private readonly cancelled = new Set<number>();

  constructor(
    private readonly store: Store,
    private readonly models: ModelCatalog,
    private readonly isDriven: (runId: number) => boolean,
    private readonly onChange: () => void,
    private readonly signal: AbortSignal,
  ) {}

  problem(batch: Batch): Problem | undefined {
    return isOut(batch) ? this.looks.get(batch.id)?.problem : undefined;
  }

  /** Does nothing if it is too soon since the last look, unless `now`. A failure is kept as the batch's `problem`. */
  async look(id: number, now: boolean): Promise<void> {
    const look = this.looks.get(id) ?? { next: 0 };
    this.looks.set(id, look);
    while (look.going) await look.going;
    if (!now && Date.now() < look.next) return;
    let [firstWaitMs, age] = [FIRST_WAIT_MS, 0];
    const attempt = async () => {
      const batch = this.store.batches.byId(id);
      if (!batch || batch.state === 'ended' || batch.state === 'closed') return;
      // Its own process is still writing or submitting it.
      if (batch.state !== 'submitted' && this.isDriven(batch.runId)) return;
      // That process may have got further since the batch was read.
      const settled = this.store.batches.byId(id) as Batch;
      if (settled.state !== 'submitted') tidy(this.store, settled);
      if (!isOut(settled)) return;
      const model = await this.modelOf(settled);
      [firstWaitMs, age] = [model.rateLimiter?.firstWaitMs ?? firstWaitMs, Date.now() - (settled.submittedAt ?? 0)];
      const remoteId = settled.remoteId ?? (await this.find(settled, model, age > WAITS.listing * firstWaitMs));
      if (remoteId !== undefined) await this.poll({ ...settled, remoteId }, model);
    };
    const state = () => JSON.stringify([look.problem, this.store.batches.byId(id)]);
    const before = state();
    look.going = attempt()
      .then(() => undefined, problemOf)
      .then((problem) => {
        const wait = Math.min(
          Math.max(age * POLL_SHARE, WAITS.shortestPoll * firstWaitMs),
          WAITS.longestPoll * firstWaitMs,
        );
        Object.assign(look, { problem, next: Date.now() + wait, going: undefined });
      });
    await look.going;
    if (!this.signal.aborted && state() !== before) this.onChange();
  }

  private unreachable({ model, remoteId, label, runId }: Batch, why: string, fix: string): AppError {
    const { name } = this.store.runs.ofAnyKind(runId);
    return new AppError(
      'config',
      `The batch ${remoteId ?? label} of "${model}" cannot be collected: ${why}. ${fix}, or give the batch up by cancelling the run "${name}".`,
    );
  }

  private async modelOf(batch: Batch): Promise<BatchedModel> {
    if (!this.models.has(batch.model))
      throw this.unreachable(batch, 'that model is no longer in the config', 'Put it back');
    const model = await this.models.open(batch.model, false);
    if (model.batch?.server === batch.server) return model as BatchedModel;
    throw this.unreachable(batch, "the model's address has changed since it was submitted", 'Change it back');
  }

  private otherKey(batch: Batch): AppError {
    const why = 'the key has changed since it was submitted, and the provider does not show it to this one';
    return this.unreachable(batch, why, 'Use a key of the same account and project');
  }

  /** For a submit that got no reply. A new batch may take a moment to be listed, so its absence counts only once `isOld`. */
  private async find(batch: Batch, model: BatchedModel, isOld: boolean): Promise<string | undefined> {
    const { batches } = this.store;
    const intent = { ...batch, submittedAt: batch.submittedAt ?? 0, isOther: (id: string) => batches.isKnown(id) };
    const found = await model.batch.find(intent, this.signal);
    if (typeof found === 'object') {
      batches.setSubmitted(batch.id, found.id);
      return found.id;
    }
    if (found === 'absent' && model.batch.account !== batch.account) throw this.otherKey(batch);
    // Another process may have found it meanwhile.
    if (found === 'absent' && isOld && batches.byId(batch.id)?.state === 'submitting')
      batches.end(batch.id, { error: 'The provider did not take the batch with this request.', failure: 'transient' });
    return undefined;
  }

  private async poll(batch: Batch & { remoteId: string }, model: BatchedModel): Promise<void> {
    const { store, signal } = this;
    const remote = await model.batch.poll(batch.remoteId, signal);
    if (!remote)
      throw model.batch.account === batch.account
        ? this.unreachable(batch, 'the provider does not know it, and keeps one for about a month', 'Try again later')
        : this.otherKey(batch);
    await store.db.writable();
    if (remote.finished !== batch.finished) store.batches.setFinished(batch.id, remote.finished);
    if (!remote.hasEnded) {
      if (!store.batches.continuation(batch.runId).isCollectOnly || this.cancelled.has(batch.id)) return;
      await model.batch.cancel(batch.remoteId, signal);
      this.cancelled.add(batch.id);
      return;
    }
    const turns = store.batchRequests.turnsIn(batch.id);
    const results: Pick<BatchRequest, 'id' | 'result' | 'cost'>[] = [];
    try {
      for await (const line of model.batch.results(remote, batch.endpoint, signal)) {
        const id = requestNumber(batch.label, line.id);
        const turn = turns.get(id);
        if (turn === undefined) continue;
        const result = line.read(turn);
        const usage = 'reply' in result ? result.reply.usage : result.usage;
        results.push({ id, result, cost: 'reply' in result || usage ? costOf(model, usage, { batch: true }) : null });
        if (results.length < RESULTS_AT_ONCE) continue;
        await store.db.writable();
        store.batchRequests.setResults(results.splice(0));
      }
    } finally {
      await store.db.writable();
      store.batchRequests.setResults(results);
    }
    // Half as many are sent next time, unless this was a single request.
    const isQueueFull = remote.isQueueFull && batch.queued > 1;
    store.batches.end(
      batch.id,
      isQueueFull ? { ...remote.missing, failure: 'transient' } : remote.missing,
      isQueueFull,
    );
    await model.batch.discard(remote, signal);
  }
}
