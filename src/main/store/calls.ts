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

export type CallResult = Pick<SavedCall, 'reply' | 'error' | 'recorded' | 'seconds'>;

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

const SELECT = `SELECT id, job, step, input_hash, run_id, request_key, usable, cached, attempts, seconds, cost, model, warnings, error,
  error_code, recorded, media, prompt, reply, fingerprint, content_key, original_id FROM calls`;

/** In the order of `SELECT`. SQLite's driver takes longer over an object than over the query. */
// biome-ignore lint/suspicious/noExplicitAny: `toCall` gives each its type.
type Row = [id: number, job: string, step: string, inputHash: string, ...more: any[]];

function toCall(row: Row): SavedCall {
  const [id, job, step, inputHash, runId, requestKey, usable, cached, attempts, seconds, cost, model] = row;
  const [warnings, error, errorCode, recorded, sent, prompt, reply, fingerprint, contentKey, originalId] =
    row.slice(12);
  const media = parseColumn('calls.media', id, sent);
  // biome-ignore format: one line, as the columns are listed.
  return {
    id, runId, job, step, inputHash, requestKey, attempts, seconds, cost, model, error, errorCode, media, prompt, contentKey, originalId,
    usable: usable === 1,
    cached: cached === 1,
    warnings: parseColumn('calls.warnings', id, warnings),
    reply: parseColumn('calls.reply', id, reply),
    recorded: parseColumn('calls.recorded', id, recorded),
    fingerprint: fingerprint ?? media[0]?.fingerprint ?? null,
  };
}

export class CallStore {
  /** Set during `withJobs`. Each job's calls, oldest first. */
  private readAhead: { runId: number; byJob: Map<string, Row[]> } | undefined;

  constructor(private readonly db: Database) {}

  /** For `work` that only reads, and asks `current` about these jobs. One query is many times as fast as one for each. */
  withJobs<T>(runId: number, jobs: string[], work: () => T): T {
    const sql = `${SELECT} INDEXED BY calls_step WHERE run_id = ? AND job IN (SELECT value FROM json_each(?))`;
    const rows = this.db.arrays<Row>(sql, runId, JSON.stringify(jobs)).sort(([a], [b]) => a - b);
    this.readAhead = { runId, byJob: Map.groupBy(rows, ([, job]) => job) };
    try {
      return work();
    } finally {
      this.readAhead = undefined;
    }
  }

  private first(condition: string, ...values: unknown[]): SavedCall | undefined {
    const [row] = this.db.arrays<Row>(`${SELECT} WHERE ${condition} LIMIT 1`, ...values);
    return row && toCall(row);
  }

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
    return this.first('id = ?', id);
  }

  /** What came of these calls, without what they were sent. */
  resultsOf(ids: number[]): Map<number, CallResult> {
    const sql = 'SELECT id, reply, error, recorded, seconds FROM calls WHERE id IN (SELECT value FROM json_each(?))';
    const rows = this.db.arrays<[number, string | null, string | null, string | null, number]>(
      sql,
      JSON.stringify(ids),
    );
    return new Map(
      rows.map(([id, reply, error, recorded, seconds]) => [
        id,
        {
          reply: parseColumn('calls.reply', id, reply),
          error,
          recorded: parseColumn('calls.recorded', id, recorded),
          seconds,
        },
      ]),
    );
  }

  /** The call that stands for one step of a job: the newest with this input hash. */
  current(runId: number, job: string, step: string, inputHash: string): SavedCall | undefined {
    const known = this.readAhead?.runId === runId ? this.readAhead.byJob.get(job) : undefined;
    const row = known?.findLast((row) => row[2] === step && row[3] === inputHash);
    if (known) return row && toCall(row);
    return this.first(
      'run_id = ? AND job = ? AND step = ? AND input_hash = ? ORDER BY id DESC',
      runId,
      job,
      step,
      inputHash,
    );
  }

  /**
   * A usable reply to the same request. Two items of one run never share one, as each is a sample of its own;
   * with `ownOnly`, other runs are not consulted either.
   */
  cached(requestKey: string, runId: number, job: string, ownOnly: boolean): SavedCall | undefined {
    return this.first(
      `request_key = @requestKey AND usable = 1 AND iif(run_id = @runId, job = @job, NOT @ownOnly)
       ORDER BY job = @job DESC, id DESC`,
      { requestKey, runId, job, ownOnly: Number(ownOnly) },
    );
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
