import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import Sqlite from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { Core } from '../../src/main/api/core';
import { FORMAT } from '../../src/main/store/migrations/index';
import { writeArchive } from '../../src/main/workspace/backup/archive';
import { listBackups } from '../../src/main/workspace/backup/make';
import { upgradeWorkspace } from '../../src/main/workspace/open';
import { cliJson } from '../support/cli';
import { choiceDataset, numberOf } from '../support/datasets';
import { ROOT, scratch, write } from '../support/files';
import { releasedWorkspace, rowsOf, withDatabase } from '../support/fixtures';
import { NEVER } from '../support/model-server';
import { coreOn, openWorkspace } from '../support/workspace';

const fixture = () => releasedWorkspace('format-6', scratch());
const outdated = () => releasedWorkspace('format-6', scratch(), false);
const text = (...path: string[]) => readFileSync(join(...path), 'utf8');

test('a restore brings back rows, config, prompts and files, and restoring what it saved undoes it', async () => {
  const workspace = fixture();
  const { call } = coreOn(workspace);
  const made = join(workspace, 'made', `é${'long'.repeat(40)}`);
  await call('datasets.import', { path: choiceDataset(made, 1) });
  const clip = readFileSync(join(made, 'clip.mp4'));
  const own = ['models.yaml', 'prompts/custom-open.txt'];
  const edit = (names: string[], n: number) => {
    for (const name of names) write(join(workspace, name), `defaults:\n  active_model: m${n}\nmodels: {}\n`);
  };
  const versions = (names: string[]) => names.map((name) => /m\d/.exec(text(workspace, name))?.[0]);
  edit(own, 1);
  const before = rowsOf(workspace);
  const backup = await call('workspace.backup', {});
  expect(backup).toMatchObject({ reason: 'manual', format: FORMAT, warnings: [] });

  await call('datasets.remove', { dataset: 'fx' });
  rmSync(made, { recursive: true });
  const more = [...own, 'prompts/text-only.txt'];
  edit(more, 2);
  const later = rowsOf(workspace);
  const { restored, saved } = await call('workspace.restore', { path: backup.path });
  expect([rowsOf(workspace), restored]).toEqual([before, backup]);
  expect([versions(own), readFileSync(join(made, 'clip.mp4'))]).toEqual([['m1', 'm1'], clip]);
  expect(readdirSync(join(workspace, 'prompts'))).not.toContain('text-only.txt');
  expect(await call('workspace.backups', {})).toEqual([saved, backup]);

  await call('workspace.restore', { path: saved?.path ?? '' });
  expect([rowsOf(workspace), versions(more)]).toEqual([later, ['m2', 'm2', 'm2']]);

  const unpacked = scratch();
  execFileSync('tar', ['-xf', backup.path, '-C', unpacked]);
  expect(rowsOf(unpacked)).toEqual(before);
  if (process.platform === 'linux') execFileSync('sha256sum', ['--check', '--strict', 'SHA256SUMS'], { cwd: unpacked });
});

test('a backup made during a run restores on another path, where its own media play and the run resumes', async () => {
  const { workspace, server, call, bring } = await openWorkspace((seen) => (numberOf(seen) < 3 ? 'A' : NEVER));
  const request = { dataset: await bring(choiceDataset(join(workspace, 'made', 'quiz'), 5)), concurrency: 1 };
  const { id: run } = await call('runs.start', request);
  await expect.poll(() => server.seen.length, { timeout: 60_000 }).toBe(4);
  const { path } = await call('workspace.backup', { out: scratch() });
  await expect(call('workspace.restore', { path })).rejects.toThrow(/A run is going .* Pause it/);
  await call('runs.cancel', { run });
  await call('runs.wait', { run });
  rmSync(join(workspace, 'made'), { recursive: true });

  const elsewhere = join(scratch(), 'new place');
  const other = coreOn(elsewhere);
  expect((await other.call('workspace.restore', { path })).saved).toBeNull();
  expect(JSON.stringify(rowsOf(elsewhere))).not.toContain(JSON.stringify(workspace).slice(1, -1));
  expect(await other.media('/media/video/1')).toHaveProperty('path');
  expect(await other.call('runs.get', { run })).toMatchObject({ status: 'interrupted', done: 3 });
  server.answer = () => 'A';
  await other.call('runs.resume', { run });
  expect(await other.call('runs.wait', { run })).toMatchObject({ status: 'done', overall: { correct: 5 } });
  expect(server.seen.map(numberOf)).toEqual([0, 1, 2, 3, 3, 4]);
});

