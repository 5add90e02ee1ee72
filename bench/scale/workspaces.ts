// The workspaces of the scale benchmark. Making them takes minutes, so they are kept in .tools/.
import { cpSync, existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { inputHashOf } from '../../src/main/datasets/replies';
import { bundledPath } from '../../src/main/formats/bundled';
import { realPath } from '../../src/main/formats/outputs';
import { ffmpegPath } from '../../src/main/media/ffmpeg';
import { databasePath } from '../../src/main/store/location';
import type { Item } from '../../src/shared/items';
import { run } from '../speed/measure';
import { BenchWorkspace, questionFile } from '../speed/workspace';
import type { Build } from './build';

export const DATASET = 'many';
export const CLIPS = 400;
// The workspaces hold their clips' paths, which must not lead through a link that may go.
const KEPT = realPath(bundledPath('.tools/bench-scale'));

/** Makes a folder once. One that an interrupted run left half made is made again. */
async function kept(name: string, make: (folder: string) => Promise<unknown>): Promise<string> {
  const [folder, done] = [join(KEPT, name), join(KEPT, name, 'done')];
  if (existsSync(done)) return folder;
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  await make(folder);
  mkdirSync(done);
  return folder;
}

async function clips(): Promise<string[]> {
  const folder = await kept('clips', (folder) =>
    run(ffmpegPath(), [
      ...['-v', 'error', '-f', 'lavfi', '-i', `testsrc2=size=640x360:rate=2:duration=${4 * CLIPS}`, '-g', '8'],
      ...['-preset', 'ultrafast', '-f', 'segment', '-segment_time', '4', '-reset_timestamps', '1'],
      join(folder, '%03d.mp4'),
    ]),
  );
  return readdirSync(folder).flatMap((name) => (name.endsWith('.mp4') ? join(folder, name) : []));
}

/** A quarter each: a letter, a sentence, an option in full, and some reasoning first. */
function reply({ id, options }: Item, position: number, run: number): string {
  const { label, text } = options[(position + (position % (run + 3) ? 0 : run + 1)) % 4] as Item['options'][number];
  return [
    label,
    `The answer is ${label}.`,
    `${label}. ${text}`,
    `In ${id} the bird comes up to the camera and stops. Its head then moves once.\n\nAnswer: ${label}`,
  ][(position >> 2) % 4] as string;
}

/** Copies the one real run, which asked about each clip once, until there are `runs` that each answer every item. */
function multiply(folder: string, runs: number): void {
  const db = new Sqlite(databasePath(folder));
  const rows = (sql: string) => db.prepare<[], Record<string, unknown>>(sql).all();
  const inserter = (table: string, columns: string[]) =>
    db.prepare(`INSERT INTO ${table} (${columns}) VALUES (${columns.map((name) => `@${name}`)})`);
  const items = rows('SELECT data FROM item_revisions ORDER BY rowid').map(({ data }): Item => JSON.parse(`${data}`));
  const [[real = {}], calls] = [rows('SELECT * FROM runs'), rows('SELECT * FROM calls')];
  const byJob = new Map(calls.map((call) => [call.job, call]));
  const ofClip = new Map(items.slice(0, CLIPS).map(({ id, media }) => [media.name, byJob.get(id)]));
  const [addRun, addCall] = [inserter('runs', Object.keys(real)), inserter('calls', Object.keys(calls[0] ?? {}))];
  const addItem = inserter('run_items', ['run_id', 'item_id']);
  db.transaction(() => {
    db.exec('DELETE FROM calls; DELETE FROM run_items; DELETE FROM runs');
    for (let id = 1; id <= runs; id++) {
      addRun.run({ ...real, id, name: `run-${id}`, identity: `run-${id}`, model: `model-${id}` });
      for (const [position, item] of items.entries()) {
        const call = ofClip.get(item.media.name);
        addItem.run({ run_id: id, item_id: item.id });
        addCall.run({
          ...{ ...call, id: null, run_id: id, job: item.id, request_key: inputHashOf(item) + id },
          // The column's name before format 7, and since.
          ...{ basis: inputHashOf(item), input_hash: inputHashOf(item) },
          reply: JSON.stringify({ ...JSON.parse(`${call?.reply}`), text: reply(item, position, id) }),
        });
      }
    }
  })();
  db.close();
}

/** A workspace with `runs` runs on `items` questions, in the format of `build`, and with every frame in its cache. */
export async function workspaceOf(build: Build, items: number, runs: number): Promise<string> {
  const folder = await kept(`${runs}-runs-of-${items}`, async (folder) => {
    const made = await BenchWorkspace.open();
    await build.command(made.folder, ['import', questionFile(await clips(), items), '--name', DATASET]);
    await build.command(made.folder, ['run', DATASET, '--model', 'first', '--limit', String(CLIPS)]);
    multiply(made.folder, runs);
    cpSync(made.folder, join(folder, 'workspace'), { recursive: true });
  });
  return join(folder, 'workspace');
}

/** Takes what has been worked out from the replies out of the cache, as an update that changes a scorer does. */
export function forgetScores(folder: string): void {
  // Before format 7 the cache had no folder of its own.
  for (const cache of ['.', ...readdirSync(join(folder, 'cache')).filter((name) => name.startsWith('framejudge'))])
    rmSync(join(folder, 'cache', cache, 'derived'), { recursive: true, force: true });
}
