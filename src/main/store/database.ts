import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import { AppError, messageOf } from '../../shared/errors';
import { personKey } from '../../shared/people';
import { DiskError, explained, faultOf, RESTORE_IT } from '../formats/faults';
import { putOff } from '../formats/slices';
import { statOf } from '../formats/source';
import { makeFolder } from '../formats/write';
import { DamageWatch } from './damage';
import { findMalformed } from './json-columns';
import { MIGRATION_FUNCTIONS } from './migrations/functions';
import { FORMAT, formatAfter, MIGRATIONS, OLDEST_FORMAT } from './migrations/index';
import { isReadOnly, readable, readOnlyStamp } from './read-only';

/** How long a write waits for another process's. */
export const BUSY_MS = 30_000;
/** Another process may be backing up and upgrading gigabytes. */
const UPGRADE_MS = 1_800_000;
const LOCK_POLL_MS = 20;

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

/** Throws for a format that cannot be upgraded. 0 is a database with no tables yet. */
export function checkNotTooOld(file: string, format: number): void {
  if (format === 0 || format >= OLDEST_FORMAT) return;
  throw new AppError(
    'input',
    `${file} has format ${format}, and the oldest that this FrameJudge reads is ${OLDEST_FORMAT}. Nothing was changed. Open it once with the first release of FrameJudge, which upgrades it to format ${OLDEST_FORMAT}.`,
  );
}

function formatIn(sqlite: Sqlite.Database, file: string, migrations: readonly string[]): number {
  const found = sqlite.pragma('user_version', { simple: true }) as number;
  checkNotTooOld(file, found);
  if (found <= formatAfter(migrations)) return found;
  throw new AppError(
    'input',
    `${file} was written by a newer FrameJudge (format ${found}; this one reads up to ${formatAfter(migrations)}). Update FrameJudge to open it.`,
  );
}

/** For a caller that holds the write lock. The format is read again, as another process may have been migrating too. */
function applyMigrations(sqlite: Sqlite.Database, file: string, migrations: readonly string[]): void {
  for (const [name, call] of Object.entries(MIGRATION_FUNCTIONS)) sqlite.function(name, { deterministic: true }, call);
  const found = formatIn(sqlite, file, migrations);
  for (const [index, sql] of migrations.entries()) if (OLDEST_FORMAT + index > found) sqlite.exec(sql);
  sqlite.pragma(`user_version = ${formatAfter(migrations)}`);
}

function migrate(sqlite: Sqlite.Database, file: string, migrations: readonly string[]): void {
  const isCurrent = formatIn(sqlite, file, migrations) === formatAfter(migrations);
  if (!sqlite.readonly) turnToWal(sqlite);
  if (!isCurrent) sqlite.transaction(() => applyMigrations(sqlite, file, migrations)).immediate();
}

function connect(file: string, readonly = false): Sqlite.Database {
  const sqlite = new Sqlite(file, { timeout: BUSY_MS, readonly });
  try {
    // Replies cost money: a commit reaches the disk before it is acknowledged.
    sqlite.pragma('synchronous = FULL');
    sqlite.pragma('foreign_keys = ON');
    sqlite.function('person_key', { deterministic: true }, personKey);
    return sqlite;
  } catch (error) {
    sqlite.close();
    throw error;
  }
}

/** The bytes of a database in the present format, with no rows. */
export function emptyDatabase(): Buffer {
  const sqlite = connect(':memory:');
  try {
    applyMigrations(sqlite, sqlite.name, MIGRATIONS);
    return sqlite.serialize();
  } finally {
    sqlite.close();
  }
}

export function cannotOpen(file: string, error: unknown, place = file): AppError {
  if (error instanceof AppError) return error;
  if (faultOf(error) === 'damaged')
    return new DiskError('damaged', file, `${file} cannot be opened: it is damaged. ${RESTORE_IT}`);
  const known = explained(error, place);
  if (known instanceof AppError) return known;
  return new AppError(
    'input',
    `${file} cannot be opened (${messageOf(error)}). Check the folder, or choose another with --workspace.`,
  );
}

