import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { AppError, messageOf } from '../../shared/errors';
import { DiskError, explained, faultOf, RESTORE_IT } from '../formats/faults';
import { statOf } from '../formats/source';
import { makeFolder } from '../formats/write';
import { MIGRATIONS } from './migrations/index';
import { isReadOnly, readable, readOnlyStamp } from './read-only';

/** How long a write waits for another process's. */
export const BUSY_MS = 30_000;
/** Another process may be backing up and upgrading gigabytes. */
const UPGRADE_MS = 1_800_000;

/** Of two processes that turn a new file to WAL at once, SQLite refuses one without waiting. */
function turnToWal(sqlite: Sqlite.Database): void {
  for (const deadline = Date.now() + BUSY_MS; ; Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10)) {
    try {
      return void sqlite.pragma('journal_mode = WAL');
    } catch (error) {
      if (faultOf(error) !== 'busy' || Date.now() > deadline) throw error;
    }
  }
}

function migrate(sqlite: Sqlite.Database, file: string, migrations: readonly string[], before?: () => void): void {
  const version = () => {
    const found = sqlite.pragma('user_version', { simple: true }) as number;
    if (found <= migrations.length) return found;
    throw new AppError(
      'input',
      `${file} was written by a newer FrameJudge (format ${found}; this one reads up to ${migrations.length}). Update FrameJudge to open it.`,
    );
  };
  const isCurrent = version() === migrations.length;
  if (!sqlite.readonly) turnToWal(sqlite);
  if (isCurrent) return;
  // The version is read again under the write lock, as another process may be migrating too.
  const upgrade = sqlite.transaction(() => {
    const from = version();
    if (from === migrations.length) return;
    if (from > 0) before?.();
    for (const migration of migrations.slice(from)) sqlite.exec(migration);
    sqlite.pragma(`user_version = ${migrations.length}`);
  });
  sqlite.pragma(`busy_timeout = ${UPGRADE_MS}`);
  upgrade.immediate();
  sqlite.pragma(`busy_timeout = ${BUSY_MS}`);
}

/** The workspace's SQLite file, with each statement prepared once. */
export class Database {
  /** Whatever was read and kept before this went up may never have been committed. */
  rollbacks = 0;
  /** Differs after a restore, and after another process's upgrade. Ids mean something only within one generation. */
  readonly generation: string;
  /** Only for a read-only file: a temporary folder, which goes when this is closed. */
  readonly scratch: string | undefined;
  private readonly sqlite: Sqlite.Database;
  private readonly statements = new Map<string, Sqlite.Statement>();

  /** `beforeUpgrade` runs once, under the write lock, if the file is of an earlier format. If it throws, nothing changes. */
  constructor(
    readonly file: string,
    migrations = MIGRATIONS,
    beforeUpgrade?: () => void,
  ) {
    let sqlite: Sqlite.Database | undefined;
    try {
      makeFolder(dirname(file));
      this.scratch = isReadOnly(file) ? mkdtempSync(join(tmpdir(), 'framejudge-')) : undefined;
      const opened = this.scratch ? readable(file, this.scratch) : file;
      sqlite = new Sqlite(opened, { timeout: BUSY_MS, readonly: Boolean(this.scratch) && opened === file });
      // Replies cost money: a commit reaches the disk before it is acknowledged.
      sqlite.pragma('synchronous = FULL');
      sqlite.pragma('foreign_keys = ON');
      migrate(sqlite, file, migrations, this.scratch ? undefined : beforeUpgrade);
      this.sqlite = sqlite;
      this.generation = this.presentGeneration();
    } catch (error) {
      sqlite?.close();
      this.dropScratch();
      if (faultOf(error) === 'damaged')
        throw new DiskError('damaged', file, `${file} cannot be opened: it is damaged. ${RESTORE_IT}`);
      const known = explained(error, (faultOf(error) === 'full' && this.scratch) || file);
      if (known instanceof AppError) throw known;
      throw new AppError(
        'input',
        `${file} cannot be opened (${messageOf(error)}). Check the folder, or choose another with --workspace.`,
      );
    }
  }

  private presentGeneration(): string {
    const stats = statOf(this.file);
    const frozen = this.scratch && readOnlyStamp(this.file);
    return stats ? [stats.ino, frozen, this.pragma('application_id'), this.pragma('user_version')].join(' ') : 'gone';
  }

  /** The file is no longer the one that was opened, so nothing that was read from it may be used. */
  get isReplaced(): boolean {
    return this.presentGeneration() !== this.generation;
  }

  private replacedError(): AppError {
    if (!existsSync(this.file)) return new DiskError('unreachable', this.file);
    return new AppError('busy', `${this.file} was restored, upgraded or closed while this was under way. Try again.`);
  }

  private guarded<T>(work: () => T): T {
    if (!this.sqlite.open) throw this.replacedError();
    try {
      return work();
    } catch (error) {
      throw error instanceof Sqlite.SqliteError ? explained(error, this.file) : error;
    }
  }

  private statement(sql: string): Sqlite.Statement {
    const prepared = this.statements.get(sql) ?? this.sqlite.prepare(sql);
    this.statements.set(sql, prepared);
    return prepared;
  }

  get<T>(sql: string, ...values: unknown[]): T | undefined {
    return this.guarded(() => this.statement(sql).get(...values) as T | undefined);
  }

  all<T>(sql: string, ...values: unknown[]): T[] {
    return this.guarded(() => this.statement(sql).all(...values) as T[]);
  }

  /** Returns the id of the last row inserted. */
  run(sql: string, ...values: unknown[]): number {
    const run = () => Number(this.statement(sql).run(...values).lastInsertRowid);
    return this.inTransaction ? this.guarded(run) : this.write(run);
  }

  write<T>(work: () => T): T {
    if (this.scratch) throw new DiskError('read-only', dirname(this.file));
    const outermost = !this.inTransaction;
    const checked = () => {
      if (outermost && this.isReplaced) throw this.replacedError();
      return work();
    };
    try {
      return this.guarded(() => this.sqlite.transaction(checked).immediate());
    } catch (error) {
      this.rollbacks += 1;
      throw error;
    }
  }

  /** Many reads from one snapshot, which also spares each of them the locking. */
  read<T>(work: () => T): T {
    return this.guarded(() => this.sqlite.transaction(work).deferred());
  }

  get inTransaction(): boolean {
    return this.sqlite.inTransaction;
  }

  pragma<T>(name: string): T {
    return this.guarded(() => this.sqlite.pragma(name, { simple: true }) as T);
  }

  private dropScratch(): void {
    if (this.scratch) rmSync(this.scratch, { recursive: true, force: true, maxRetries: 3 });
  }

  close(): void {
    this.sqlite.close();
    this.dropScratch();
  }
}

/** `wanted`, or the first of `wanted-2`, `wanted-3`, ... that is free. */
export function freeName(wanted: string, taken: (name: string) => boolean): string {
  let name = wanted;
  for (let n = 2; taken(name); n++) name = `${wanted}-${n}`;
  return name;
}
