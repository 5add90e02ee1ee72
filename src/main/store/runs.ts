import type { StepRequest } from '../../shared/arena/api';
import type { MakeStep } from '../../shared/curation/make-api';
import { AppError, type ErrorCode, type ErrorData, toErrorData } from '../../shared/errors';
import type { ReaderName } from '../../shared/outcomes';
import type { JudgeSettings, RunSettings, RunStatus } from '../../shared/runs';
import { some } from '../../shared/text';
import type { TrialRecord } from '../../shared/trials';
import { type Database, freeName } from './database';
import { parseColumn } from './json-columns';

/** An audit is three evaluations. A trial asks one item again. The other kinds are steps: see `engine/steps.ts`. */
export type RunKind = 'evaluation' | 'trial' | 'arena' | 'making' | 'labelling';

export type Control = 'pause' | 'cancel';

/** The part of a run that a later request may change. */
export interface RunChoices {
  judge: JudgeSettings | null;
  reader: ReaderName;
  concurrency: number | null;
  datasetRevision: number;
}

export interface NewRun extends RunChoices {
  kind: RunKind;
  name: string;
  datasetId: number;
  /** Equal for two requests that are one run. */
  identity: string;
  model: string;
  /** A step or a trial also keeps its request, under its kind. */
  settings: RunSettings & {
    arena?: StepRequest;
    making?: MakeStep;
    labelling?: { step: 'labelling'; run: number };
    trial?: TrialRecord;
  };
  fresh: boolean;
  imported: boolean;
}

export interface Run extends NewRun {
  id: number;
  /** As last written. Whether a process still drives the run is the engine's to say. */
  status: RunStatus;
  control: Control | null;
  error: string | null;
  errorCode: ErrorCode | null;
  /** Equal for runs that were started together. */
  group: number | null;
  createdAt: number;
}

type Row = Omit<Run, 'settings' | 'judge' | 'fresh' | 'imported'> & {
  settings: string;
  judge: string | null;
  fresh: number;
  imported: number;
};

const SELECT = `SELECT r.id, r.kind, r.name, dataset_id AS datasetId, dataset_revision AS datasetRevision, identity, model, settings, judge, reader,
  concurrency, fresh, imported, status, control, error, error_code AS errorCode, group_id AS "group", r.created_at AS createdAt
  FROM runs r JOIN datasets d ON d.id = dataset_id WHERE r.removed_at IS NULL AND d.removed_at IS NULL`;

function parseRun(row: Row): Run {
  return {
    ...row,
    settings: parseColumn('runs.settings', row.id, row.settings),
    judge: parseColumn('runs.judge', row.id, row.judge),
    fresh: row.fresh === 1,
    imported: row.imported === 1,
  };
}

export class RunStore {
  /** Endings that the disk would not take. Each stands until the run is written again, or another process writes. */
  private readonly unwritten = new Map<
    number,
    { version: number; ending: Pick<Run, 'status' | 'error' | 'errorCode' | 'control'> }
  >();

  constructor(private readonly db: Database) {}

  private readonly toRun = (row: Row): Run => {
    const known = this.unwritten.get(row.id);
    return { ...parseRun(row), ...(known && known.version === this.db.pragma('data_version') && known.ending) };
  };

  /** Newest first. */
  list(datasetId?: number, kind: RunKind = 'evaluation'): Run[] {
    const sql = `${SELECT} AND r.kind = @kind AND (@id IS NULL OR d.id = @id) ORDER BY r.id DESC`;
    return this.db.all<Row>(sql, { id: datasetId ?? null, kind }).map(this.toRun);
  }

  /** Those that are going, or wait for a batch, as last written. */
  running(): Run[] {
    return this.db.all<Row>(`${SELECT} AND status IN ('running', 'waiting')`).map(this.toRun);
  }

  /** Of any kind. Those that were removed are left out. */
  withIds(ids: Iterable<number>): Run[] {
    const sql = `${SELECT} AND r.id IN (SELECT value FROM json_each(?)) ORDER BY r.id`;
    return this.db.all<Row>(sql, JSON.stringify([...ids])).map(this.toRun);
  }

  /** The run, and those that were started with it. */
  groupOf(run: Run): Run[] {
    if (run.group === null) return [run];
    return this.db.all<Row>(`${SELECT} AND group_id = ? ORDER BY r.id`, run.group).map(this.toRun);
  }

  /** Without `group`, it begins a new one. Returns the group. */
  setGroup(id: number, group?: number): number {
    const sql = 'UPDATE runs SET group_id = ifnull(?, (SELECT ifnull(max(group_id), 0) + 1 FROM runs)) WHERE id = ?';
    this.db.run(sql, group ?? null, id);
    return this.ofAnyKind(id).group as number;
  }

  /** An evaluation. */
  get(ref: number | string): Run {
    const run = this.ofAnyKind(ref);
    if (run.kind === 'evaluation') return run;
    const what = {
      arena: 'is a step of an arena. See "framejudge arena --help".',
      making: "makes questions. Continue it on the dataset's Make tab.",
      labelling: 'is not an evaluation.',
      trial: 'asked one item again, and has no score. See "framejudge ask --help".',
    }[run.kind];
    throw new AppError('input', `"${run.name}" ${what}`);
  }

