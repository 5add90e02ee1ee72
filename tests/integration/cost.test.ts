import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { StepRequest } from '../../src/shared/arena/api';
import { CONTESTANTS, scripted, videoFolder } from '../support/arena';
import { cliJson } from '../support/cli';
import { jsonLines, write } from '../support/files';
import { canvas } from '../support/pictures';
import { numberedVideo } from '../support/videos';
import { openWorkspace } from '../support/workspace';

/** The server reports 1,000 tokens in and 10 out, so each call costs a cent. */
const price = { input: 10, output: 0 };

async function priced() {
  const space = await openWorkspace(() => 'yes', { m: { price, picture_tokens: 950, max_pictures: 4 }, unpriced: {} });
  write(join(space.folder, 'a.png'), await canvas(64, 48, 'red').png().toBuffer());
  const rows = Array.from({ length: 20 }, (_, index) => ({
    media: 'a.png',
    question: `Is ${index} red?`,
    answer: 'yes',
  }));
  return { ...space, dataset: await space.bring(write(join(space.folder, 'set.jsonl'), jsonLines(rows))) };
}

test('a dry run estimates requests, tokens and money, and an unknown price stays unknown', async () => {
  const { workspace, server, call, dataset } = await priced();
  const { json, stderr } = await cliJson(['run', dataset, '--dry-run', '--workspace', workspace]);
  expect(json.estimate.requests).toBe(20);
  expect(json.estimate.inputTokens / 20).toBeGreaterThan(950);
  expect(json.estimate.cost).toBeCloseTo(0.2, 1);
  expect(stderr).toMatch(/Estimate: 20 requests, .* about \$0\.\d\d/);
  expect((await call('runs.plan', { dataset, model: 'unpriced' })).estimate.cost).toBeNull();
  await expect(call('runs.start', { dataset, model: 'unpriced', budget: 1 })).rejects.toThrow('A budget needs prices');
  expect(server.seen).toEqual([]);
});

test('a budget stops a run before it is passed, at any concurrency, and a larger one finishes it', async () => {
  const { server, call, run, dataset } = await priced();
  const stopped = await run({ dataset, budget: 0.075, concurrency: 16 });
  expect(stopped).toMatchObject({ status: 'stopped', done: 7, error: expect.stringContaining('budget of $0.075') });
  expect([server.seen.length, stopped.overall.failed]).toEqual([7, 0]);
  expect((await run({ dataset, budget: 0.075 })).done).toBe(7);
  const { estimate } = await call('runs.plan', { dataset });
  expect([estimate.requests, estimate.cost]).toEqual([13, expect.closeTo(0.13)]);
  await call('runs.resume', { run: stopped.id, budget: 0.2 });
  expect(await call('runs.wait', { run: stopped.id })).toMatchObject({
    status: 'done',
    done: 20,
    spent: { cost: expect.closeTo(0.2) },
  });
  expect(server.seen).toHaveLength(20);
});

test('a budget that cannot be counted stops the run', async () => {
  const { server, run, dataset } = await priced();
  const body = JSON.stringify({ choices: [{ message: { content: 'yes' } }] });
  server.answer = () => ({
    raw: (response) => response.writeHead(200, { 'content-type': 'application/json' }).end(body),
  });
  expect(await run({ dataset, budget: 5 })).toMatchObject({
    status: 'stopped',
    done: 1,
    error: expect.stringContaining('no token counts'),
  });
  await expect(run({ dataset, budget: 5 })).rejects.toThrow('unknown');
});

test('a plan says when the frames pass a limit of the provider, and lists faulty items', async () => {
  const { folder, call, bring } = await priced();
  numberedVideo(join(folder, 'clip.mp4'), { frames: 10 });
  const rows = [{ answer: 'yes' }, { answer: 'no' }].map((row) => ({
    media: 'clip.mp4',
    question: 'Is it moving?',
    ...row,
  }));
  const dataset = await bring(write(join(folder, 'clips.jsonl'), jsonLines(rows)));
  const plan = await call('runs.plan', { dataset });
  expect(plan.warnings).toEqual([expect.stringContaining('at most 4 pictures in a request, and this run sends 8')]);
  expect(plan.findings[0]?.rule).toBe('conflicting-answers');
  expect((await call('runs.plan', { dataset, frames: 4 })).warnings).toEqual([]);
});

test("an arena's steps make the calls that were estimated, and keep to a budget", async () => {
  const { folder, server, call } = await openWorkspace(
    scripted,
    Object.fromEntries([...CONTESTANTS, 'examiner', 'judge'].map((name) => [name, { price }])),
  );
  const arena = 'yard';
  await call('import', { path: videoFolder(join(folder, arena)) });
  const estimatedAndMade = async (request: Omit<StepRequest, 'arena'>) => {
    const { estimate } = await call('arena.plan', { arena, ...request });
    server.seen.length = 0;
    for (const run of (await call('arena.start', { arena, ...request })).runs) await call('work.wait', { run });
    return [estimate.requests, server.seen.length];
  };
  expect(await estimatedAndMade({ step: 'simulate', models: ['examiner'] })).toEqual([2, 2]);
  expect(await estimatedAndMade({ step: 'answer', models: CONTESTANTS.slice(0, 2), pair: true })).toEqual([12, 12]);
  expect(await estimatedAndMade({ step: 'judge', models: ['judge'], concurrency: 1, budget: 0.04 })).toEqual([12, 4]);
  expect(await estimatedAndMade({ step: 'judge', models: ['judge'], budget: 0.08 })).toEqual([8, 8]);
});
