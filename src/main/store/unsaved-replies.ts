// Paid replies that a damaged database could not keep wait in a file, and join the reply cache of the next sound one.
import { appendFileSync, existsSync, readFileSync, rmSync } from 'node:fs';
import type { NewCall } from './calls';
import { freeName } from './database';
import { statePath } from './location';
import type { Store } from './store';

const fileOf = (folder: string): string => statePath(folder, 'unsaved-replies.jsonl');

/** Makes no folder, so nothing is written in place of a drive that was unplugged. */
export function setRepliesAside(folder: string, calls: NewCall[]): void {
  appendFileSync(fileOf(folder), calls.map((call) => `\n${JSON.stringify(call)}`).join(''), { flush: true });
}

function parseLine(line: string): NewCall[] {
  try {
    return [JSON.parse(line)];
  } catch {
    // Its writer was killed, or ran out of room.
    return [];
  }
}

/** Their own runs may be gone, and the ids used again, so they go under a hidden run. It needs a run to be there already. */
export function cacheUnsavedReplies({ folder, db, calls }: Store): void {
  const file = fileOf(folder);
  if (!existsSync(file) || !db.get('SELECT 1 FROM runs')) return;
  db.assertSound({ whole: true });
  db.write(() => {
    const name = freeName('recovered-replies', (wanted) =>
      Boolean(db.get('SELECT 1 FROM runs WHERE name = ?', wanted)),
    );
    const runId = db.run(
      `INSERT INTO runs (name, identity, dataset_id, dataset_revision, model, settings, reader, fresh, imported, status, created_at, removed_at)
       SELECT @name, @name, dataset_id, dataset_revision, model, settings, reader, 0, 0, 'done', @now, @now FROM runs LIMIT 1`,
      { name, now: Date.now() },
    );
    for (const call of readFileSync(file, 'utf8').split('\n').flatMap(parseLine)) calls.save({ ...call, runId });
  });
  rmSync(file, { force: true });
}
