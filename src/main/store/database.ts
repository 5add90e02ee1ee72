import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import Sqlite from 'better-sqlite3';
import { AppError, messageOf } from '../../shared/errors';
import { MIGRATIONS } from './migrations/index';

function migrate(sqlite: Sqlite.Database, file: string, migrations: readonly string[]): void {
  const version = () => sqlite.pragma('user_version', { simple: true }) as number;
  if (version() > migrations.length) {
    throw new AppError(
      'input',
      `${file} was written by a newer FrameJudge (format ${version()}; this one reads up to ${migrations.length}). Update FrameJudge to open it.`,
    );
  }
  sqlite.pragma('journal_mode = WAL');
  // The version is read again under the write lock, as another process may be migrating too.
  const step = sqlite.transaction(() => {
    const next = version();
    if (next >= migrations.length) return;
    sqlite.exec(migrations[next] as string);
    sqlite.pragma(`user_version = ${next + 1}`);
  });
  while (version() < migrations.length) step.immediate();
}

/** The workspace's SQLite file, with each statement prepared once. */
export class Database {
  /** Whatever was read and kept before this went up may never have been committed. */
  rollbacks = 0;
  private readonly sqlite: Sqlite.Database;
  private readonly statements = new Map<string, Sqlite.Statement>();

  constructor(
    readonly file: string,
    migrations = MIGRATIONS,
  ) {
    let sqlite: Sqlite.Database | undefined;
    try {
      mkdirSync(dirname(file), { recursive: true });
      sqlite = new Sqlite(file, { timeout: 30_000 });
      // Replies cost money: a commit reaches the disk before it is acknowledged.
      sqlite.pragma('synchronous = FULL');
      sqlite.pragma('foreign_keys = ON');
      migrate(sqlite, file, migrations);
      this.sqlite = sqlite;
    } catch (error) {
      sqlite?.close();
      if (error instanceof AppError) throw error;
      throw new AppError(
        'input',
        `${file} cannot be opened (${messageOf(error)}). Check the folder, or choose another with --workspace.`,
      );
    }
  }

  private statement(sql: string): Sqlite.Statement {
    const prepared = this.statements.get(sql) ?? this.sqlite.prepare(sql);
    this.statements.set(sql, prepared);
    return prepared;
  }

  get<T>(sql: string, ...values: unknown[]): T | undefined {
    return this.statement(sql).get(...values) as T | undefined;
  }

  all<T>(sql: string, ...values: unknown[]): T[] {
    return this.statement(sql).all(...values) as T[];
  }

  /** Returns the id of the last row inserted. */
  run(sql: string, ...values: unknown[]): number {
    return Number(this.statement(sql).run(...values).lastInsertRowid);
  }

  write<T>(work: () => T): T {
    try {
      return this.sqlite.transaction(work).immediate();
    } catch (error) {
      this.rollbacks += 1;
      throw error;
    }
  }

  /** Many reads from one snapshot, which also spares each of them the locking. */
  read<T>(work: () => T): T {
    return this.sqlite.transaction(work).deferred();
  }

  get inTransaction(): boolean {
    return this.sqlite.inTransaction;
  }

  pragma<T>(name: string): T {
    return this.sqlite.pragma(name, { simple: true }) as T;
  }

  close(): void {
    this.sqlite.close();
  }
}

/** `wanted`, or the first of `wanted-2`, `wanted-3`, ... that is free. */
export function freeName(wanted: string, taken: (name: string) => boolean): string {
  let name = wanted;
  for (let n = 2; taken(name); n++) name = `${wanted}-${n}`;
  return name;
}
