// The Make tab's form follows a table benchmark's kind of key and its facets.
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { scratch, write } from '../support/files';
import { numberedVideo } from '../support/videos';
import { button, expectFrames, test } from './app';
import { audit } from './audit';
import { inCore, nameIs, openAt } from './curating';

const dataset = 'mine';

test('spans are marked at the playhead, and the question keeps its facets', async ({ launch, workspace }) => {
  const folder = scratch();
  numberedVideo(join(folder, 'a.mp4'), { frames: 30 });
  const path = write(join(folder, 'q.csv'), 'media,question,answer,part,scene\na.mp4,When?,0-1,early,kitchen\n');
  const benchmark = write(join(folder, 'b.yaml'), 'id: moments\nscorer: spans\nfacets: {task: part, scene: scene}\n');
  await inCore(workspace, async (call) => {
    await call('datasets.import', { path, benchmark, name: dataset });
    await nameIs(call, 'ann');
  });
  const { page } = await openAt(launch, `${dataset}?tab=make`);
  await expectFrames(page, [0]);
  for (const [frame, mark] of [
    [10, 'Start here'],
    [20, 'End here'],
  ] as const) {
    await page.keyboard.press('Shift+ArrowRight');
    await expectFrames(page, [frame]);
    await button(page, mark).click();
  }
  await page.getByLabel('Question', { exact: true }).fill('When is the cup lifted?');
  await page.getByLabel('Task', { exact: true }).fill('late');
  await page.getByLabel('Scene').fill('yard');
  await audit(page, 'make-spans');
  await button(page, 'Add question').click();
  await page.getByText('Added the question').waitFor();
  const { item } = await inCore(workspace, (call) => call('curation.item', { dataset, item: 'made-0' }));
  expect(item).toMatchObject({ kind: 'spans', key: '1-2', task: 'late', facets: { scene: 'yard' } });
  expect(item.media.end).toBeUndefined();
});
