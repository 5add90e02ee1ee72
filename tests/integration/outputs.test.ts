import { appendFileSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { battleRecord } from '../support/arena';
import { cli } from '../support/cli';
import { choiceDataset, tempCompassFolder } from '../support/datasets';
import { jsonLines, readLines, write } from '../support/files';
import { gazeTable } from '../support/gaze';
import { openWorkspace } from '../support/workspace';

const REFUSED = /would be replaced.*--force/;
const textOf = (path: string) => readFileSync(path, 'utf8');
const contentsOf = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => statSync(join(folder, name)).isFile())
    .map((name) => [name, textOf(join(folder, name))]);

test("no writer replaces someone's file unasked, and each replaces its own", async () => {
  const { folder, call, bring, run } = await openWorkspace();
  const dataset = await bring(choiceDataset(folder, 3));
  const runs = [(await run({ dataset })).id, (await run({ dataset, frames: 2 })).id] as const;
  const history = write(join(folder, 'history.json'), [
    battleRecord('x1', 'y2', { 'New Question': 'Why?', winner: 'model a' }),
  ]);
  const arena = (await call('arena.import', { path: history })).arena.name;
  await call('curation.decide', { dataset, items: ['q0'], decision: 'accept', author: 'Kim' });
  const gaze = {
    video: join(folder, 'clip.mp4'),
    source: { path: write(join(folder, 'gaze.csv'), gazeTable([0, 0.1, 0.2])) },
  };
  const writers: [string, string, object, string?][] = [
    ['runs.export', 'a.jsonl', { run: runs[0] }],
    ['runs.export', 'a.csv', { run: runs[0], format: 'csv' }],
    ['report', 'site', { run: runs[0] }, 'index.html'],
    ['compare.export', 'b.csv', { runs, view: 'differences' }],
    ['compare.exportOverview', 'c.csv', {}],
    ['release.export', 'd.jsonl', { dataset, format: 'custom' }],
    ['curation.export', 'e.jsonl', { dataset }],
    ['arena.export', 'f.json', { arena, format: 'battles' }],
    ['arena.export', 'g.zip', { arena, format: 'leaderboard' }],
    ['arena.sampleFile', 'h.json', { path: history, model: 'new', count: 1, seed: 1 }],
    ['arena.gatherFile', 'i.json', { path: history }],
    ['gaze.render', 'j.mp4', gaze],
  ];
  for (const [method, name, input, within = ''] of writers) {
    const out = join(folder, 'out', name);
    const file = write(join(out, within), 'my work');
    const again = (more = {}) => call(method, { ...input, out, ...more });
    await expect(again(), name).rejects.toMatchObject({
      message: expect.stringMatching(REFUSED),
      confirmation: { answers: [{ input: { force: true } }] },
    });
    expect([name, textOf(file)]).toEqual([name, 'my work']);
    await again({ force: true });
    await again();
    expect(textOf(file)).not.toBe('my work');
    appendFileSync(file, 'my note');
    await expect(again(), name).rejects.toThrow(REFUSED);
  }
});

test('an export onto the question table, also through a link, is refused', async () => {
  const { folder, call, bring, run } = await openWorkspace();
  const table = choiceDataset(folder, 3);
  const [before, dataset] = [textOf(table), await bring(table)];
  const { id } = await run({ dataset, limit: 1 });
  symlinkSync(folder, join(folder, 'link'), 'junction');
  for (const out of [table, join(folder, 'link/quiz.jsonl')]) {
    await expect(call('runs.export', { run: id, out })).rejects.toThrow(REFUSED);
    await expect(call('release.export', { dataset, format: 'custom', out })).rejects.toThrow(/is the source.*--force/);
  }
  expect(textOf(table)).toBe(before);
});

test("a file that happens to equal an export does not become the export's own", async () => {
  const { folder, call, bring } = await openWorkspace();
  const table = choiceDataset(folder, 3);
  const [dataset, out] = [await bring(table), write(join(folder, 'copy.jsonl'), textOf(table))];
  await call('release.export', { dataset, format: 'custom', out });
  await call('curation.decide', { dataset, items: ['q0'], decision: 'reject', author: 'Kim' });
  await expect(call('release.export', { dataset, format: 'custom', out })).rejects.toThrow(REFUSED);
});

test('an export onto a folder with published verdicts writes nothing at all', async () => {
  const { folder, call, bring, run } = await openWorkspace();
  const out = tempCompassFolder(join(folder, 'TempCompass'));
  const { id } = await run({ dataset: await bring(out), available: true });
  write(join(out, 'auto_eval_results/m/yes_no.json'), { published: true });
  const before = contentsOf(out);
  await expect(call('runs.export', { run: id, out })).rejects.toThrow(REFUSED);
  expect(contentsOf(out)).toEqual(before);
});

test("a log folder takes the place of someone's files only when forced, and then keeps them", async () => {
  const { folder, call, bring, run } = await openWorkspace();
  const { id } = await run({ dataset: await bring(choiceDataset(folder, 1)) });
  const out = join(folder, 'logs');
  write(join(out, 'results_summary.txt'), 'my work');
  await expect(call('runs.export', { run: id, format: 'log', out })).rejects.toThrow(REFUSED);
  await call('runs.export', { run: id, format: 'log', out, force: true });
  expect(contentsOf(out)).toContainEqual([expect.stringMatching(/^earlier_.*summary\.txt$/), 'my work']);
});

test('the same command again works as its results change, and one with fewer items needs --force', async () => {
  const { folder, workspace, server } = await openWorkspace(() => ({ status: 400 }));
  const table = choiceDataset(folder, 4);
  const [out, items] = [join(folder, 'out'), join(folder, 'items.jsonl')];
  const run = (...flags: string[]) =>
    cli(['run', table, '--out', out, '--items', items, ...flags, '--workspace', workspace]);
  const outcomes = () =>
    [readLines(join(out, 'm-results.jsonl')), readLines(items)].map((rows) => rows.map((row) => row.outcome).join());
  await run();
  server.answer = () => 'A';
  expect([(await run()).status, outcomes()]).toEqual([0, Array(2).fill('correct,correct,correct,correct')]);
  expect(await run('--limit', '2')).toMatchObject({ status: 2, stderr: expect.stringMatching(REFUSED) });
  expect(outcomes()).toEqual(Array(2).fill('correct,correct,correct,correct'));
  expect([(await run('--limit', '2', '--force')).status, outcomes()]).toEqual([0, Array(2).fill('correct,correct')]);
});

test('--items never replaces the file that is being scored', async () => {
  const { folder } = await openWorkspace();
  const rows = jsonLines([{ media: 'a.mp4', question: 'Red?', answer: 'yes', prediction: 'yes' }]);
  const results = write(join(folder, 'results.jsonl'), rows);
  expect([(await cli(['score', results, '--items', results])).status, textOf(results)]).toEqual([2, rows]);
});