  /** By name, by number, or by a label or a model's name that only one evaluation has. */
  ofAnyKind(ref: number | string): Run {
    const row =
      (typeof ref === 'string' && this.db.get<Row>(`${SELECT} AND r.name = ?`, ref)) ||
      this.db.get<Row>(`${SELECT} AND r.id = ?`, Number(ref));
    if (row) return this.toRun(row);
    const runs = this.list().filter((run) => [run.model, run.settings.label].includes(ref as string));
    if (runs.length === 1) return runs[0] as Run;
    const names = (runs.length ? runs : this.list()).map((run) => run.name);
    if (runs.length)
      throw new AppError('not-found', `"${ref}" has ${runs.length} runs: ${some(names)}. Give one by name or number.`);
    throw new AppError(
      'not-found',
      `There is no run "${ref}". ${names.length ? `This workspace has: ${some(names)}.` : 'This workspace has none yet.'}`,
    );
  }

  /** Also of a run that was removed. */
  nameOf(id: number): string {
    return this.db.get<{ name: string }>('SELECT name FROM runs WHERE id = ?', id)?.name ?? '';
  }

  withIdentity(identity: string): Run | undefined {
    const row = this.db.get<Row>(`${SELECT} AND identity = ? ORDER BY r.id DESC`, identity);
    return row && this.toRun(row);
  }

  create(run: NewRun): Run {
    const name = freeName(
      run.name,
      (candidate) => this.db.get('SELECT 1 FROM runs WHERE name = ?', candidate) !== undefined,
    );
    const id = this.db.run(
      `INSERT INTO runs (kind, name, dataset_id, dataset_revision, identity, model, settings, judge, reader, concurrency, fresh, imported, status, created_at)
       VALUES (@kind, @name, @datasetId, @datasetRevision, @identity, @model, @settings, @judge, @reader, @concurrency, @fresh, @imported, @status, @now)`,
      {
        ...run,
        name,
        settings: JSON.stringify(run.settings),
        judge: run.judge && JSON.stringify(run.judge),
        fresh: Number(run.fresh),
        imported: Number(run.imported),
        status: run.imported ? 'done' : 'paused',
        now: Date.now(),
      },
    );
    return this.ofAnyKind(id);
  }

  setChoices(id: number, { judge, reader, concurrency, datasetRevision }: RunChoices): void {
    const sql = 'UPDATE runs SET judge = ?, reader = ?, concurrency = ?, dataset_revision = ? WHERE id = ?';
    this.db.run(sql, judge && JSON.stringify(judge), reader, concurrency, datasetRevision, id);
  }

  setSettings(id: number, settings: RunSettings, identity: string): void {
    this.db.run('UPDATE runs SET settings = ?, identity = ? WHERE id = ?', JSON.stringify(settings), identity, id);
  }

  /** Items are only ever added: a video that goes missing later must not take its replies out of the run. */
  addItems(id: number, itemIds: string[]): void {
    this.db.write(() => {
      for (const item of itemIds) this.db.run('INSERT OR IGNORE INTO run_items VALUES (?, ?)', id, item);
    });
  }

  itemIds(id: number): Set<string> {
    return new Set(this.db.column<string>('SELECT item_id FROM run_items WHERE run_id = ?', id));
  }

  itemCount(id: number): number {
    return this.db.get<{ n: number }>('SELECT count(*) AS n FROM run_items WHERE run_id = ?', id)?.n ?? 0;
  }

  setStatus(id: number, status: RunStatus, error?: ErrorData): void {
    const sql = 'UPDATE runs SET status = ?, error = ?, error_code = ?, control = NULL WHERE id = ?';
    this.db.run(sql, status, error?.message ?? null, error?.code ?? null, id);
    this.unwritten.delete(id);
  }

  /** If even this cannot be written, the reason is still shown here, and other processes see the run as interrupted. */
  end(id: number, status: RunStatus, error?: ErrorData): void {
    try {
      this.setStatus(id, status, error);
    } catch (cause) {
      const { message, code = null } = error ?? toErrorData(cause);
      const ending = { status: 'stopped' as const, error: message, errorCode: code, control: null };
      this.unwritten.set(id, { version: this.db.pragma('data_version'), ending });
    }
  }

  control(id: number): Control | null {
    return this.db.get<{ control: Control | null }>('SELECT control FROM runs WHERE id = ?', id)?.control ?? null;
  }

  setControl(id: number, control: Control): void {
    this.db.run(
      "UPDATE runs SET control = ? WHERE id = ? AND status = 'running' AND control IS NOT 'cancel'",
      control,
      id,
    );
  }

  /** Hides the run. Nothing is erased, so it can be undone and the replies still serve as cache. */
  setRemoved(id: number, removed: boolean): void {
    this.db.run('UPDATE runs SET removed_at = ? WHERE id = ?', removed ? Date.now() : null, id);
  }
}
