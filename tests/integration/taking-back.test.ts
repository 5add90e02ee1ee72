// Removing, restoring and purging; previewing and undoing a relink; cancelling a long call.
import { cpSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { Core } from '../../src/main/api/core';
import { cli, cliJson } from '../support/cli';
import { choiceDataset } from '../support/datasets';
import { filesHolding, scratch, write } from '../support/files';
import { releasedWorkspace, rowsOf, withDatabase } from '../support/fixtures';
import { numberedVideo } from '../support/videos';
import { coreOn, openWorkspace } from '../support/workspace';

const PRIVATE = 'zebra-9f31';

async function quiz() {
  const space = await openWorkspace(() => `A. ${PRIVATE}`);
  return { ...space, dataset: await space.bring(choiceDataset(space.folder, 3)) };
}

test('a removed run or dataset is listed in a later start, and comes back whole', async () => {
  const { run, call, dataset, workspace } = await quiz();
  const { id, name, overall } = await run({ dataset });
  await call('runs.remove', { run: id });
  const later = coreOn(workspace);
  expect(await later.call('removed.list', {})).toMatchObject([{ kind: 'run', name, replies: 3 }]);
  await later.call('removed.restore', { kind: 'run', id });

  await cli(['remove', dataset, '--workspace', workspace]);
  expect(await call('runs.list', {})).toEqual([]);
  await cli(['removed', '--restore', dataset, '--workspace', workspace]);
  expect(await call('runs.list', {})).toMatchObject([{ id, overall }]);
  expect(await call('removed.list', {})).toEqual([]);
});

test.each(['run', 'dataset'] as const)(
  'a purged %s leaves nothing in the workspace or a later backup',
  async (kind) => {
    const { run, call, dataset, workspace } = await quiz();
    const { id } = await run({ dataset });
    await expect(call('removed.purge', { kind, id, confirmed: true })).rejects.toThrow(/no removed/);
    const removed = await (kind === 'run' ? call('runs.remove', { run: id }) : call('datasets.remove', { dataset }));
    await expect(call('removed.purge', { kind, ...removed })).rejects.toHaveProperty('confirmation');
    expect(filesHolding(workspace, PRIVATE)).not.toEqual([]);

    await call('removed.purge', { kind, ...removed, confirmed: true });
    const { path } = await call('workspace.backup', {});
    expect(filesHolding(workspace, PRIVATE)).toEqual([]);
    expect(readFileSync(path).includes('Question 1?')).toBe(kind === 'run');
  },
);

test('purging every dataset and arena of a full workspace empties its tables', async () => {
  const workspace = releasedWorkspace('format-6', scratch());
  const { call } = coreOn(workspace);
  for (const { name } of [...(await call('datasets.list', {})), ...(await call('arena.list', {}))])
    await call('datasets.remove', { dataset: name });
  for (const thing of await call('removed.list', {})) await call('removed.purge', { ...thing, confirmed: true });
  const left = Object.entries(rowsOf(workspace)).filter(([table, rows]) => rows.length && table !== 'sqlite_sequence');
  expect(left).toEqual([['format6_paths', [{ path: 'models.yaml' }, { path: 'prompts' }]]]);
  expect(withDatabase(workspace, (db) => db.pragma('foreign_key_check'))).toEqual([]);
});

test("a model's unsaved form stays out of backups", async () => {
  const { call } = await openWorkspace();
  await call('drafts.set', { person: '', key: 'draft/models/new', value: { headers: { token: PRIVATE } } });
  expect(readFileSync((await call('workspace.backup', {})).path).includes(PRIVATE)).toBe(false);
});

test('a relink is previewed, seen, changed and undone', async () => {
  const { call, folder, dataset, workspace } = await quiz();
  const linked = async () => (await call('datasets.media', { dataset, offset: 0, limit: 9 })).rows[0];
  const [old, moved] = [join(folder, 'clip.mp4'), join(scratch(), 'clip.mp4')];
  cpSync(old, moved);
  renameSync(old, join(folder, 'gone'));
  const relink = (...args: string[]) => cliJson(['relink', dataset, ...args, '--workspace', workspace]);
  expect((await relink(join(moved, '..'), '--dry-run')).json).toMatchObject({ missing: 0, links: [{ path: moved }] });
  expect(await linked()).toMatchObject({ path: old, missing: true });

  await relink(join(moved, '..'));
  const locate = (path: string) => call('datasets.relink', { dataset, media: 'clip.mp4', path, force: true });
  await expect(locate(write(join(folder, 'notes.txt'), 'notes'))).rejects.toThrow(/notes\.txt/);
  const wrong = numberedVideo(join(folder, 'wrong.mp4'), { frames: 9 });
  await locate(wrong);
  expect(await linked()).toMatchObject({ path: wrong, missing: false });
  await relink('--undo');
  expect(await linked()).toMatchObject({ path: moved });
  await relink('--undo');
  expect(await linked()).toMatchObject({ path: old });
  await expect(call('datasets.undoRelink', { dataset })).rejects.toThrow(/no relink to undo/);
});

/** Cancels the next long call as it begins, and gives the progress that was reported. */
function cancelNext(core: Core): number[] {
  const shares: number[] = [];
  core.listen((event) => {
    if (event.type === 'progress' && shares.push(event.share) === 1) void core.call('tasks.cancel', {});
  });
  return shares;
}

test('an import, a backup, a validation and a report are cancelled, and leave nothing', async () => {
  const { core, call, run, dataset } = await quiz();
  const { id } = await run({ dataset });
  const path = choiceDataset(scratch(), 2);
  for (const work of [
    () => call('import', { path }),
    () => call('workspace.backup', {}),
    () => call('curation.validate', { dataset }),
    () => call('report', { run: id, out: scratch() }),
  ]) {
    const shares = cancelNext(core);
    await expect(work()).rejects.toMatchObject({ kind: 'cancelled' });
    expect([shares[0], shares.at(-1)]).toEqual([0, -1]);
  }
  expect(await call('datasets.list', {})).toHaveLength(1);
  expect(await call('workspace.backups', {})).toEqual([]);
});
