// Long work, written once and run in two ways: in turns with the core's other work, or at once while a workspace opens.
import { fsync, fsyncSync } from 'node:fs';
import { createRequire } from 'node:module';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { promisify } from 'node:util';
import { Worker } from 'node:worker_threads';
import Sqlite from 'better-sqlite3';

/** One thing that may take long, and cannot be cut into pieces. */
interface Slow {
  here(): unknown;
  aside(): Promise<unknown>;
}

/** A bare `yield` is a place where other work may have a turn. */
export type Steps<T = void> = Generator<Slow | undefined, T, unknown>;

const TURN_MS = 15;

export function atOnce<T>(steps: Steps<T>): T {
  let step = steps.next();
  while (!step.done) {
    let result: unknown;
    try {
      result = step.value?.here();
    } catch (error) {
      step = steps.throw(error);
      continue;
    }
    step = steps.next(result);
  }
  return step.value;
}

export async function inTurns<T>(steps: Steps<T>): Promise<T> {
  let since = performance.now();
  let step = steps.next();
  while (!step.done) {
    if (step.value)
      step = await step.value.aside().then(
        (result) => steps.next(result),
        (error) => steps.throw(error),
      );
    else if (performance.now() - since < TURN_MS) step = steps.next();
    else {
      await nextTurn();
      since = performance.now();
    }
  }
  return step.value;
}

export function* flush(file: number): Steps {
  yield { here: () => fsyncSync(file), aside: () => promisify(fsync)(file) };
}

/** As text, so that it needs no file of its own in any bundle. */
const IN_THREAD = `
const { parentPort, workerData: { library, file, sql, values } } = process.getBuiltinModule('node:worker_threads');
let db, outcome;
try {
  db = new (process.getBuiltinModule('node:module').createRequire(library)(library))(file, { fileMustExist: true, timeout: 30000 });
  const statement = db.prepare(sql);
  outcome = { value: statement.reader ? statement.pluck().get(...values) : void statement.run(...values) };
} catch ({ message, code }) {
  outcome = { error: { message, code } };
}
db?.close();
parentPort.postMessage(outcome);
`;

/** Runs one statement on a connection of its own, and gives its first value. */
export function* slowSql(file: string, sql: string, ...values: string[]): Steps<unknown> {
  return yield {
    here() {
      const db = new Sqlite(file, { fileMustExist: true, timeout: 30_000 });
      try {
        const statement = db.prepare(sql);
        return statement.reader ? statement.pluck().get(...values) : void statement.run(...values);
      } finally {
        db.close();
      }
    },
    aside: () =>
      new Promise((resolve, reject) => {
        const library = createRequire(import.meta.url).resolve('better-sqlite3');
        new Worker(IN_THREAD, { eval: true, execArgv: [], workerData: { library, file, sql, values } })
          .on('message', ({ value, error }) =>
            error ? reject(new Sqlite.SqliteError(error.message, String(error.code))) : resolve(value),
          )
          .on('error', reject);
      }),
  };
}
