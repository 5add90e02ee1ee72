// The requests in batches, each with its result once that has been collected.
import type { BatchResult } from '../../shared/batches';
import type { SavedCall } from './calls';
import type { Database } from './database';
import { parseColumn } from './json-columns';

export interface NewBatchRequest
  extends Pick<SavedCall, 'job' | 'step' | 'inputHash' | 'prompt' | 'media' | 'warnings' | 'fingerprint'> {
  batchId: number;
  requestKey: string;
  /** Counts this one. */
  tries: number;
  /** The number of earlier replies in the request. */
  turn: number;
  /** What a budget counts for it until it has a result. */
  reserved: number;
}

export interface BatchRequest extends NewBatchRequest {
  id: number;
  runId: number;
  model: string;
  result: BatchResult | null;
  cost: number | null;
}

/** One model's requests in a run's batches: those with no result yet, and the paid results that are not yet calls. */
export interface BatchCosts {
  model: string;
  out: number;
  reserved: number;
  paid: number;
  total: number;
  max: number | null;
}

type Row = Omit<BatchRequest, 'media' | 'warnings' | 'result'> & Record<'media' | 'warnings' | 'result', string | null>;

const FROM = 'FROM batch_requests r JOIN batches b ON b.id = batch_id';
const SELECT = `SELECT r.id, batch_id AS batchId, run_id AS runId, model, job, step, input_hash AS inputHash, request_key AS requestKey,
  tries, turn, reserved, cost, fingerprint, result, warnings, media, prompt ${FROM}`;
const HAS_REPLY = "result -> 'reply' IS NOT NULL";

const toRequest = (row: Row | undefined): BatchRequest | undefined =>
  row && {
    ...row,
    media: parseColumn('batch_requests.media', row.id, row.media),
    warnings: parseColumn('batch_requests.warnings', row.id, row.warnings),
    result: parseColumn('batch_requests.result', row.id, row.result),
  };

export class BatchRequestStore {
  constructor(private readonly db: Database) {}

  add(request: NewBatchRequest): number {
    return this.db.run(
      `INSERT INTO batch_requests (batch_id, job, step, input_hash, request_key, tries, turn, reserved, fingerprint, warnings, media, prompt)
       VALUES (@batchId, @job, @step, @inputHash, @requestKey, @tries, @turn, @reserved, @fingerprint, @warnings, @media, @prompt)`,
      {
        ...request,
        fingerprint: request.fingerprint ?? null,
        warnings: JSON.stringify(request.warnings),
        media: JSON.stringify(request.media),
      },
    );
  }

  own(runId: number, job: string, step: string, requestKey: string): BatchRequest | undefined {
    const sql = `${SELECT} WHERE request_key = ? AND +run_id = ? AND job = ? AND step = ?`;
    return toRequest(this.db.get(sql, requestKey, runId, job, step));
  }

  /** Another run's equal request that has a reply, or else may still get one. */
  ofOthers(runId: number, requestKey: string): BatchRequest | undefined {
    const sql = `${SELECT} WHERE request_key = ? AND run_id != ? AND (result IS NULL OR ${HAS_REPLY}) ORDER BY result IS NULL`;
    return toRequest(this.db.get(sql, requestKey, runId));
  }

  /** Any one of the run's. */
  anyOf(runId: number): BatchRequest | undefined {
    return toRequest(this.db.get(`${SELECT} WHERE run_id = ? LIMIT 1`, runId));
  }

  /** The jobs of a run whose request to this model is bought, or may be. */
  jobsOut(runId: number, model: string): Set<string> {
    const sql = `SELECT job ${FROM} WHERE run_id = ? AND model = ? AND state != 'building' AND (result IS NULL OR ${HAS_REPLY})`;
    return new Set(this.db.all<{ job: string }>(sql, runId, model).map(({ job }) => job));
  }

  /** The turn of each request of a batch that has no result yet, by its id. */
  turnsIn(batchId: number): Map<number, number> {
    const sql = 'SELECT id, turn FROM batch_requests WHERE batch_id = ? AND result IS NULL';
    return new Map(this.db.all<{ id: number; turn: number }>(sql, batchId).map(({ id, turn }) => [id, turn]));
  }

  setResults(results: Pick<BatchRequest, 'id' | 'result' | 'cost'>[]): void {
    const sql = 'UPDATE batch_requests SET result = ?, cost = ? WHERE id = ? AND result IS NULL';
    this.db.write(() => {
      for (const { id, result, cost } of results) this.db.run(sql, JSON.stringify(result), cost, id);
    });
  }

  /** False if another run has taken it first. */
  take(id: number): boolean {
    return this.db.write(() => this.db.get('DELETE FROM batch_requests WHERE id = ? RETURNING id', id) !== undefined);
  }

  costsByModel(runId: number): BatchCosts[] {
    return this.db.all(
      `SELECT model, count(*) - count(result) AS out, total(reserved) FILTER (WHERE result IS NULL) AS reserved,
         count(cost) AS paid, total(iif(${HAS_REPLY}, ifnull(cost, reserved), cost)) AS total, max(cost) AS max
       ${FROM} WHERE run_id = ? GROUP BY model`,
      runId,
    );
  }
}
