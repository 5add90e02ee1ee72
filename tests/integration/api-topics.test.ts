// The topics that each method of the API declares.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { ApiEvent } from '../../src/shared/api';
import { choiceDataset } from '../support/datasets';
import { ROOT } from '../support/files';
import { openWorkspace } from '../support/workspace';

test('a change names the methods that read its topics, and a read announces nothing', async () => {
  const { core, call, folder, bring } = await openWorkspace();
  const changes: ApiEvent[] = [];
  core.listen((event) => event.type === 'changed' && changes.push(event));

  await call('models.list', {});
  await call('models.defaults', { judgeModel: 'judge' });
  expect(changes).toEqual([{ type: 'changed', topics: ['models'], stale: expect.arrayContaining(['runs.plan']) }]);
  expect(changes[0]?.stale).not.toContain('datasets.list');

  await bring(choiceDataset(folder, 2));
  expect(changes[1]?.stale).toEqual(expect.arrayContaining(['datasets.list', 'runs.list', 'curation.items']));
  expect(changes[1]?.stale).not.toContain('models.list');
});

test('the page loads no schemas', () => {
  const bundled: { name: string }[] = JSON.parse(readFileSync(join(ROOT, 'out/renderer/licenses.json'), 'utf8'));
  const names = bundled.map(({ name }) => name);
  expect(names).toContain('react');
  expect(names, 'src/renderer imports a value from a file that imports zod').not.toContain('zod');
});