test('after a restore, an id that is used again shows its new content, in every core that is open', async () => {
  const { folder, workspace, server, call, bring, run } = await openWorkspace();
  const other = coreOn(workspace);
  const heard: string[] = [];
  other.listen((event) => event.type === 'changed' && heard.push(...event.topics));
  await call('datasets.list', {});
  const empty = await call('workspace.backup', {});
  const seenBy = async (ask: Core['call']) => [
    (await ask('datasets.list', {})).map(({ items }) => items),
    (await ask('datasets.items', { dataset: 'quiz', offset: 0, limit: 9 })).total,
    (await ask('runs.list', {})).map(({ id, overall }) => [id, overall.correct]),
  ];
  await run({ dataset: await bring(choiceDataset(folder, 2)) });
  for (const ask of [call, other.call]) expect(await seenBy(ask)).toEqual([[2], 2, [[1, 2]]]);

  await call('workspace.restore', { path: empty.path });
  server.answer = () => 'B';
  await run({ dataset: await bring(choiceDataset(folder, 3)), limit: 2 });
  for (const ask of [call, other.call]) expect(await seenBy(ask)).toEqual([[3], 3, [[1, 0]]]);
  expect(heard).toContain('workspace');
});

test('a write that lands after the present state was saved stops the restore, and stands', async () => {
  const workspace = fixture();
  const { call } = coreOn(workspace);
  const { path } = await call('workspace.backup', {});
  await call('datasets.list', {});
  const writer = new Sqlite(join(workspace, 'framejudge.db'));
  onTestFinished(() => void writer.close());
  writer.exec("BEGIN IMMEDIATE; UPDATE datasets SET name = 'late' WHERE name = 'fx'");
  const refused = expect(call('workspace.restore', { path })).rejects.toThrow(/nothing was replaced. Restore again/);
  const isReady = () =>
    readdirSync(join(workspace, '.framejudge/restoring')).some((name) => name.startsWith('generation'));
  await expect.poll(isReady, { timeout: 60_000 }).toBe(true);
  writer.exec('COMMIT');
  await refused;
  expect((await call('datasets.list', {})).map(({ name }) => name)).toContain('late');
});

test('a backup that version 0.1.0 made restores, says what to fill in, and its run resumes with no new call', async () => {
  const path = write(
    join(scratch(), 'old.tar'),
    gunzipSync(readFileSync(join(ROOT, 'tests/fixtures/backup-layout-1.tar.gz'))),
  );
  const workspace = scratch();
  const { call } = coreOn(workspace);
  const { warnings } = await call('workspace.restore', { path });
  expect(warnings).toEqual([
    expect.stringContaining('models.m.api_key (or set FRAMEJUDGE_KEY_M), models.m.extra_body.headers.Authorization.'),
  ]);
  expect(text(workspace, 'prompts/custom-open.txt')).toBe('In a word: {question}\n');
  expect(await call('media.picture', { id: 1 })).toHaveProperty('width');
  await expect(call('runs.resume', { run: 1 })).rejects.toThrow(/came from a backup.*Fill in/);

  const config = join(workspace, 'models.yaml');
  const filled = text(config)
    .replace(/api_key: .*/, 'api_key: k')
    .replace(/"?\$\{\w+\}"?/, 'Bearer abcd1234efgh');
  write(config, filled);
  await call('runs.resume', { run: 1 });
  expect(await call('runs.wait', { run: 1 })).toMatchObject({
    status: 'done',
    overall: { correct: 3 },
    spent: { calls: 3 },
  });

  // That version recorded this value as it was.
  expect(readFileSync(path).includes('correct horse')).toBe(true);
  const again = await call('workspace.backup', {});
  expect(readFileSync(again.path).includes('correct horse')).toBe(false);
  await call('workspace.restore', { path: again.path });
  await call('runs.resume', { run: 1 });
  expect([(await call('runs.wait', { run: 1 })).spent.calls, text(config)]).toEqual([3, filled]);
});

test('a restore that version 0.1.0 had committed when it was killed is completed', async () => {
  const workspace = fixture();
  withDatabase(workspace, (db) => db.pragma('application_id = 77'));
  for (const name of ['generation-77', 'prompts/custom-open.txt', 'made/a.mp4'])
    write(join(workspace, '.restoring', name), 'kept');
  await coreOn(workspace).call('workspace.info', {});
  expect([text(workspace, 'prompts/custom-open.txt'), text(workspace, 'made/a.mp4')]).toEqual(['kept', 'kept']);
  expect(readdirSync(workspace)).not.toContain('.restoring');
});