/** `before` runs under the write lock, unless another process has upgraded the file first. If it throws, nothing changes. */
export async function upgradeDatabase(file: string, before: () => Promise<void>): Promise<void> {
  let sqlite: Sqlite.Database | undefined;
  try {
    sqlite = connect(file);
    turnToWal(sqlite);
    // SQLite's own waiting would block this thread, on which the lock's holder may be working.
    sqlite.pragma('busy_timeout = 0');
    for (const deadline = Date.now() + UPGRADE_MS; !sqlite.inTransaction; ) {
      try {
        sqlite.exec('BEGIN IMMEDIATE');
      } catch (error) {
        if (faultOf(error) !== 'busy' || Date.now() > deadline) throw error;
        await sleep(50);
      }
    }
    if (formatIn(sqlite, file, MIGRATIONS) === FORMAT) return;
    await before();
    applyMigrations(sqlite, file, MIGRATIONS);
    sqlite.exec('COMMIT');
  } catch (error) {
    throw cannotOpen(file, error);
  } finally {
    sqlite?.close();
  }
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
  private readonly inode: number | undefined;
  private readonly damage: DamageWatch;
  private readonly statements = new Map<string, Sqlite.Statement>();
  private waiting: Promise<void> | undefined;

  /** `check` sees the file before anything is written to it, and may refuse it by throwing. */
  constructor(
    readonly file: string,
    migrations = MIGRATIONS,
    check?: (sqlite: Sqlite.Database) => void,
  ) {
    let sqlite: Sqlite.Database | undefined;
    try {
      makeFolder(dirname(file));
      this.scratch = isReadOnly(file) ? mkdtempSync(join(tmpdir(), 'framejudge-')) : undefined;
      const opened = this.scratch ? readable(file, this.scratch) : file;
      sqlite = connect(opened, Boolean(this.scratch) && opened === file);
      check?.(sqlite);
      migrate(sqlite, file, migrations);
      this.sqlite = sqlite;
      this.inode = statOf(file)?.ino;
      this.damage = new DamageWatch(opened);
      this.generation = this.presentGeneration();
    } catch (error) {
      sqlite?.close();
      this.dropScratch();
      throw cannotOpen(file, error, (faultOf(error) === 'full' && this.scratch) || file);
    }
  }

  /** What can be read still is, but nothing more is written. */
  get isDamaged(): boolean {
    return this.damage.check();
  }

  /** The file is damaged, deleted or swapped for another, so what was written to it may be gone. */
  get isLost(): boolean {
    return this.isDamaged || statOf(this.file)?.ino !== this.inode;
  }

  assertSound({ whole = false } = {}): void {
    if (this.damage.check(whole)) throw new DiskError('damaged', this.file);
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
      if (!(error instanceof Sqlite.SqliteError)) throw error;
      if (faultOf(error) === 'damaged') this.damage.found = true;
      throw (error.code === 'SQLITE_ERROR' && findMalformed(this.sqlite)) || explained(error, this.file);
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

  /** Each row as an array, which takes half the time of an object. The same `sql` must not also be read another way. */
  arrays<T extends unknown[]>(sql: string, ...values: unknown[]): T[] {
    return this.guarded(
      () =>
        this.statement(sql)
          .raw()
          .all(...values) as T[],
    );
  }

  /** The same for the first column alone. */
  column<T>(sql: string, ...values: unknown[]): T[] {
    return this.guarded(
      () =>
        this.statement(sql)
          .pluck()
          .all(...values) as T[],
    );
  }

  /** Returns the id of the last row inserted. */
  run(sql: string, ...values: unknown[]): number {
    const run = () => Number(this.statement(sql).run(...values).lastInsertRowid);
    return this.inTransaction ? this.guarded(run) : this.write(run);
  }

  /** By another process's write. Any other fault is left for the write itself to meet. */
  private isLocked(): boolean {
    if (this.scratch || !this.sqlite.open || this.inTransaction) return false;
    try {
      this.sqlite.exec('PRAGMA busy_timeout = 0; BEGIN IMMEDIATE; ROLLBACK');
      return false;
    } catch (error) {
      return faultOf(error) === 'busy';
    } finally {
      this.sqlite.exec(`PRAGMA busy_timeout = ${BUSY_MS}`);
    }
  }

  /**
   * Waits for another process's write to end, and gives up when `write` would. SQLite's own waiting blocks the thread, so a
   * write that follows an `await` calls this first. Those that wait go on in the order in which they came.
   */
  async writable(): Promise<void> {
    if (!this.waiting && !this.isLocked()) return;
    const wait = async () => {
      const deadline = Date.now() + BUSY_MS;
      do {
        if (Date.now() > deadline) throw new DiskError('busy', this.file);
        await sleep(LOCK_POLL_MS);
      } while (this.isLocked());
    };
    this.waiting ??= wait().finally(() => {
      this.waiting = undefined;
    });
    await this.waiting;
  }

  write<T>(work: () => T): T {
    if (this.scratch) throw new DiskError('read-only', dirname(this.file));
    const outermost = !this.inTransaction;
    if (outermost) {
      this.assertSound();
      putOff(
        () => this.isLocked(),
        () => this.writable(),
      );
    }
    let hasBegun = false;
    const checked = () => {
      if (outermost && this.isReplaced) throw this.replacedError();
      hasBegun = true;
      return work();
    };
    try {
      return this.guarded(() => this.sqlite.transaction(checked).immediate());
    } catch (error) {
      this.rollbacks += Number(hasBegun);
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

  /** Changes whenever another connection commits. */
  get dataVersion(): number {
    return this.pragma('data_version');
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
