// Calls on their way from one workspace to another, and the datasets that were made to hold them.
import type { SavedCall } from './calls';
import type { Database } from './database';
import { parseColumn } from './json-columns';

export type CopyOrigin = 'merge' | 'bundle';

export interface CopiedCall extends Omit<SavedCall, 'runId' | 'originalId'> {
  /** The id that it had where it was made. The input hash of the next turn holds it. */
  id: number;
  createdAt: number;
  inputTokens: number | null;
  outputTokens: number | null;
}

type JsonColumn = 'media' | 'warnings' | 'reply' | 'recorded';
type Row = Omit<CopiedCall, JsonColumn | 'usable' | 'cached'> &
  Record<JsonColumn, string | null> & { usable: number; cached: number; row: number };

const CALLS_AT_ONCE = 1000;

/** A reply from the cache takes the figures of the call that paid for it, which stays behind. With no attempt, it is not counted as spent. */
const SELECT = `SELECT c.id AS row, ifnull(c.original_id, c.id) AS id, c.job, c.step, c.input_hash AS inputHash, c.request_key AS requestKey,
  c.content_key AS contentKey, c.usable, c.cached AND paid.id IS NULL AS cached, c.attempts, ifnull(paid.seconds, c.seconds) AS seconds,
  ifnull(paid.input_tokens, c.input_tokens) AS inputTokens, ifnull(paid.output_tokens, c.output_tokens) AS outputTokens,
  ifnull(paid.cost, c.cost) AS cost, c.created_at AS createdAt, c.model, c.warnings, c.error, c.error_code AS errorCode, c.recorded,
  c.media, c.prompt, c.reply, c.fingerprint
  FROM calls c INDEXED BY calls_run LEFT JOIN calls paid ON c.cached AND paid.id =
    (SELECT max(id) FROM calls WHERE request_key = c.request_key AND usable = 1 AND cached = 0 AND id < c.id)
  WHERE c.run_id = ? AND c.id > ? ORDER BY c.id LIMIT ${CALLS_AT_ONCE}`;

export class CopyStore {
  constructor(private readonly db: Database) {}

  /** Oldest first. */
  *calls(runId: number): Generator<CopiedCall> {
    for (let after: number | undefined = 0; after !== undefined; ) {
      const rows: Row[] = this.db.all(SELECT, runId, after);
      for (const { row, ...call } of rows)
        yield {
          ...call,
          usable: call.usable === 1,
          cached: call.cached === 1,
          media: parseColumn('calls.media', row, call.media),
          warnings: parseColumn('calls.warnings', row, call.warnings),
          reply: parseColumn('calls.reply', row, call.reply),
          recorded: parseColumn('calls.recorded', row, call.recorded),
        };
      after = rows.at(-1)?.row;
    }
  }

  /** False if the run has this call already, or if it would bury a reply that the run has got since. */
  addCall(runId: number, call: CopiedCall): boolean {
    const values = {
      ...call,
      runId,
      contentKey: call.contentKey ?? null,
      fingerprint: call.fingerprint ?? null,
      errorCode: call.errorCode ?? null,
      usable: Number(call.usable),
      cached: Number(call.cached),
      warnings: JSON.stringify(call.warnings),
      recorded: call.recorded && JSON.stringify(call.recorded),
      media: JSON.stringify(call.media),
      reply: call.reply && JSON.stringify(call.reply),
    };
    const held = `SELECT 1 FROM calls INDEXED BY calls_step WHERE run_id = @runId AND job = @job AND step = @step
      AND ((original_id = @id AND created_at = @createdAt) OR (original_id IS NULL AND usable = 1 AND input_hash = @inputHash))`;
    if (this.db.get(held, values)) return false;
    this.db.run(
      `INSERT INTO calls (run_id, original_id, job, step, input_hash, request_key, content_key, usable, cached, attempts, seconds,
         input_tokens, output_tokens, cost, created_at, model, warnings, error, error_code, recorded, media, prompt, reply, fingerprint)
       VALUES (@runId, @id, @job, @step, @inputHash, @requestKey, @contentKey, @usable, @cached, @attempts, @seconds,
         @inputTokens, @outputTokens, @cost, @createdAt, @model, @warnings, @error, @errorCode, @recorded, @media, @prompt, @reply, @fingerprint)`,
      values,
    );
    return true;
  }

  /** Notes what another workspace's models were shown, for a medium of which that is not known here. */
  noteContent(datasetId: number, medium: { name: string; size: number | null; fingerprint: string | null }): void {
    const sql = `UPDATE media SET fingerprint = @fingerprint, size = @size WHERE dataset_id = @datasetId AND name = @name
      AND fingerprint IS NULL AND (@fingerprint IS NOT NULL OR (size IS NULL AND @size IS NOT NULL))`;
    this.db.run(sql, { ...medium, datasetId });
  }

  /** Undefined for a dataset that was read from its own files. */
  originOf(datasetId: number): CopyOrigin | undefined {
    return this.db.get<{ origin: CopyOrigin }>('SELECT origin FROM copied_datasets WHERE dataset_id = ?', datasetId)
      ?.origin;
  }

  markCopied(datasetId: number, origin: CopyOrigin): void {
    this.db.run('INSERT INTO copied_datasets VALUES (?, ?)', datasetId, origin);
  }

  /** From now on the dataset is that of the files at `source`, which alone say what its subtitles are. */
  adopt(datasetId: number, name: string, source: string): void {
    this.db.run(
      "UPDATE media SET info = json_remove(info, '$.subtitles', '$.subtitleOffset', '$.record') WHERE dataset_id = ?",
      datasetId,
    );
    this.db.run('DELETE FROM copied_datasets WHERE dataset_id = ?', datasetId);
    this.db.run('UPDATE datasets SET name = ?, source = ? WHERE id = ?', name, source, datasetId);
  }
}
