// Runs and arenas have a kind, and a step that format 6 stored is found again under its identity.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { hashOf } from '../../src/main/formats/hash';
import { scratch } from '../support/files';
import { releasedWorkspace, withDatabase } from '../support/fixtures';
import { numberedVideo } from '../support/videos';
import { coreOn, openWorkspace } from '../support/workspace';

test('an upgrade tells arenas from datasets, and steps from evaluations', async () => {
  const workspace = releasedWorkspace('format-6-arena', scratch());
  withDatabase(workspace, (db) =>
    db.exec(`INSERT INTO datasets VALUES (2, 'made', 'tempcompass', 'made', 0, '[]', 0, NULL);
      INSERT INTO runs SELECT 9, 'made-make', 2, 0, 'x', model, json_set(json_remove(settings, '$.arena'), '$.making', json('{"step":"records"}')),
        NULL, 'robust', NULL, 0, 0, 'paused', NULL, NULL, 0, NULL FROM runs WHERE id = 1`),
  );
  const { call } = coreOn(workspace);
  const names = (rows: { name: string }[]) => rows.map(({ name }) => name);
  expect([names(await call('arena.list', {})), names(await call('datasets.list', {}))]).toEqual([['yard'], ['made']]);
  expect(await call('runs.list', {})).toEqual([]);
  expect((await call('work.list', { kind: 'arena', name: 'yard' })).map(({ id }) => id)).toEqual([3, 2, 1]);
  expect(await call('work.list', { kind: 'making', name: 'made' })).toMatchObject([{ id: 9, step: 'records' }]);

  await expect(call('runs.get', { run: 1 })).rejects.toThrow('is a step of an arena');
  await expect(call('runs.resume', { run: 9 })).rejects.toThrow('makes questions');
  await expect(call('curation.validate', { dataset: 'yard' })).rejects.toThrow('"yard" is an arena');
  await expect(call('make.create', { name: 'yard', benchmark: 'custom' })).rejects.toThrow('is taken');
  await call('datasets.remove', { dataset: 'yard' });
  expect(await call('removed.list', {})).toMatchObject([{ kind: 'arena', name: 'yard' }]);
});

test('steps have the identities of format 6, so the same request continues their runs', async () => {
  const { call, folder, workspace } = await openWorkspace(() => 'nothing usable');
  const video = numberedVideo(join(folder, 'clips/a.mp4'), { frames: 10 });
  await call('make.create', { name: 'made', benchmark: 'tempcompass' });
  await call('make.add', { dataset: 'made', paths: [video] });
  await call('arena.import', { path: join(folder, 'clips') });
  for (let round = 0; round < 2; round++) {
    const { run } = await call('make.start', { dataset: 'made', step: 'records', model: 'm', seed: 3 });
    const { runs } = await call('arena.start', { arena: 'clips', step: 'simulate', models: ['m'], frames: 2 });
    for (const id of [run as number, ...runs]) await call('work.wait', { run: id });
  }
  const rows = withDatabase(workspace, (db) =>
    db.prepare<[], { identity: string; settings: string }>('SELECT identity, settings FROM runs ORDER BY id').all(),
  );
  const [making, arena] = rows.map(({ settings }) => JSON.parse(settings));
  expect(rows.map(({ identity }) => identity)).toEqual([
    hashOf(['making', 1, 'm', making.model, making.prompts, 'records', undefined, undefined, false, 3]),
    hashOf([2, 'm', arena.model, arena.prompts, 'simulate', 2, false, undefined]),
  ]);
});
