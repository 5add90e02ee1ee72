// Writes a run's requests to files on disk, and submits each file as a batch when it is full.
import { randomBytes } from 'node:crypto';
import { appendFileSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { makeFolder } from '../../formats/write';
import { CallError, type Model } from '../../models/model';
import type { NewBatchRequest } from '../../store/batch-requests';
import type { Batch } from '../../store/batches';
import { statePath } from '../../store/location';
import type { Store } from '../../store/store';

export type BatchedModel = Model & Required<Pick<Model, 'batch'>>;

interface Building {
  id: number;
  model: BatchedModel;
  label: string;
  endpoint: string;
  requests: number;
  bytes: number;
}

/** As long as the longest id. A line's size decides its batch, and that its id. */
const ID_PLACEHOLDER = '#'.repeat(64);

const pathOf = ({ folder }: Store, label: string): string => statePath(folder, 'batches', `${label}.jsonl`);

/** A request's id at the provider, which every service takes. */
const requestId = (label: string, id: number): string => `${label}-${id}`;
export const requestNumber = (label: string, id: string): number =>
  id.startsWith(`${label}-`) ? Number(id.slice(label.length + 1)) : Number.NaN;

/** For a batch whose run is not going. One that was never submitted is forgotten, and its jobs ask again. */
export function tidy(store: Store, { id, label, state }: Pick<Batch, 'id' | 'label' | 'state'>): void {
  if (state === 'building') store.batches.close(id);
  rmSync(pathOf(store, label), { force: true });
}

export class BatchFiles {
  private readonly building = new Map<string, Building>();
  /** One batch goes up at a time. */
  private submits: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly store: Store,
    private readonly runId: number,
    private readonly signals: { halt: AbortSignal; abort: AbortSignal },
  ) {}

  private begin(model: BatchedModel, endpoint: string): Building {
    const label = `framejudge-${randomBytes(8).toString('hex')}`;
    const { server, account } = model.batch;
    makeFolder(dirname(pathOf(this.store, label)));
    const id = this.store.batches.create({ runId: this.runId, model: model.name, label, endpoint, server, account });
    return { id, model, label, endpoint, requests: 0, bytes: 0 };
  }

  /** The request is in a batch when this returns. The promise is that of a full batch's submit, which the caller waits for. */
  add(
    model: BatchedModel,
    { endpoint, line }: { endpoint: string; line(id: string): string },
    request: Omit<NewBatchRequest, 'batchId'>,
  ): Promise<void> | undefined {
    const { store, building } = this;
    const { limits } = model.batch;
    const name = `${model.name} ${endpoint}`;
    const text = line(ID_PLACEHOLDER);
    const bytes = Buffer.byteLength(text);
    if (bytes > limits.bytes)
      throw new CallError('item', 'The request is larger than a whole batch may be. Send fewer or smaller frames.');
    const last = building.get(name);
    const isFull = last && (last.requests >= limits.requests || last.bytes + bytes > limits.bytes);
    const batch = last && !isFull ? last : this.begin(model, endpoint);
    building.set(name, batch);
    const number = store.batchRequests.add({ ...request, batchId: batch.id });
    appendFileSync(pathOf(store, batch.label), text.replace(ID_PLACEHOLDER, requestId(batch.label, number)));
    batch.requests += 1;
    batch.bytes += bytes;
    return isFull ? this.submit(last) : undefined;
  }

  private submit({ id, model, label, endpoint }: Building): Promise<void> {
    const { store } = this;
    const commit = () => {
      store.checkRoom();
      store.db.write(() => store.batches.setSubmitting(id));
    };
    const send = async () => {
      const path = pathOf(store, label);
      try {
        const remoteId = await model.batch
          .submit({ label, endpoint, path }, { ...this.signals, commit })
          .catch((error) => {
            store.batches.close(id);
            throw error;
          });
        // With no reply, the wait before it counts as lost begins now.
        if (remoteId === undefined) store.batches.setSubmitting(id);
        else store.batches.setSubmitted(id, remoteId);
      } finally {
        rmSync(path, { force: true });
      }
    };
    // A failure passes on, as it stops the run.
    this.submits = this.submits.then(send);
    return this.submits as Promise<void>;
  }

  async submitAll(): Promise<void> {
    for (const batch of this.building.values()) await this.submit(batch);
    this.building.clear();
  }
}
