// An app's long calls, in a process of their own.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startSecondCore } from '../../src/main/hosts/child/start';
import type { ApiEvent } from '../../src/shared/api';
import { jsonLines, write } from '../support/files';
import { openWorkspace } from '../support/workspace';

const results = (count: number, padding = '') =>
  jsonLines(
    Array.from({ length: count }, (_, index) => ({
      ...{ id: `q${index}`, media: 'a.mp4', question: `Question ${index} of ${count}?`, options: ['Up', 'Down'] },
      ...{ answer: 'A', prediction: 'A', padding },
    })),
  );

test('a large import runs in a second core, with its progress and its errors, and a small one does not', async () => {
  const { core, call, folder } = await openWorkspace();
  const started: ReturnType<typeof startSecondCore>[] = [];
  core.startSecond = (...given) => started[started.push(startSecondCore(...given)) - 1] as (typeof started)[0];
  const events: ApiEvent[] = [];
  core.listen((event) => events.push(event));

  await call('datasets.import', { path: write(join(folder, 'small.jsonl'), results(2)), name: 'small' });
  expect(started).toHaveLength(0);

  events.length = 0;
  const path = write(join(folder, 'large', 'large.jsonl'), results(6, 'x'.repeat(100_000)));
  await expect(call('datasets.import', { path, name: 'small' })).rejects.toMatchObject({
    kind: 'input',
    message: expect.stringContaining('already holds'),
  });
  expect(await call('datasets.import', { path: join(folder, 'large') })).toMatchObject({ dataset: { items: 6 } });
  expect(started).toHaveLength(1);
  expect(events).toContainEqual({ type: 'progress', work: 'import', share: 0.5 });
  expect(events.at(-1)).toMatchObject({ type: 'changed', topics: ['datasets', 'runs'] });
  expect(await call('runs.list', {})).toMatchObject([{ done: 6 }, { done: 2 }]);

  await core.close();
  await started[0]?.ended;
});
