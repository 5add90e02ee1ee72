// Real processes are killed at seeded random moments. FRAMEJUDGE_KILLS is the number of kills for each kind of work.
import { cpSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { Core } from '../../src/main/api/core';
import { hashOf } from '../../src/main/formats/hash';
import { filesUnder } from '../../src/main/store/files';
import { readArchive } from '../../src/main/workspace/backup/archive';
import { seededRandom } from '../../src/shared/stats/random';
import { buildVictim, type Life, live } from '../crash/kill';
import { CRITICAL, questions, SCENES, type Scene } from '../crash/scenes';
import type { Orders } from '../crash/victim';
import { numberOf } from '../support/datasets';
import { scratch, write } from '../support/files';
import { rowsOf, withDatabase } from '../support/fixtures';
import { ModelServer } from '../support/model-server';

const KILLS = Number(process.env.FRAMEJUDGE_KILLS ?? 2);
const SEED = Number(process.env.FRAMEJUDGE_SEED ?? 1);
/** At most: the first fault that is noticed ends it. */
const SABOTAGE_KILLS = 40;
const timeout = 60_000 * (2 + KILLS);

/** What the kills met, by kind of work. */
const met: Record<string, Record<string, number>> = {};
function note(kind: string, facts: Record<string, boolean | number>): void {
  met[kind] ??= {};
  for (const [fact, value] of Object.entries(facts)) met[kind][fact] = (met[kind][fact] ?? 0) + Number(value);
}

const victim = await buildVictim('crash');
afterAll(() => process.env.FRAMEJUDGE_KILLS && void process.stdout.write(`\n${JSON.stringify(met, null, 1)}\n`));

async function withCore<T>(workspace: string, work: (core: Core) => Promise<T>): Promise<T> {
  const core = new Core({ workspace });
  try {
    return await work(core);
  } finally {
    await core.close();
  }
}

/** Lays the scene out once. `reset` puts it back, on the same path. */
async function stage(scene: Scene) {
  const [folder, pristine] = [scratch(), scratch()];
  const workspace = join(folder, 'workspace');
  const calls = await withCore(workspace, ({ call }) => scene(folder, call));
  cpSync(folder, pristine, { recursive: true });
  const reset = () => {
    rmSync(folder, { recursive: true });
    cpSync(pristine, folder, { recursive: true });
  };
  return { folder, workspace, calls, reset };
}

/**
 * Kills are spread over the time that the work takes, or with `critical` three in four over the time from that sign on.
 * One that falls outside a call is checked too, but not counted.
 */
async function killOften(
  kind: string,
  orders: Orders,
  reset: () => void,
  check: (life: Life) => Promise<void>,
  critical?: () => boolean,
) {
  const random = seededRandom(SEED + Number.parseInt(hashOf(kind).slice(0, 6), 16));
  const spans = new Map<typeof critical, number>();
  for (let kills = 0; kills < (orders.sabotage ? SABOTAGE_KILLS : KILLS); ) {
    const from = kills % 4 === 3 ? undefined : critical;
    const span = spans.get(from);
    reset();
    const life = await live(victim, orders, { from, killAt: span === undefined ? undefined : span * random() });
    if (life.acknowledged === orders.calls.length) spans.set(from, life.ms);
    if (span === undefined) continue;
    kills += Number(life.midCall);
    note(kind, { 'kills within a call': life.midCall });
    await check(life);
  }
}

const wholeFiles = (folder: string): string[] => filesUnder(folder).filter((name) => !name.includes('.partial'));
const backupsOf = (workspace: string): string[] => wholeFiles(join(workspace, 'backups'));

async function checkSound(workspace: string): Promise<void> {
  const verdicts = withDatabase(workspace, (db) => [db.pragma('integrity_check'), db.pragma('foreign_key_check')]);
  expect(verdicts).toEqual([[{ integrity_check: 'ok' }], []]);
  for (const name of backupsOf(workspace)) await readArchive(join(workspace, 'backups', name));
}

/** A digest of each table and of the files, without the times at which they were written. */
function stateOf(folder: string): Record<string, unknown> {
  const workspace = join(folder, 'workspace');
  const timeless = (rows: unknown[]) =>
    hashOf(JSON.stringify(rows, (key, value) => (/_at$|^time$/.test(key) ? 0 : value)));
  const own = [
    'models.yaml',
    ...['prompts', 'made'].flatMap((top) => wholeFiles(join(workspace, top)).map((name) => join(top, name))),
  ];
  return {
    ...Object.fromEntries(Object.entries(rowsOf(workspace)).map(([table, rows]) => [table, timeless(rows)])),
    files: hashOf(
      own.map((name) => [
        name.replace(/-\d{4}-[\d_-]+/, '-TIME'),
        existsSync(join(workspace, name)) && readFileSync(join(workspace, name), 'hex'),
      ]),
    ),
    backups: backupsOf(workspace).filter((name) => name.startsWith('backup-')).length,
    exports: wholeFiles(join(folder, 'exports')),
  };
}

const leftovers = (folder: string): string[] =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter(
    (name) => /\.partial$|restoring$/.test(name) && !name.includes('cache'),
  );

/**
 * Work that is never killed gives the state after each call. A kill must leave the state after the last acknowledged call,
 * or after the next, and going on from there must end in the same state.
 */
async function survives(kind: string, sabotage = false): Promise<void> {
  const { folder, workspace, calls, reset } = await stage(SCENES[kind] as Scene);
  const states = [stateOf(folder)];
  await withCore(workspace, async (core) => {
    for (const [method, input] of calls) {
      await core.handle(method, input);
      states.push(stateOf(folder));
    }
  });
  expect(new Set(states.map(hashOf)).size).toBe(states.length);
  const critical = CRITICAL[kind];
  const label = sabotage ? 'sabotaged' : kind;
  const check = async ({ acknowledged, midCall }: Life) => {
    const halfDone = leftovers(folder).length > 0;
    await checkSound(workspace);
    // Opening completes a restore that was committed, and would also hide a migration that was left half done.
    if (kind === 'restores') await withCore(workspace, ({ call }) => call('workspace.info', {}));
    const found = stateOf(folder);
    expect(states.slice(acknowledged, acknowledged + 2), 'neither before nor after the call').toContainEqual(found);
    const done = hashOf(found) === hashOf(states[acknowledged]) ? acknowledged : acknowledged + 1;
    if (done > 0 && ['migrations', 'restores'].includes(kind)) expect(backupsOf(workspace)).toHaveLength(1);
    note(label, {
      'call had committed': midCall && done > acknowledged,
      'files half written': halfDone,
      'acknowledged calls': acknowledged,
    });

    await withCore(workspace, async (core) => {
      for (const [method, input] of calls.slice(done)) await core.handle(method, input);
    });
    expect(stateOf(folder)).toEqual(states.at(-1));
    // Leftovers go when their folder is next written to, which for single files is looked at only now and then.
    if (done < calls.length && kind !== 'edits') expect(leftovers(folder)).toEqual([]);
  };
  await killOften(label, { workspace, calls, sabotage }, reset, check, critical && (() => critical(workspace)));
}

test.for(Object.keys(SCENES))(
  'a kill during %s loses nothing acknowledged, and leaves nothing half written',
  { timeout },
  (kind) => survives(kind),
);

test('the checks notice a product that has no transactions', { timeout }, async () => {
  await expect(survives('edits', true)).rejects.toThrow(/neither before nor after the call/);
});

test('a kill during a run loses only the calls under way, and no saved reply is bought again', {
  timeout,
}, async () => {
  const [items, concurrency] = [120, 3];
  const server = await new ModelServer((seen) => 'AB'[numberOf(seen) % 2] as string).start();
  onTestFinished(() => server.stop());
  const request = { dataset: 'quiz', model: 'm', concurrency };
  const { workspace, calls, reset } = await stage(async (folder, call) => {
    write(join(folder, 'workspace/models.yaml'), server.config({ m: {} }));
    await call('datasets.import', { path: questions(folder, 'quiz', items) });
    return [
      ['runs.start', request],
      ['runs.wait', { run: 1 }],
    ];
  });
  const afresh = () => {
    reset();
    server.seen.length = 0;
  };
  const check = async () => {
    await checkSound(workspace);
    const saved = withDatabase(workspace, (db) => db.prepare<[], string>('SELECT job FROM calls').pluck().all());
    const run = await withCore(workspace, async ({ call }) =>
      call('runs.wait', { run: (await call('runs.start', request)).id }),
    );
    expect(run).toMatchObject({ id: 1, status: 'done', overall: { correct: items }, spent: { calls: items } });
    const asked = Map.groupBy(server.seen, (seen) => `q${numberOf(seen)}`);
    expect(saved.filter((job) => asked.get(job)?.length !== 1)).toEqual([]);
    // A worker asks again only once its last reply is saved, so no more than this can have been lost.
    expect(server.seen.length - items).toBeLessThanOrEqual(concurrency);
    note('runs', {
      'some replies saved': saved.length > 0 && saved.length < items,
      'saved replies': saved.length,
      'calls under way': server.seen.length - items,
    });
  };
  await killOften('runs', { workspace, calls }, afresh, check, () => server.seen.length > 0);
});
