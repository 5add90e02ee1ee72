// Batches at providers, and the runs that wait for them.
import type { Database } from './database';

/**
 * `building`: nothing can have been bought. `submitting`: it may have been. `submitted`: the provider has given its id.
 * `ended`: each request has a result here. `closed`: its run has seen those, or it was never bought.
 */
export type BatchState = 'building' | 'submitting' | 'submitted' | 'ended' | 'closed';

export interface NewBatch {
  runId: number;
  /** The model's name in the config. */
  model: string;
  label: string;
  endpoint: string;
  /** Digests of the address and the key that it went with. */
  server: string;
  account: string;
}

export interface Batch extends NewBatch {
  id: number;
  state: BatchState;
  remoteId: string | null;
  requests: number;
  finished: number | null;
  queued: number;
  submittedAt: number | null;
}

export const isOut = ({ state }: Batch): boolean => state === 'submitting' || state === 'submitted';
export const OUT = "state IN ('submitting', 'submitted')";

const SELECT = `SELECT id, run_id AS runId, model, label, endpoint, server, account, state, remote_id AS remoteId, requests, finished,
  queued, submitted_at AS submittedAt FROM batches`;

export class BatchStore {
  constructor(private readonly db: Database) {}

  create(batch: NewBatch): number {
    return this.db.run(
      `INSERT INTO batches (run_id, model, label, endpoint, server, account, state)
       VALUES (@runId, @model, @label, @endpoint, @server, @account, 'building')`,
      batch,
    );
  }

  byId(id: number): Batch | undefined {
    return this.db.get(`${SELECT} WHERE id = ?`, id);
  }

  /** The run's own that are not closed. */
  of(runId: number): Batch[] {
    return this.db.all(`${SELECT} WHERE run_id = ? AND state != 'closed' ORDER BY id`, runId);
  }

  /** The run's own that may have been bought and are not closed, and those of other runs that it waits for. */
  awaitedBy(runId: number): Batch[] {
    return this.db.all(
      `${SELECT} WHERE run_id = @runId AND (${OUT} OR state = 'ended')
       OR id IN (SELECT batch_id FROM batch_waits WHERE run_id = @runId) ORDER BY id`,
      { runId },
    );
  }

  /** Every run's that are at a provider. */
  out(): Batch[] {
    return this.db.all(`${SELECT} WHERE ${OUT} ORDER BY id`);
  }

  /** The runs for which `awaitedBy` has any. */
  waitingRuns(): Set<number> {
    const sql = `SELECT run_id AS id FROM batches WHERE ${OUT} OR state = 'ended' UNION SELECT run_id FROM batch_waits`;
    return new Set(this.db.all<{ id: number }>(sql).map(({ id }) => id));
  }

  isKnown(remoteId: string): boolean {
    return this.db.get('SELECT 1 FROM batches WHERE remote_id = ?', remoteId) !== undefined;
  }

  /** Records that it may be bought from now on. */
  setSubmitting(id: number): void {
    this.db.run(
      `UPDATE batches SET state = 'submitting', submitted_at = @now,
         requests = (SELECT count(*) FROM batch_requests WHERE batch_id = @id)
       WHERE id = @id`,
      { id, now: Date.now() },
    );
    this.db.run(
      `UPDATE batches AS own SET queued = (SELECT sum(requests) FROM batches WHERE run_id = own.run_id AND model = own.model AND ${OUT})
       WHERE id = ?`,
      id,
    );
  }

  setSubmitted(id: number, remoteId: string): void {
    const sql = "UPDATE batches SET state = 'submitted', remote_id = ? WHERE id = ? AND state = 'submitting'";
    this.db.run(sql, remoteId, id);
  }

  setFinished(id: number, finished: number | null): void {
    this.db.run('UPDATE batches SET finished = ? WHERE id = ?', finished, id);
  }

  /** Each request that has no result yet gets `result`. A full queue does not count as a try. */
  end(id: number, result: object, isQueueFull = false): void {
    const full = Number(isQueueFull);
    this.db.write(() => {
      const sql = 'UPDATE batch_requests SET result = ?, tries = tries - ? WHERE batch_id = ? AND result IS NULL';
      this.db.run(sql, JSON.stringify(result), full, id);
      this.db.run(`UPDATE batches SET state = 'ended', is_queue_full = ? WHERE id = ? AND ${OUT}`, full, id);
    });
  }

  /** Forgets its requests that have no result. */
  close(id: number): void {
    this.db.write(() => {
      this.db.run('DELETE FROM batch_requests WHERE batch_id = ? AND result IS NULL', id);
      this.db.run("UPDATE batches SET state = 'closed' WHERE id = ?", id);
    });
  }

  /** How many more requests of this model the provider's queue is thought to take: half of what once overfilled it. */
  roomInQueue(runId: number, model: string): number {
    const { most, out } = this.db.get(
      `SELECT min(queued / 2) FILTER (WHERE is_queue_full) AS most, total(requests) FILTER (WHERE ${OUT}) AS out
       FROM batches WHERE run_id = ? AND model = ?`,
      runId,
      model,
    ) as { most: number | null; out: number };
    return (most ?? Number.POSITIVE_INFINITY) - out;
  }

  addWait(runId: number, batchId: number): void {
    this.db.run('INSERT OR IGNORE INTO batch_waits VALUES (?, ?)', runId, batchId);
  }

  clearWaits(runId: number): void {
    this.db.run('DELETE FROM batch_waits WHERE run_id = ?', runId);
  }

  /** How a run goes on after a wait. */
  continuation(runId: number): { retryUpTo: number; isCollectOnly: boolean } {
    const sql = 'SELECT retry_up_to AS retryUpTo, collect_only AS collectOnly FROM runs WHERE id = ?';
    const row = this.db.get<{ retryUpTo: number; collectOnly: number }>(sql, runId);
    return { retryUpTo: row?.retryUpTo ?? 0, isCollectOnly: row?.collectOnly === 1 };
  }

  /** For a run that the user starts while it waits for nothing. */
  restart(runId: number, retryUpTo: number): void {
    this.db.run('UPDATE runs SET retry_up_to = ? WHERE id = ?', retryUpTo, runId);
    this.db.run('UPDATE batches SET is_queue_full = 0 WHERE run_id = ?', runId);
  }

  setCollectOnly(runId: number, isCollectOnly: boolean): void {
    this.db.run('UPDATE runs SET collect_only = ? WHERE id = ?', Number(isCollectOnly), runId);
  }
}