test('a damaged, foreign or newer backup is refused, and nothing changes', async () => {
  const workspace = fixture();
  const { call } = coreOn(workspace);
  const good = readFileSync((await call('workspace.backup', { out: join(scratch(), 'my.tar') })).path);
  const flipped = Buffer.from(good);
  flipped.write('B', good.indexOf('What moves?'));
  const forged = async (name: string, bytes: Buffer, layout = 1, format = 6) => {
    const path = join(scratch(), 'forged.tar');
    await writeArchive(path, { layout, at: 0, format, reason: 'manual', warnings: [], folders: [] }, [{ name, bytes }]);
    return readFileSync(path);
  };
  const newer = withDatabase(scratch(), (db) => db.exec('PRAGMA user_version = 999').serialize());
  const before = rowsOf(workspace);
  for (const [bytes, message] of [
    [flipped, /framejudge.db does not match its checksum/],
    [good.subarray(0, good.length / 2), /is cut short/],
    [Buffer.from('my thesis'.repeat(99)), /is not a FrameJudge backup/],
    [good.subarray(0, 600), /is cut short/],
    [Buffer.from(good).fill('x', 1024, 1536), /index is damaged/],
    [await forged('framejudge.db', Buffer.alloc(0), 1, 0), /made from a damaged database/],
    [Buffer.alloc(0), /is not a FrameJudge backup/],
    [await forged('framejudge.db', newer), /newer FrameJudge/],
    [await forged('framejudge.db', newer, 2), /newer FrameJudge/],
    [await forged('framejudge.db', flipped), /fails the integrity check/],
    [await forged('made/../../outside', newer), /has no place in a workspace/],
  ] as const)
    await expect(call('workspace.restore', { path: write(join(scratch(), 'b.tar'), bytes) })).rejects.toThrow(message);
  expect([rowsOf(workspace), readdirSync(join(workspace, '.framejudge'))]).toEqual([before, []]);
  await expect(call('workspace.backup', { out: join(workspace, 'framejudge.db') })).rejects.toThrow(/already exists/);
});

test.each([
  ['its header', 0],
  ['its pages', 8192],
])('a database damaged in %s says so, is never passed off as a backup, and is restored', async (_, from) => {
  const workspace = fixture();
  const { call } = coreOn(workspace);
  const before = rowsOf(workspace);
  const { path } = await call('workspace.backup', {});
  const file = join(workspace, 'framejudge.db');
  const damaged = readFileSync(file).fill(7, from, from + 40_000);
  write(file, damaged);
  for (const method of ['runs.list', 'workspace.backup'] as const)
    await expect(call(method, {})).rejects.toThrow(/framejudge\.db .*is damaged\. Restore a backup/);
  expect(await call('workspace.backups', {})).toHaveLength(1);

  const { saved } = await call('workspace.restore', { path });
  expect([saved?.reason, rowsOf(workspace)]).toEqual(['damaged', before]);
  expect(readFileSync(saved?.path ?? '').includes(damaged.subarray(100))).toBe(true);
  expect(await call('runs.list', {})).toHaveLength(2);
});

test('an upgrade is backed up once though two commands open the workspace together, and that backup restores', async () => {
  const workspace = outdated();
  const before = rowsOf(workspace);
  const run = (...args: string[]) => cliJson([...args, '--workspace', workspace]);
  expect((await Promise.all([run('datasets'), run('datasets')])).map(({ status }) => status)).toEqual([0, 0]);
  const upgraded = rowsOf(workspace);
  const { json: backups } = await run('backup', '--list');
  expect(backups).toMatchObject([{ reason: 'upgrade', format: 6 }]);
  const unpacked = scratch();
  execFileSync('tar', ['-xf', backups[0].path, '-C', unpacked]);
  expect(rowsOf(unpacked)).toEqual(before);
  expect((await run('restore', backups[0].path)).json).toMatchObject({
    restored: backups[0],
    saved: { reason: 'restore' },
  });
  expect(rowsOf(workspace)).toEqual(upgraded);
});

test('there is no upgrade without its backup', async () => {
  const workspace = outdated();
  const { call } = coreOn(workspace);
  write(join(workspace, 'backups'), 'in the way');
  await expect(call('datasets.list', {})).rejects.toThrow(/needs an upgrade.*backups.* cannot be written/);
  expect(withDatabase(workspace, (db) => db.pragma('user_version', { simple: true }))).toBe(6);
  rmSync(join(workspace, 'backups'));
  expect(await call('datasets.list', {})).not.toEqual([]);
});

test('three backups from before upgrades are kept, and all that were made on request, before a restore, or renamed', async () => {
  const workspace = outdated();
  const file = join(workspace, 'framejudge.db');
  const old = readFileSync(file);
  const made: string[] = [];
  const upgrade = async () => {
    write(file, old);
    await upgradeWorkspace(workspace);
    return (await listBackups(workspace))[0]?.path ?? '';
  };
  const renamed = join(workspace, 'backups', 'mine.tar');
  renameSync(await upgrade(), renamed);
  const core = new Core({ workspace });
  made.push(renamed, (await core.call('workspace.backup', {})).path);
  for (let round = 0; round < 4; round++)
    made.push((await core.call('workspace.restore', { path: renamed })).saved?.path ?? '');
  await core.close();
  const upgrades = [await upgrade(), await upgrade(), await upgrade(), await upgrade()];
  expect((await listBackups(workspace)).map(({ path }) => path).reverse()).toEqual([...made, ...upgrades.slice(1)]);
});

test('two cores of one process upgrade a workspace together, and doctor is the first to open another', async () => {
  const workspace = outdated();
  await Promise.all([coreOn(workspace), coreOn(workspace)].map(({ call }) => call('datasets.list', {})));
  expect(await listBackups(workspace)).toHaveLength(1);
  expect(await coreOn(outdated()).call('workspace.check', {})).toContainEqual(
    expect.objectContaining({ name: 'workspace', ok: true }),
  );
});
