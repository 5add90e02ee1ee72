import type { CallRecord, RecordedVerdict, Usage } from '../../shared/calls';
import type { ErrorCode } from '../../shared/errors';
import type { RunDetail, RunSummary } from '../../shared/runs';
import type { Database } from './database';
import { parseColumn } from './json-columns';

export interface SavedCall extends CallRecord {
  runId: number;
  job: string;
  step: string;
  /** A digest of what the call was about. Once that changes, the call is stale. */
  inputHash: string;
  /** A digest of all that was sent, the media's content included. Null where nothing could be sent. */
  requestKey: string | null;
  /** The same without the model and its address. Null for a call in a batch, or from before format 8. */
  contentKey?: string | null;
  /** For a call that a merge or a bundle brought: the id that it had where it was made. */
  originalId?: number | null;
  /** Of the request's first video or picture, also where the model read the file itself. */
  fingerprint?: string | null;
  errorCode?: ErrorCode | null;
  /** A whole reply that need not be asked for again. */
  usable: boolean;
  cost: number | null;
  recorded: RecordedVerdict | null;
}

/** `billed` is what a failed attempt used, where the provider charges for it. */
export type NewCall = Omit<SavedCall, 'id'> & { billed?: Usage };

/** The calls that were made here and could cost money. */
const PAID = 'attempts > 0 AND (reply IS NOT NULL OR input_tokens IS NOT NULL)';

export interface PaidCall {
  job: string;
  dollars: number | null;
  input: number | null;
  output: number | null;
  /** Unknown for a call in a batch. */
  seconds: number | null;
}

type JsonColumn = 'media' | 'warnings' | 'reply' | 'recorded';
type Row = Omit<SavedCall, JsonColumn | 'usable' | 'cached'> &
  Record<JsonColumn, string | null> & { usable: number; cached: number };

const SELECT = `SELECT id, run_id AS runId, job, step, input_hash AS inputHash, request_key AS requestKey, usable, cached, attempts, seconds, cost, model,
  warnings, error, error_code AS errorCode, recorded, media, prompt, reply, coalesce(fingerprint, media ->> '$[0].fingerprint') AS fingerprint,
  content_key AS contentKey, original_id AS originalId FROM calls`;

function toCall(row: Row): SavedCall {
  return {
    ...row,
    usable: row.usable === 1,
    cached: row.cached === 1,
    media: parseColumn('calls.media', row.id, row.media),
    warnings: parseColumn('calls.warnings', row.id, row.warnings),
    reply: parseColumn('calls.reply', row.id, row.reply),
    recorded: parseColumn('calls.recorded', row.id, row.recorded),
  };
}

export class CallStore {
  constructor(private readonly db: Database) {}

  save({ billed, ...call }: NewCall): SavedCall {
    const usage = call.cached ? undefined : (call.reply?.usage ?? billed);
    const id = this.db.run(
      `INSERT INTO calls (run_id, job, step, input_hash, request_key, usable, cached, attempts, seconds, input_tokens, output_tokens, cost,
         created_at, model, warnings, error, recorded, media, prompt, reply, fingerprint, error_code, content_key)
       VALUES (@runId, @job, @step, @inputHash, @requestKey, @usable, @cached, @attempts, @seconds, @input, @output, @cost,
         @now, @model, @warnings, @error, @recorded, @media, @prompt, @reply, @fingerprint, @errorCode, @contentKey)`,
      {
        ...call,
        fingerprint: call.fingerprint ?? null,
        errorCode: call.errorCode ?? null,
        contentKey: call.contentKey ?? null,
        usable: Number(call.usable),
        cached: Number(call.cached),
        input: usage ? Math.round(usage.input) : null,
        output: usage ? Math.round(usage.output) : null,
        now: Date.now(),
        warnings: JSON.stringify(call.warnings),
        recorded: call.recorded && JSON.stringify(call.recorded),
        media: JSON.stringify(call.media),
        reply: call.reply && JSON.stringify(call.reply),
      },
    );
    return { ...call, id };
  }

  byId(id: number): SavedCall | undefined {
    const row = this.db.get<Row>(`${SELECT} WHERE id = ?`, id);
    return row && toCall(row);
  }

  /** The call that stands for one step of a job: the newest with this input hash. */
  current(runId: number, job: string, step: string, inputHash: string): SavedCall | undefined {
    const row = this.db.get<Row>(
      `${SELECT} WHERE run_id = ? AND job = ? AND step = ? AND input_hash = ? ORDER BY id DESC`,
      runId,
      job,
      step,
      inputHash,
    );
    return row && toCall(row);
  }

  /**
   * A usable reply to the same request. Two items of one run never share one, as each is a sample of its own;
   * with `ownOnly`, other runs are not consulted either.
   */
  cached(requestKey: string, runId: number, job: string, ownOnly: boolean): SavedCall | undefined {
    const row = this.db.get<Row>(
      `${SELECT} WHERE request_key = @requestKey AND usable = 1 AND iif(run_id = @runId, job = @job, NOT @ownOnly)
       ORDER BY job = @job DESC, id DESC LIMIT 1`,
      { requestKey, runId, job, ownOnly: Number(ownOnly) },
    );
    return row && toCall(row);
  }

