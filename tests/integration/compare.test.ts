import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { cliJson } from '../support/cli';
import { choiceDataset, numberOf } from '../support/datasets';
import { jsonLines, write } from '../support/files';
import { openWorkspace } from '../support/workspace';

const MODELS = { cheap: { price: { input: 1, output: 0 } }, dear: { price: { input: 10, output: 0 } }, local: {} };
const RIGHT_ON: Record<string, number[]> = { cheap: [0, 1], dear: [1, 2, 3], local: [0] };

async function threeRuns() {
  const workspace = await openWorkspace(
    (seen) => (RIGHT_ON[seen.model]?.includes(numberOf(seen)) ? 'A' : '=B'),
    MODELS,
  );
  const dataset = await workspace.bring(choiceDataset(workspace.folder, 4));
  for (const model of Object.keys(MODELS)) await workspace.run({ dataset, model, frames: model === 'local' ? 4 : 2 });
  return { ...workspace, dataset, runs: Object.keys(MODELS).map((model) => `quiz-${model}`) };
}

test('runs are compared on their common items, at what their replies first cost', async () => {
  const { call, run, dataset, runs, server, config } = await threeRuns();
  const all = await call('compare.runs', { runs });
  expect(all.pairs[0]?.overall).toMatchObject({ a: 50, b: 75, gained: 2, lost: 1, verdict: 'too-few-videos' });
  expect(all.all_pairs.map(({ difference }) => difference)).toEqual([25, -25, -50]);
  expect(all.differing).toContainEqual({ setting: 'frames', values: [2, 2, 4] });
  expect(all.runs.map(({ cost }) => cost.dollars)).toEqual([1, 10, null]);
  expect(all.warnings[0]).toContain('only 1 video');
  const flips = await call('compare.flips', { a: 1, b: 2, direction: 'gained', offset: 0, limit: 9 });
  expect(flips.rows).toMatchObject([{ id: 'q2', a: { answer: 'B' }, b: { answer: 'A' } }, { id: 'q3' }]);

  const paid = server.seen.length;
  const part = await run({ dataset, model: 'dear', frames: 2, limit: 2 });
  expect(server.seen.length).toBe(paid);
  const cached = await call('compare.runs', { runs: [1, part.id] });
  expect(cached).toMatchObject({
    shared: 2,
    runs: [{ accuracy: 100 }, { accuracy: 50, cost: { dollars: 10, tokens: 1_010_000 } }],
  });
  expect(cached.warnings[1]).toContain('different items');

  write(config, server.config({ cheap: MODELS.dear, local: { price: { input: 0, output: 100 } } }));
  expect((await call('compare.runs', { runs })).runs.map(({ cost }) => cost.dollars)).toEqual([1, 10, 1]);
});

test("the overview takes a model's fullest run, keeps conditions apart, and has the arenas' ratings", async () => {
  const { call, run, dataset, folder } = await threeRuns();
  await run({ dataset, model: 'cheap', frames: 2, limit: 2 });
  await run({ dataset, model: 'dear', mode: 'text-only', limit: 1 });
  const votes = ['model_a', 'model_a', 'model_a', 'model_b'].map((winner) => ({
    model_a: 'dear',
    model_b: 'other',
    winner,
  }));
  await call('import', { path: write(join(folder, 'votes.jsonl'), jsonLines(votes)) });
  const { columns, rows } = await call('compare.overview', {});
  expect(columns.map(({ measure }) => measure)).toEqual(['accuracy', 'rating']);
  expect(rows.map(({ model, cells }) => [model, cells[0]?.value, cells[0]?.caveat, cells[1]?.value])).toEqual([
    ['cheap', 50, null, undefined],
    ['dear', 75, null, expect.closeTo(1095.4, 0)],
    ['dear (text-only)', 0, '1 of 4 items', undefined],
    ['local', 25, null, undefined],
    ['other', undefined, undefined, expect.closeTo(904.6, 0)],
  ]);
});

test('the command keeps its two-run fields, and writes tables and pictures', async () => {
  const { call, folder, workspace, runs } = await threeRuns();
  const picture = join(folder, 'cost.png');
  const { json } = await cliJson(['compare', '1', '3', '--view', 'cost', '--out', picture, '--workspace', workspace]);
  expect(json).toMatchObject({ a: 'quiz-cheap', b: 'quiz-local', tasks: { custom: { items: 4, difference: -25 } } });
  expect(json.settings).toContainEqual({ setting: 'frames', a: 2, b: 4 });
  expect((await sharp(picture).stats()).channels[0]).toMatchObject({
    max: 255,
    min: expect.toSatisfy((min) => min < 60),
  });

  const written = async (name: string, more = {}) =>
    readFileSync((await call('compare.export', { runs, out: join(folder, name), ...more })).file, 'utf8');
  expect(await written('a.csv')).toContain('cheap,dear,all,4,1,50.00,75.00,25.00,-100.00,100.00,,2,1,too few videos');
  expect(await written('a.tex', { view: 'cost' })).toMatch(/^local & 4 & 25\.0 .* & unknown & 1010000/m);
  expect(await written('a.svg')).toMatch(/^<svg xmlns.*>dear</s);
  await expect(written('b.svg', { view: 'settings' })).rejects.toThrow('Choose one of: csv, markdown, latex.');
  const overview = await call('compare.exportOverview', { out: join(folder, 'all.md') });
  expect(readFileSync(overview.file, 'utf8')).toContain('| dear | 75.0 (0.0 to 100.0) |');
});
