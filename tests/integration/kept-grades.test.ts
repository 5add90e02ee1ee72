// What is graded again, and when. Each test counts gradings.
import { cpSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { scoringCode, scoringDigest } from '../../bin/setup/scoring-digest.js';
import type { Core } from '../../src/main/api/core';
import { Gradebook } from '../../src/main/eval/gradebook';
import { choiceDataset, numberOf } from '../support/datasets';
import { jsonLines, ROOT, readLines, scratch, write } from '../support/files';
import { coreOn, openWorkspace } from '../support/workspace';

/** A run whose results were imported, with every other reply right. */
async function imported(count: number) {
  const space = await openWorkspace();
  const rows = Array.from({ length: count }, (_, index) => ({
    ...{ id: `q${index}`, media: `${index % 7}.mp4`, question: `Question ${index}?`, options: ['Up', 'Down'] },
    ...{ answer: 'A', prediction: 'AB'[index % 2] },
  }));
  const { dataset, runs } = await space.call('datasets.import', {
    path: write(join(space.folder, 'results.jsonl'), jsonLines(rows)),
  });
  return { ...space, dataset: dataset.name, id: runs[0]?.id as number };
}

/** The same in a new start, with an empty cache. */
async function ungraded(count: number) {
  const { workspace, dataset, id } = await imported(count);
  rmSync(join(workspace, 'cache'), { recursive: true });
  return { core: coreOn(workspace), dataset, id };
}

/** Gives the number of gradings since it was last asked. */
function countGradings(): () => number {
  const { mock, mockClear, mockRestore } = vi.spyOn(Gradebook.prototype, 'detail');
  onTestFinished(() => mockRestore());
  return () => [mock.calls.length, mockClear()][0] as number;
}

/** By this clock every step takes `ms`. */
function slowClock(ms: number): void {
  let now = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => {
    now += ms;
    return now;
  });
  onTestFinished(() => clock.mockRestore());
}

const everything = ({ call }: Core, run: number) =>
  Promise.all([
    call('runs.list', {}),
    call('runs.report', { run }),
    call('runs.results', { run, offset: 0, limit: 1000 }),
  ]);

test('after an import, neither a list, an export nor a new start grades anything, until the scoring code is another', async () => {
  const { workspace, core, id } = await imported(12);
  const gradings = countGradings();
  const first = await everything(core, id);
  await coreOn(workspace).call('runs.export', { run: id, out: join(workspace, '../out') });
  expect([await everything(coreOn(workspace), id), gradings()]).toEqual([first, 0]);
  vi.stubEnv('FRAMEJUDGE_SCORING_DIGEST', 'another');
  onTestFinished(() => void vi.unstubAllEnvs());
  expect([await everything(coreOn(workspace), id), gradings()]).toEqual([first, 12]);
});

test('a call, a score by hand and a corrected key each grade their own item alone, here and in a later start', async () => {
  const replies = ['A', 'B', 'A', 'B', 'A', ''];
  const { folder, workspace, core, call, bring, run } = await openWorkspace((seen) => replies[numberOf(seen)] ?? '');
  const path = choiceDataset(folder, 6);
  const dataset = await bring(path);
  const { id } = await run({ dataset });
  const gradings = countGradings();
  const grades = () =>
    readdirSync(workspace, { recursive: true })
      .map(String)
      .find((name) => /grades-/.test(name));
  const file = join(workspace, grades() as string);
  const early = readFileSync(file);

  replies[5] = 'B';
  await run({ dataset });
  await call('labels.set', { run: id, item: 'q1', change: { overrule: 'correct' } });
  const rows = readLines(path);
  write(path, jsonLines(rows.map((row, index) => (index === 3 ? { ...row, answer: 'B' } : row))));
  await call('runs.list', {});
  gradings();
  await bring(path);
  const after = await everything(core, id);
  expect([after[0][0]?.overall.correct, gradings()]).toEqual([5, 1]);

  writeFileSync(file, early);
  expect([await everything(coreOn(workspace), id), gradings()]).toEqual([after, 3]);
  rmSync(join(workspace, 'cache'), { recursive: true });
  expect([await everything(coreOn(workspace), id), gradings()]).toEqual([after, 6]);
});

test('grades that a power cut has lost are made again', async () => {
  const { workspace, core, id } = await imported(520);
  const first = await everything(core, id);
  const name = readdirSync(workspace, { recursive: true }).find((name) => /grades-/.test(String(name)));
  const file = join(workspace, String(name));
  const gradings = countGradings();
  for (const [bytes, lost] of [
    [readFileSync(file).length - 9, 20],
    [9, 520],
  ] as const) {
    truncateSync(file, bytes);
    expect([await everything(coreOn(workspace), id), gradings()]).toEqual([first, lost]);
  }
});

test('a partial list answers before all is graded, and asking again gives the whole list, grading each reply once', async () => {
  const { call } = (await ungraded(600)).core;
  const gradings = countGradings();
  slowClock(20);
  let list = await call('runs.list', { partial: true });
  expect(list).toMatchObject([{ grading: true, total: 600, status: 'done' }]);
  while (list[0]?.grading) list = await call('runs.list', { partial: true });
  expect(list).toMatchObject([{ done: 600, overall: { correct: 300 } }]);
  expect([await call('runs.list', {}), gradings()]).toEqual([list, 600]);
});

test.each(['runs.list', 'runs.get', 'runs.results', 'datasets.item'])(
  '%s lets other calls through while it grades',
  async (method) => {
    const { core, dataset, id } = await ungraded(200);
    const gradings = countGradings();
    slowClock(20);
    let isAnswered = false;
    const answer = core.handle(method, { run: id, dataset, item: 'q1', offset: 0, limit: 5 }).finally(() => {
      isAnswered = true;
    });
    const perTurn = [];
    while (!isAnswered) perTurn.push(await setImmediate().then(gradings));
    await answer;
    expect(perTurn.reduce((sum, count) => sum + count)).toBe(200);
    expect(Math.max(...perTurn)).toBeLessThanOrEqual(64);
  },
);

test('the digest of the scoring code covers every scorer, reader and metric, and no screen, host or provider', () => {
  const { files } = scoringCode(ROOT);
  const sources = readdirSync(join(ROOT, 'src'), { recursive: true })
    .map((name) => `src/${String(name).replaceAll('\\', '/')}`)
    .filter((name) => name.endsWith('.ts'));
  const isScoring = (name: string) =>
    /^src\/(?:main\/eval\/(?:scorers\/|solvers\/(?!solver\.ts)|grade)|shared\/(?:reading\/|stats\/(?:metrics|interval|scores)))/.test(
      name,
    ) ||
    (/^src\/main\/(?!hosts)/.test(name) &&
      /: Scorer\b[^;\n]*[={]|^ +(?:officialS|s)corer: .*,$/m.test(readFileSync(join(ROOT, name), 'utf8')));
  expect(sources.filter((name) => isScoring(name) && !files.includes(name))).toEqual([]);
  expect(files.filter((name) => /^src\/(?:renderer|main\/(?:hosts|api|arena|models))\//.test(name))).toEqual([]);

  const copy = scratch();
  const other = 'src/main/eval/export.ts';
  for (const name of [...files, other, 'package-lock.json']) cpSync(join(ROOT, name), join(copy, name));
  const digests = [other, 'src/shared/reading/words.ts', 'configs/benchmarks/nextqa.yaml'].map((name) => {
    const before = scoringDigest(copy);
    writeFileSync(join(copy, name), '\n', { flag: 'a' });
    return before === scoringDigest(copy);
  });
  expect(digests).toEqual([true, false, false]);
});