  newestId(): number {
    return this.db.get<{ id: number | null }>('SELECT max(id) AS id FROM calls')?.id ?? 0;
  }

  /** Of the run's newest call, or 0. Calls are only appended, so nothing has changed while this has not. */
  lastId(runId: number): number {
    return this.db.get<{ id: number | null }>('SELECT max(id) AS id FROM calls WHERE run_id = ?', runId)?.id ?? 0;
  }

  /** The jobs that have gained a call since call `after`, each with its newest. */
  jobsSince(runId: number, after: number): { job: string; id: number }[] {
    return this.db.all(
      'SELECT job, max(id) AS id FROM calls INDEXED BY calls_run WHERE run_id = ? AND id > ? GROUP BY job',
      runId,
      after,
    );
  }

  /** For each job whose newest call brought no usable reply, its error or else null. */
  unusable(runId: number): Map<string, string | null> {
    const sql =
      'SELECT job, error FROM calls WHERE id IN (SELECT max(id) FROM calls WHERE run_id = ? GROUP BY job, step) AND usable = 0';
    return new Map(this.db.all<{ job: string; error: string | null }>(sql, runId).map((row) => [row.job, row.error]));
  }

  /** From `model`, or from any. */
  hasReplies(runId: number, model?: string): boolean {
    const sql = 'SELECT 1 FROM calls WHERE run_id = ? AND usable = 1 AND model = ifnull(?, model) LIMIT 1';
    return this.db.get(sql, runId, model ?? null) !== undefined;
  }

  wasAsked(runId: number, job: string, step: string): boolean {
    return this.db.get('SELECT 1 FROM calls WHERE run_id = ? AND job = ? AND step = ?', runId, job, step) !== undefined;
  }

  /** For each turn of each job's newest `step`, in every attempt, the call that paid for it: itself, or the one that it was copied from. */
  paidFor(runId: number, step: string): PaidCall[] {
    return this.db.all(
      `SELECT turn.job, paid.cost AS dollars, paid.input_tokens AS input, paid.output_tokens AS output, nullif(paid.seconds, 0) AS seconds
       FROM calls turn LEFT JOIN calls paid ON paid.id = iif(turn.cached = 0, turn.id,
         (SELECT max(id) FROM calls WHERE request_key = turn.request_key AND usable = 1 AND cached = 0 AND id < turn.id))
       WHERE turn.id IN (SELECT max(id) FROM calls WHERE run_id = @runId AND reply IS NOT NULL GROUP BY job, step)
         AND turn.step GLOB @step || '*'
         AND turn.id >= (SELECT max(id) FROM calls WHERE run_id = @runId AND job = turn.job
           AND step = substr(turn.step, 1, instr(turn.step || '-', '-') - 1))`,
      { runId, step },
    );
  }

  /** Whether a job has ever got this reply, from any model. */
  hasReply(runId: number, job: string, text: string): boolean {
    const sql = "SELECT 1 FROM calls WHERE run_id = ? AND job = ? AND reply ->> '$.text' = ? LIMIT 1";
    return this.db.get(sql, runId, job, text) !== undefined;
  }

  hasRecorded(runId: number): boolean {
    return this.db.get('SELECT 1 FROM calls WHERE run_id = ? AND recorded IS NOT NULL LIMIT 1', runId) !== undefined;
  }

  spent(runId: number): RunSummary['spent'] {
    return this.db.get(
      `SELECT count(*) AS calls, total(input_tokens) AS input, total(output_tokens) AS output,
         iif(count(cost) = count(*), total(cost), NULL) AS cost
       FROM calls WHERE run_id = ? AND ${PAID}`,
      runId,
    ) as RunSummary['spent'];
  }

  /** Of the newest `most` replies that were bought from `model` as the run's judge, or else in another part. */
  outputTokens(runId: number, model: string, ofJudge: boolean, most: number): number[] {
    const sql = `SELECT output_tokens AS tokens FROM calls INDEXED BY calls_run WHERE run_id = ? AND model = ? AND (step GLOB 'verdict*') = ?
       AND attempts > 0 AND error IS NULL AND input_tokens > 0 ORDER BY id DESC LIMIT ?`;
    return this.db.all<{ tokens: number }>(sql, runId, model, Number(ofJudge), most).map(({ tokens }) => tokens);
  }

  /** `unknown` counts the calls with no cost. `max` is null where that is all of them. */
  costsByModel(runId: number): { model: string; paid: number; total: number; unknown: number; max: number | null }[] {
    return this.db.all(
      `SELECT model, count(cost) AS paid, total(cost) AS total, count(*) - count(cost) AS unknown, max(cost) AS max
       FROM calls WHERE run_id = ? AND ${PAID} GROUP BY model`,
      runId,
    );
  }

  warnings(runId: number): RunDetail['warnings'] {
    return this.db.all(
      `SELECT warning.value AS message, count(*) AS calls FROM calls c, json_each(c.warnings) warning
       WHERE c.run_id = ? AND c.warnings != '[]'
         AND c.id = (SELECT max(id) FROM calls WHERE run_id = c.run_id AND job = c.job AND step = c.step)
       GROUP BY 1 ORDER BY 2 DESC LIMIT 20`,
      runId,
    );
  }
}
