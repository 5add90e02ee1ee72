// An estimate leaves out stored replies, learns how long a model's replies are, and has a range that holds the bill.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { estimateText } from '../../src/shared/runs';
import { videoFolder } from '../support/arena';
import { cli } from '../support/cli';
import { jsonLines, write } from '../support/files';
import { canvas } from '../support/pictures';
import { anthropicDialect, PICTURE_TOKENS } from '../support/providers/anthropic';
import type { Dialect } from '../support/providers/dialect';
import { needle, searcher } from '../support/providers/needle';
import { DIALECTS } from '../support/providers/server';
import { providerWorkspace } from '../support/providers/workspace';
import { numberedVideo } from '../support/videos';
import { openWorkspace } from '../support/workspace';

const price = { input: 10, output: 100 };

/** A server whose model reasons for 2,900 to 3,100 tokens. */
function thinker(): Dialect {
  const inner = DIALECTS.vllm();
  let calls = 0;
  return {
    ...inner,
    say: (said, asked) => {
      const usage = { prompt_tokens: 100, completion_tokens: 2900 + 100 * (calls++ % 3) };
      return { body: { ...(inner.say(said, asked).body as object), usage } };
    },
  };
}

test('replies that another run bought are left out, unless the run is fresh or the video has changed', async () => {
  const { server, folder, quiz, run, call } = await providerWorkspace(DIALECTS.vllm(), undefined, { price });
  const request = { dataset: await quiz(10), frames: 2 };
  const estimate = async (more = {}) => (await call('runs.plan', { ...request, ...more })).estimate;
  await run({ ...request, limit: 4 });
  expect(estimateText(await estimate())).toMatch(
    /^6 requests beside 4 stored replies, .* about \$\S+ \(\$\S+ to \$\S+\)$/,
  );
  expect(await estimate({ limit: 3 })).toMatchObject({ requests: 0, stored: 3, cost: 0, costRange: [0, 0] });
  for (const other of [{ fresh: true }, { frames: 3 }, { system: 'Be brief.' }])
    expect(await estimate(other)).toMatchObject({ requests: 10, stored: 0 });

  await run(request);
  expect(server.asked).toHaveLength(10);
  numberedVideo(join(folder, 'clip.mp4'), { frames: 41 });
  expect(await estimate({ limit: 3 })).toMatchObject({ requests: 3, stored: 0 });
});

test('every turn of a stored search is left out', async () => {
  const { dataset, run, call } = await needle(DIALECTS.vllm(), searcher, { price });
  await run({ dataset });
  expect((await call('runs.plan', { dataset, limit: 1 })).estimate).toMatchObject({ requests: 0, stored: 3 });
});

test('for stored answers, it counts the verdicts that are then asked for', async () => {
  const { server, folder, workspace, bring, run, call } = await openWorkspace((seen) =>
    seen.model === 'm' ? 'Blue, I think' : 'correct',
  );
  write(join(folder, 'a.png'), await canvas(64, 48, 'red').png().toBuffer());
  const rows = [0, 1, 2, 3].map((n) => ({ media: 'a.png', question: `What is ${n}?`, answer: 'a crimson wall' }));
  const dataset = await bring(write(join(folder, 'open.jsonl'), jsonLines(rows)));
  const estimatedAndMade = async (request: object) => {
    const { estimate } = await call('runs.plan', { dataset, ...request });
    const before = server.seen.length;
    await run({ dataset, ...request });
    return [estimate.requests, server.seen.length - before];
  };
  expect(await estimatedAndMade({ limit: 2, judge: null })).toEqual([2, 2]);
  expect(await estimatedAndMade({ limit: 2, judge: 'judge' })).toEqual([2, 2]);
  expect(await estimatedAndMade({ limit: 3, judge: 'judge' })).toEqual([2, 2]);
  expect(await estimatedAndMade({ judge: 'judge2' })).toEqual([5, 5]);

  const { id } = await run({ dataset, judge: 'judge2' });
  const estimates = await call('runs.judgeEstimates', { run: id, judges: ['judge2', 'm'] });
  expect(estimates.map(({ requests }) => requests)).toEqual([0, 4]);
  const { stderr } = await cli(['resume', String(id), '--judge-model', 'm', '--workspace', workspace]);
  expect(stderr).toMatch(/Estimate: 4 requests/);
});

test('hundreds of stored replies are found from a sample', async () => {
  const { folder, bring, run, call } = await openWorkspace();
  write(join(folder, 'a.png'), await canvas(8, 8, 'red').png().toBuffer());
  const rows = Array.from({ length: 260 }, (_, n) => ({ media: 'a.png', question: `Is ${n} red?`, answer: 'yes' }));
  const request = { dataset: await bring(write(join(folder, 'set.jsonl'), jsonLines(rows))), model: 'baseline-blind' };
  await run({ ...request, limit: 205 });
  expect((await call('runs.plan', request)).estimate).toMatchObject({ requests: 55, stored: 205 });
});

test("a pilot's replies give the length of the rest, for other work too, but not for other settings", async () => {
  const { folder, quiz, run, call, configure } = await providerWorkspace(thinker(), undefined, { price });
  const request = { dataset: await quiz(12), frames: 1 };
  const perReply = async (more = {}) => {
    const { estimate } = await call('runs.plan', { ...request, ...more });
    return estimate.outputTokens / estimate.requests;
  };
  expect(await perReply()).toBe(20);
  await run({ ...request, limit: 3 });
  expect([await perReply(), await perReply({ system: 'Be brief.' })]).toEqual([3000, 3000]);

  const { estimate } = await call('runs.plan', request);
  const { cost } = (await run(request)).spent;
  const [low = 0, high = 0] = estimate.costRange ?? [];
  expect([low < Number(cost), Number(cost) < high, high / low < 1.5]).toEqual([true, true, true]);
  expect(estimate.basis).toMatch(/wrote 3,000 tokens a reply in 3 stored calls like these/);

  await call('import', { path: videoFolder(join(folder, 'yard')) });
  const step = (await call('arena.plan', { arena: 'yard', step: 'simulate', models: ['m'] })).estimate;
  expect([step.outputTokens / step.requests, step.costRange]).toEqual([3000, [expect.any(Number), expect.any(Number)]]);

  configure({ reasoning_effort: 'low' });
  expect(await perReply()).toBe(520);
  configure({ reasoning_effort: 'low', max_tokens: 100 });
  expect(await perReply()).toBe(100);
});

test("Claude's prompt cache is counted, at its listed price, and a batch halves the range too", async () => {
  const settings = { model: 'claude-haiku-4-5', temperature: null, picture_tokens: PICTURE_TOKENS };
  const { quiz, run, call } = await providerWorkspace(anthropicDialect(), undefined, settings);
  const request = { dataset: await quiz(9), frames: 8 };
  const [{ estimate }, batched] = [
    await call('runs.plan', request),
    await call('runs.plan', { ...request, batch: true }),
  ];
  const bill = Number((await run(request)).spent.cost);
  expect(Math.abs(Number(estimate.cost) / bill - 1)).toBeLessThan(0.15);
  expect(estimate.costRange?.map((end) => end < bill)).toEqual([true, false]);
  expect(batched.estimate.costRange).toEqual(estimate.costRange?.map((end) => expect.closeTo(end / 2, 9)));
});
