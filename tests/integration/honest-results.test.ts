// No result is shown as a result, and each figure says which settings it stands for.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cli } from '../support/cli';
import { choiceDataset, numberOf } from '../support/datasets';
import { jsonLines, scratch, write } from '../support/files';
import { releasedWorkspace, withDatabase } from '../support/fixtures';
import { streamGazeFolder } from '../support/gaze';
import type { ModelServer } from '../support/model-server';
import { canvas } from '../support/pictures';
import { coreOn, openWorkspace } from '../support/workspace';

async function quiz(items: number, answer?: ModelServer['answer']) {
  const space = await openWorkspace(answer, { m: { max_retries: 0, concurrency: 1 }, judge: {} });
  return { ...space, dataset: await space.bring(choiceDataset(space.folder, items)) };
}

test.each([400, 500])(
  'a server that answers %i to everything stops the run, and a resume asks again',
  async (status) => {
    const { run, call, server, dataset } = await quiz(30, () => ({ status }));
    const { id, ...stopped } = await run({ dataset });
    expect(stopped).toMatchObject({
      status: 'stopped',
      errorCode: 'calls-failing',
      error: expect.stringMatching(/The server is unwell/),
    });
    expect(server.seen).toHaveLength(5);
    expect((await call('compare.overview', {})).rows).toEqual([]);

    server.answer = () => 'A';
    await call('runs.resume', { run: id });
    expect(await call('runs.wait', { run: id })).toMatchObject({
      status: 'done',
      errorCode: null,
      overall: { correct: 30 },
    });
  },
);

test('a server that breaks in the middle stops it too, and scattered failures do not', async () => {
  const { run, server, dataset } = await quiz(40, (seen) => (numberOf(seen) % 8 ? { status: 400 } : 'A'));
  expect(await run({ dataset })).toMatchObject({ status: 'done', overall: { failed: 35 } });
  server.answer = (seen) => (numberOf(seen) > 2 ? { status: 500 } : 'A');
  expect(await run({ dataset, frames: 2 })).toMatchObject({ status: 'stopped', overall: { failed: 20 } });
});

test('a short run in which every call failed prints no percentage', async () => {
  const { workspace, dataset } = await quiz(2, () => ({ status: 400 }));
  const { stdout, status } = await cli(['run', dataset, '--workspace', workspace]);
  expect([status, stdout]).toEqual([1, expect.stringMatching(/custom +no score +0\/2/)]);
});

test('other settings, or another model id, get a labelled row of their own', async () => {
  const { run, call, server, config, dataset } = await quiz(3, ({ pictures }) => (pictures.length > 2 ? 'A' : 'B'));
  await run({ dataset });
  await run({ dataset, frames: 2, maxSide: 32 });
  const rows = async () =>
    (await call('compare.overview', {})).rows.map(({ model, cells }) => [model, cells[0]?.value]);
  expect(await rows()).toEqual([
    ['m', 100],
    ['m (2 frames, 32 px)', 0],
  ]);
  expect((await call('runs.list', {})).map(({ variant }) => variant)).toEqual(['2 frames, 32 px', '']);

  write(config, server.config({ m: { model: 'larger' } }));
  await run({ dataset, model: 'm' });
  expect((await rows()).map(([name]) => name)).toEqual(['m (larger)', 'm (m, 2 frames, 32 px)', 'm (m)']);
});

test('a run with gaze is paired with the one whose settings match, and notices another gaze offset', async () => {
  const { folder, bring, run, call } = await openWorkspace();
  const dataset = await bring(streamGazeFolder(join(folder, 'walks')));
  const request = { dataset, limit: 1, available: true, frames: 2 };
  const plain = await run(request);
  const gaze = await run({ ...request, gaze: true });
  const later = await run({ ...request, frames: 3 });
  expect((await call('runs.get', { run: gaze.id })).twins).toEqual([
    { id: plain.id, label: `Run ${plain.id}: 2 frames` },
    { id: later.id, label: `Run ${later.id}: 3 frames` },
  ]);

  const [row] = (await call('runs.results', { run: gaze.id, offset: 0, limit: 1 })).rows;
  const result = (id: number) => call('runs.result', { run: id, item: row?.id ?? '' });
  const { mediaId, mediaChanged } = await result(gaze.id);
  const source = { path: join(folder, 'walks/dataset/gaze/walk.csv'), offset: 3 };
  await call('gaze.attach', { dataset, media: mediaId, source });
  expect([mediaChanged, (await result(gaze.id)).mediaChanged, (await result(plain.id)).mediaChanged]).toEqual([
    false,
    true,
    false,
  ]);
});

