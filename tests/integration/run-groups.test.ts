import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import type { RunRequest } from '../../src/shared/requests';
import { choiceDataset } from '../support/datasets';
import { coreOn, openWorkspace } from '../support/workspace';

/** Ten tokens out cost a dollar. */
const price = { input: 0, output: 100_000 };

async function group(more: Partial<RunRequest>) {
  const flight = { now: 0, most: 0 };
  const space = await openWorkspace(
    async () => {
      flight.most = Math.max(flight.most, ++flight.now);
      await sleep(15);
      flight.now--;
      return 'A';
    },
    { m: { price }, locked: { api_key: `\${NO_SUCH_KEY_IS_SET}` } },
  );
  const dataset = await space.bring(choiceDataset(space.folder, 6));
  const requests = [2, 3, 4, 5].map((frames) => ({ dataset, frames, ...more }));
  const ended = (ids: number[]) => Promise.all(ids.map((run) => space.call('runs.wait', { run })));
  return { ...space, flight, requests, ended };
}

test('one call at a time holds for all four runs, and so do Pause and Resume', async () => {
  const { call, server, flight, requests, ended, workspace } = await group({ concurrency: 1 });
  const { ids } = await call('runs.startAll', { requests });
  await vi.waitUntil(() => server.seen.length > 1, 20_000);
  await coreOn(workspace).call('runs.pause', { run: ids[2] as number });
  expect((await ended(ids)).map(({ status }) => status)).toEqual(Array(4).fill('paused'));

  await call('runs.resume', { run: ids[0] as number, withGroup: true });
  expect((await ended(ids)).map(({ status }) => status)).toEqual(Array(4).fill('done'));
  expect([server.seen.length, flight.most]).toEqual([24, 1]);
});

test('they share one budget, also after it is raised', async () => {
  const { call, server, requests, ended } = await group({ budget: 7 });
  const { ids } = await call('runs.startAll', { requests });
  expect(await ended(ids)).toMatchObject(Array(4).fill({ errorCode: 'budget-reached' }));
  expect(server.seen).toHaveLength(7);

  await call('runs.resume', { run: ids[1] as number, budget: 12, withGroup: true });
  expect(await ended(ids)).toMatchObject(Array(4).fill({ budget: 12 }));
  expect(server.seen).toHaveLength(12);
});

test('a run that is started again by itself leaves its group', async () => {
  const { call, run, requests, ended } = await group({ budget: 2 });
  await ended((await call('runs.startAll', { requests })).ids);
  expect(await run({ ...(requests[3] as RunRequest), budget: 6 })).toMatchObject({
    status: 'done',
    together: { ids: [] },
  });
});

test('nothing is spent if the last of them cannot start', async () => {
  const { call, server, requests, ended } = await group({});
  const last = { ...(requests[0] as RunRequest), model: 'locked' };
  await expect(call('runs.startAll', { requests: [...requests, last] })).rejects.toThrow(/NO_SUCH_KEY_IS_SET/);
  await ended((await call('runs.list', {})).map(({ id }) => id));
  expect(server.seen).toEqual([]);
});
