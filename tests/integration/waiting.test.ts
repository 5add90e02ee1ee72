// The policy for waiting: retries, the limit on calls at once, and several endpoints.
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Store } from '../../src/main/store/store';
import { seededRandom } from '../../src/shared/stats/random';
import { numberOf } from '../support/datasets';
import { type Act, DIALECTS, type Provider, type Script } from '../support/providers/server';
import { providerWorkspace, startProvider } from '../support/providers/workspace';

const RIGHT = { text: 'A' };
const TROUBLES: Act[] = ['rate', 'server', 'cut', 'stall'];

test.each<[Provider, number]>([
  ['openai', 1000],
  ['anthropic', 40],
  ['gemini', 40],
])(
  '%s: with 3 in 10 requests failing, all %d items get a reply, and no saved one is bought again',
  async (name, count) => {
    // Long enough that only a stall times out: a request given up on a busy machine would reach the server after its retry.
    const settings = { temperature: null, timeout: 3 };
    const { server, quiz, run, call, workspace } = await providerWorkspace(DIALECTS[name](), undefined, settings);
    const request = { dataset: await quiz(count), frames: 1, concurrency: 24 };
    const store = new Store(workspace);
    onTestFinished(() => store.db.close());
    const saved = (n: number) =>
      store.db.get('SELECT 1 FROM calls WHERE run_id = ? AND job = ? AND reply IS NOT NULL', 1, `q${n}`) !== undefined;

    const random = seededRandom(7);
    const boughtAgain: number[] = [];
    const met = new Set<Act>();
    server.script = async (asked) => {
      const act = random() < 0.3 ? (TROUBLES[Math.floor(random() * TROUBLES.length)] as Act) : RIGHT;
      met.add(act);
      if (saved(numberOf(asked))) boughtAgain.push(numberOf(asked));
      if (server.asked.length === count / 2) await call('runs.pause', { run: 1 });
      return act;
    };
    expect(await run(request)).toMatchObject({ id: 1, status: 'paused' });
    expect(await run(request)).toMatchObject({
      id: 1,
      status: 'done',
      overall: { correct: count, failed: 0 },
      spent: { calls: count },
    });
    expect([boughtAgain, saved(0), met.size, server.broken]).toEqual([[], true, 5, []]);
  },
);

test("the user's bound on retries always holds, and a rate limit is otherwise given more", async () => {
  const { server, quiz, run, configure } = await providerWorkspace(DIALECTS.vllm(), () => 'rate');
  const dataset = await quiz(1);
  expect([(await run({ dataset, frames: 1 })).overall.failed, server.asked.length]).toEqual([1, 9]);
  configure({ max_retries: 1 });
  expect([(await run({ dataset, frames: 2 })).overall.failed, server.asked.length]).toEqual([1, 9 + 2]);
});

test('a rate limit lowers the calls at once, and they rise again when it lifts', async () => {
  const load = { now: 0, refused: 0, served: 0, laterPeak: 0 };
  const limited: Script = async () => {
    const lifted = load.served >= 100;
    if (!lifted && load.now >= 3) {
      load.refused += 1;
      return 'rate';
    }
    load.now += 1;
    if (lifted) load.laterPeak = Math.max(load.laterPeak, load.now);
    await sleep(lifted ? 250 : 15);
    load.now -= 1;
    load.served += 1;
    return RIGHT;
  };
  const { quiz, run } = await providerWorkspace(DIALECTS.vllm(), limited);
  expect((await run({ dataset: await quiz(200), frames: 1, concurrency: 16 })).overall.correct).toBe(200);
  // Sixteen workers that never gave way would be refused many times for each reply.
  expect(load.refused).toBeLessThan(60);
  expect(load.laterPeak).toBeGreaterThan(10);
});

test('a pause sends none of the calls that wait for their turn', async () => {
  const gate = Promise.withResolvers<Act>();
  const { server, quiz, call } = await providerWorkspace(DIALECTS.anthropic(), () => gate.promise, {
    temperature: null,
  });
  const { id } = await call('runs.start', { dataset: await quiz(8), frames: 1 });
  await vi.waitUntil(() => server.asked.length > 0, { timeout: 30_000 });
  await call('runs.pause', { run: id });
  gate.resolve(RIGHT);
  expect([await call('runs.wait', { run: id }), server.asked.length]).toMatchObject([{ status: 'paused', done: 1 }, 1]);
});

test('work spreads over the endpoints, survives the loss of one, and is the same run with one more', async () => {
  const { server, quiz, run, call, configure } = await providerWorkspace(DIALECTS.vllm());
  const dataset = await quiz(60);
  await run({ dataset, frames: 1, limit: 10 });
  const second = await startProvider(DIALECTS.vllm(), () => {
    if (second.asked.length < 10) return RIGHT;
    void second.stop();
    return 'cut';
  });
  configure({ model_server: [server.url, second.url] });
  expect((await run({ dataset, frames: 1 })).overall).toMatchObject({ correct: 60, failed: 0 });
  const first = server.asked.map(numberOf);
  expect(first.filter((n) => n < 10)).toHaveLength(10);
  expect(second.asked.length).toBeGreaterThanOrEqual(10);
  expect(first.length).toBeGreaterThanOrEqual(51);

  expect((await call('models.test', { name: 'm' })).warnings).toEqual([expect.stringContaining(second.url)]);
  await server.stop();
  expect(await run({ dataset, frames: 2 })).toMatchObject({
    status: 'stopped',
    error: expect.stringMatching(/reached/),
  });
});
