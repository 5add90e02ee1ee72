// A database that is cut, deleted or overwritten, at rest and during a run, and backups that are interrupted.
import { existsSync, readdirSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { buildVictim, live } from '../crash/kill';
import { cli, cliJson, startCli } from '../support/cli';
import { choiceDataset, numberOf } from '../support/datasets';
import { scratch, write } from '../support/files';
import { releasedWorkspace, rowsOf } from '../support/fixtures';
import { coreOn, openWorkspace } from '../support/workspace';

const replaceWith = (sql: string) => (file: string) => {
  rmSync(file);
  new Sqlite(file).exec(sql).close();
};
const contentOf = (file: string) =>
  ['', '-wal'].map((suffix) => existsSync(file + suffix) && readFileSync(file + suffix, 'hex'));

const AT_REST: Record<string, (file: string) => void> = {
  'cut to nothing': (file) => truncateSync(file, 0),
  'cut to one byte': (file) => truncateSync(file, 1),
  'cut to its header': (file) => truncateSync(file, 100),
  'cut to one page': (file) => truncateSync(file, 4096),
  'cut to nothing beside its log': (file) => {
    truncateSync(file, 0);
    write(`${file}-wal`, 'the newest pages');
  },
  'deleted from beside its log': (file) => {
    rmSync(file);
    write(`${file}-wal`, 'the newest pages');
  },
  'replaced by an empty database': replaceWith('VACUUM'),
  "replaced by another program's": replaceWith('CREATE TABLE notes (a); PRAGMA user_version = 6'),
};

test.each(Object.keys(AT_REST))(
  'a database %s is not opened, passed by doctor, backed up or changed, and a restore mends it',
  async (kind) => {
    // As released, with no marker and nothing else in the folder.
    const workspace = releasedWorkspace('format-6', scratch());
    const file = join(workspace, 'framejudge.db');
    const { call } = coreOn(workspace);
    const { path } = await call('workspace.backup', { out: scratch() });
    AT_REST[kind]?.(file);
    const damaged = contentOf(file);
    for (const method of ['runs.list', 'workspace.backup'] as const)
      await expect(call(method, {})).rejects.toThrow(/framejudge\.db .*is (?:damaged|missing).*Restore a backup/);
    expect(await call('workspace.check', {})).toContainEqual(expect.objectContaining({ name: 'workspace', ok: false }));
    expect([await call('workspace.backups', {}), contentOf(file)]).toEqual([[], damaged]);

    const { saved } = await call('workspace.restore', { path });
    expect(saved?.reason).toBe('damaged');
    expect(readFileSync(saved?.path ?? '').includes('the newest pages')).toBe(kind.endsWith('its log'));
    expect(await call('runs.list', {})).toHaveLength(2);
  },
);

test('a deleted database is missed by the marker, or by what the released version left, and one can start empty', async () => {
  const { folder, workspace, core, bring } = await openWorkspace();
  await bring(choiceDataset(folder, 1));
  await core.close();
  const [backedUp, cached] = [releasedWorkspace('format-6', scratch()), releasedWorkspace('format-6', scratch())];
  await coreOn(backedUp).call('workspace.backup', {});
  write(join(cached, 'cache/tally'), Buffer.alloc(1));
  write(join(cached, 'cache/derived/dataset-1.json'), `{"stamp":"${'a'.repeat(32)}"}`);
  for (const own of [workspace, backedUp, cached]) {
    rmSync(join(own, 'framejudge.db'));
    await expect(coreOn(own).call('datasets.list', {})).rejects.toThrow(/framejudge\.db is missing/);
  }

  const prompt = write(join(workspace, 'prompts/custom-open.txt'), '{question}');
  const run = (...args: string[]) => cliJson([...args, '--workspace', workspace]);
  expect((await run('doctor')).status).not.toBe(0);
  expect((await run('restore')).json.error.message).toMatch(/Name the backup/);
  expect((await run('restore', '--empty')).json).toMatchObject({ saved: { reason: 'damaged' }, warnings: [] });
  expect([(await run('datasets')).json, readFileSync(prompt, 'utf8')]).toEqual([[], '{question}']);
});

test('a first start that was killed opens, whichever version it was', async () => {
  const released = scratch();
  new Sqlite(join(released, 'framejudge.db')).exec('PRAGMA journal_mode = WAL').close();
  expect(await coreOn(released).call('datasets.list', {})).toEqual([]);

  const victim = await buildVictim('first-start');
  const start = (workspace: string, killAt?: number) =>
    live(victim, { workspace, calls: [['workspace.info', {}]] }, { killAt });
  const { ms } = await start(scratch());
  for (const share of [0.1, 0.3, 0.5, 0.7, 0.9]) {
    const workspace = scratch();
    await start(workspace, ms * share);
    expect(await coreOn(workspace).call('datasets.list', {})).toEqual([]);
  }
});

const DURING_RUN: Record<string, (file: string) => void> = {
  'cut to nothing': (file) => truncateSync(file, 0),
  'cut in half': (file) => truncateSync(file, statSync(file).size / 2),
  overwritten: (file) => writeFileSync(file, Buffer.alloc(statSync(file).size, 7), { flag: 'r+' }),
  deleted: (file) => rmSync(file),
};

test.skipIf(process.platform === 'win32').each(Object.keys(DURING_RUN))(
  'a run whose database is %s stops, does not say that it is saved, and pays for nothing again after a restore',
  async (kind) => {
    const { folder, workspace, server, core, call } = await openWorkspace();
    await call('datasets.list', {});
    const { path } = await call('workspace.backup', {});
    await core.close();
    server.answer = (seen) => {
      if (numberOf(seen) === 5) DURING_RUN[kind]?.(join(workspace, 'framejudge.db'));
      return 'A';
    };
    const inWorkspace = (...args: string[]) => cli([...args, '--workspace', workspace]);
    const command = ['run', choiceDataset(folder, 20), '--frames', '1', '--concurrency', '3'];
    const { status, stdout, stderr } = await inWorkspace(...command);
    expect([status, stderr]).toEqual([
      2,
      expect.stringMatching(/is damaged\. Results since the last backup may be lost/),
    ]);
    expect(stdout + stderr).not.toMatch(/(?:are|is) saved/);
    expect(server.seen.length).toBeLessThan(10);

    // Trying again without a restore buys nothing, and loses nothing.
    const bought = server.seen.length;
    server.answer = () => 'A';
    expect([(await inWorkspace(...command)).status, server.seen.length]).toEqual([2, bought]);
    expect((await inWorkspace('restore', path)).status).toBe(0);
    expect((await inWorkspace(...command)).stdout).toContain('20/20');
    expect(server.seen).toHaveLength(20);
    expect(await coreOn(workspace).call('runs.list', {})).toHaveLength(1);
  },
);

const partialsIn = (folder: string) =>
  (existsSync(folder) ? readdirSync(folder) : []).filter((name) => name.endsWith('.partial'));

test.skipIf(process.platform === 'win32').each([
  ['SIGINT', 'backups/', 'backup'],
  ['SIGTERM', 'another folder', 'backup'],
  ['SIGINT', 'backups/', 'upgrade'],
  ['SIGKILL', 'backups/', 'backup'],
  ['SIGKILL', 'another folder', 'backup'],
] as const)('%s leaves no partial copy in %s, in a %s', async (signal, place, work) => {
  const workspace = releasedWorkspace('format-6', scratch(), work !== 'upgrade');
  // Large enough to be caught in the middle.
  truncateSync(write(join(workspace, 'prompts/custom-open.txt'), ''), 2 ** 30);
  const before = rowsOf(workspace);
  const out = place === 'backups/' ? join(workspace, 'backups') : scratch();
  const args = work === 'upgrade' ? ['datasets'] : ['backup', ...(place === 'backups/' ? [] : ['--out', out])];
  const { child, done } = startCli([...args, '--workspace', workspace]);
  await expect.poll(() => partialsIn(out), { timeout: 60_000, interval: 10 }).toHaveLength(1);
  // A start meanwhile leaves a backup that is under way alone.
  await coreOn(workspace).call('workspace.backups', {});
  expect(partialsIn(out)).toHaveLength(1);
  child.kill(signal);
  const { status, stderr } = await done;
  if (signal === 'SIGKILL') {
    expect(partialsIn(out)).toHaveLength(1);
    await coreOn(workspace).call('workspace.info', {});
  } else if (work === 'backup') expect([status, stderr]).toEqual([130, expect.stringContaining('was interrupted')]);
  expect([readdirSync(out), rowsOf(workspace).runs]).toEqual([[], before.runs]);
});