test.each([{ m: { model: 'another' } }, {}])('saved replies are judged after their model became %o', async (models) => {
  const { run, call, server, config, dataset } = await quiz(2, ({ model }) => (model === 'judge' ? 'Correct' : 'Hmm'));
  const { id, settings } = await run({ dataset });
  write(config, server.config({ ...models, judge: {} }));
  await call('runs.resume', { run: id, judge: 'judge' });
  expect(await call('runs.wait', { run: id })).toMatchObject({
    overall: { correct: 2 },
    settings: { model: settings.model },
  });
  expect(server.seen.map(({ model }) => model)).toEqual(['m', 'm', 'judge', 'judge']);
});

test('flipped items name their runs, and a small run is warned of by name', async () => {
  const { folder, bring, run, call } = await openWorkspace(({ model }) => (model === 'm' ? 'yes' : 'no'), {
    m: {},
    n: {},
    small: {},
  });
  const picture = await canvas(32, 32, 'red').png().toBuffer();
  const rows = Array.from({ length: 12 }, (_, id) => {
    write(join(folder, `${id}.png`), picture);
    return { id, media: `${id}.png`, question: `Is ${id} red?`, answer: 'yes' };
  });
  const dataset = await bring(write(join(folder, 'set.jsonl'), jsonLines(rows)));
  const runs = [
    await run({ dataset }),
    await run({ dataset, model: 'n' }),
    await run({ dataset, model: 'small', limit: 2 }),
  ].map(({ id }) => id);
  expect((await call('compare.runs', { runs })).warnings[0]).toMatch(/^small shares only 2 pictures with m\. /);
  const { file } = await call('compare.export', {
    runs: runs.slice(0, 2),
    view: 'flipped',
    out: join(folder, 'flips.csv'),
  });
  expect(readFileSync(file, 'utf8')).toContain('m answered,m outcome,n answered,n outcome');
});

test.each([
  [{ maxSide: 8 }, 'The longest side must be at least 16.'],
  [{ frames: 1.5 }, 'The number of frames must be a whole number.'],
  [{ budget: 0 }, 'The budget must be more than 0.'],
  [{ reader: 'kind' as never }, 'The reader must be one of: robust, official.'],
])('%o is refused in a plain sentence', async (fault, message) => {
  const { call } = await openWorkspace();
  await expect(call('runs.plan', { dataset: 'quiz', ...fault })).rejects.toMatchObject({
    code: 'invalid-input',
    message,
  });
});

test('the sentences that format 6 stored become codes', async () => {
  const workspace = releasedWorkspace('format-6', scratch(), false);
  const missing =
    "/a.mp4 is missing. Connect its drive, relink it from the dataset's page, or import again with --videos DIR.";
  withDatabase(workspace, (db) => {
    db.exec("UPDATE runs SET status = 'stopped', error = 'It has spent $1. Raise the budget to go on.' WHERE id = 1");
    db.prepare('UPDATE calls SET reply = NULL, error = ? WHERE id = 1').run(missing);
  });
  expect((await coreOn(workspace).call('runs.get', { run: 1 })).errorCode).toBe('budget-reached');
  const codes = withDatabase(workspace, (db) =>
    db.prepare('SELECT id, error_code FROM calls WHERE error_code NOT NULL').all(),
  );
  expect(codes).toEqual([{ id: 1, error_code: 'media-missing' }]);
});
