// Several processes in one workspace.
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, onTestFinished, test, vi } from 'vitest';
import type { Core } from '../../src/main/api/core';
import { Database } from '../../src/main/store/database';
import { RunStore } from '../../src/main/store/runs';
import { buildVictim, live } from '../crash/kill';
import { SCENES } from '../crash/scenes';
import type { Orders } from '../crash/victim';
import { cli } from '../support/cli';
import { choiceDataset, numberOf } from '../support/datasets';
import { rowsOf } from '../support/fixtures';
import { openWorkspace } from '../support/workspace';

const LONG = { timeout: 60_000 };

function topicsHeardBy(core: Core): string[] {
  const heard: string[] = [];
  core.listen((event) => event.type === 'changed' && heard.push(...event.topics));
  return heard;
}

test('two processes that vote, edit and change the config at once lose nothing, and a third hears of it', async () => {
  const names = Array.from({ length: 40 }, (_, n) => `m${n}`);
  const { folder, workspace, core, call } = await openWorkspace(
    undefined,
    Object.fromEntries(['m', ...names].map((name) => [name, {}])),
  );
  for (const scene of [SCENES.votes, SCENES.edits]) await scene?.(folder, call);
  const heard = topicsHeardBy(core);
  const callsOf = (who: string, own: string[]) =>
    own.flatMap((name, n): Orders['calls'] => [
      ['models.remove', { name }],
      [
        'arena.vote',
        { arena: 'ring', judge: who, battle: 1 + n, ticket: crypto.randomUUID(), choice: 'left', seconds: 1 },
      ],
      [
        'curation.edit',
        {
          dataset: 'quiz',
          item: `q${n}`,
          edit: who === 'ann' ? { question: 'Reworded?' } : { options: ['up', 'down'] },
        },
      ],
    ]);
  const victim = await buildVictim('together');
  await Promise.all([
    live(victim, { workspace, calls: [...callsOf('ann', names.slice(0, 20)), ['workspace.backup', {}]] }),
    live(victim, { workspace, calls: callsOf('bo', names.slice(20)) }),
  ]);

  expect((await call('models.list', {})).models.filter(({ baseline }) => !baseline)).toMatchObject([{ name: 'm' }]);
  expect(rowsOf(workspace).votes).toHaveLength(40);
  for (let n = 0; n < 20; n++)
    expect((await call('datasets.item', { dataset: 'quiz', item: `q${n}` })).item).toMatchObject({
      question: 'Reworded?',
      options: [{ text: 'up' }, { text: 'down' }],
    });
  await expect.poll(() => heard, LONG).toEqual(expect.arrayContaining(['arena', 'curation', 'models', 'backups']));
});

test('a run that the app drives is refused to the command line, as is a restore, and nothing is asked twice', async () => {
  const gate = Promise.withResolvers<string>();
  const { folder, workspace, server, call, bring, run } = await openWorkspace(() => gate.promise);
  const dataset = await bring(choiceDataset(folder, 3));
  const { path } = await call('workspace.backup', {});
  const going = run({ dataset });
  await expect.poll(() => server.seen.length, LONG).toBe(3);
  const others = await Promise.all(
    [
      ['run', dataset],
      ['restore', path],
    ].map((args) => cli([...args, '--workspace', workspace])),
  );
  expect(others).toMatchObject([
    { status: 2, stderr: expect.stringContaining('is already going') },
    { status: 2, stderr: expect.stringContaining('A run is going') },
  ]);
  gate.resolve('A');
  expect([(await going).status, server.seen.length]).toEqual(['done', 3]);
  expect((await call('runs.get', { run: 'm' })).name).toBe('quiz-m');
  await run({ dataset, frames: 1 });
  await expect(call('runs.get', { run: 'm' })).rejects.toThrow('"m" has 2 runs: quiz-m-1-frame, quiz-m.');
});

test('while a long import holds the write lock, reading goes on, and edits and a run wait without holding the core', async () => {
  const { folder, workspace, server, call, bring, run } = await openWorkspace((seen) => {
    if (numberOf(seen) === 1) importer.exec('BEGIN IMMEDIATE');
    return 'A';
  });
  const dataset = await bring(choiceDataset(folder, 3));
  // It is on this thread, so a write that blocked would never see the lock go, and would fail.
  const importer = new Sqlite(join(workspace, 'framejudge.db'));
  const [writes, waits] = [vi.spyOn(Database.prototype, 'write'), vi.spyOn(Database.prototype, 'writable')];
  onTestFinished(() => {
    vi.restoreAllMocks();
    importer.close();
  });
  const going = run({ dataset, concurrency: 1 });
  await expect.poll(() => importer.inTransaction && waits.mock.settledResults.at(-1)?.type, LONG).toBe('incomplete');
  const decide = (decision: string) => call('curation.decide', { dataset, items: ['q0'], decision });
  const tooLate = decide('accept');
  const clock = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 60_000);
  await expect(tooLate).rejects.toMatchObject({
    kind: 'busy',
    message: expect.stringMatching(/framejudge\.db is busy: another .* Try again/),
  });
  clock.mockRestore();

  writes.mockClear();
  const edits = Promise.all([decide('accept'), decide('reject'), call('runs.restore', { id: 1 })]);
  expect(await call('runs.list', {})).toMatchObject([{ status: 'running', done: 1 }]);
  await call('runs.export', { run: 1, out: join(folder, 'out') });
  expect(writes).not.toHaveBeenCalled();
  importer.exec('COMMIT');
  await edits;
  expect(await call('curation.datasets', {})).toMatchObject([{ states: { accepted: 0, rejected: 1 } }]);
  expect([(await going).status, server.seen.length]).toEqual(['done', 3]);
});

test('a database that fails under a timer stops the run, and does not end the process', async () => {
  const gate = Promise.withResolvers<string>();
  const { folder, server, bring, run } = await openWorkspace(() => gate.promise);
  const going = run({ dataset: await bring(choiceDataset(folder, 3)), concurrency: 1 });
  await expect.poll(() => server.seen.length, LONG).toBe(1);
  const spies = (['control', 'running'] as const).map((method) =>
    vi.spyOn(RunStore.prototype, method).mockImplementation(() => {
      throw new Error('The disk went away.');
    }),
  );
  onTestFinished(() => void vi.restoreAllMocks());
  await expect.poll(() => spies.every((spy) => spy.mock.calls.length > 0), LONG).toBe(true);
  gate.resolve('A');
  expect(await going).toMatchObject({ status: 'stopped', error: 'The disk went away.', done: 1 });
});
