import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { tempCompassFolder } from '../support/datasets';
import { readJson, scratch, write } from '../support/files';
import { button, expectFrames, goTo, menuItem, openTab, test } from './app';
import { audit } from './audit';

test('two models are compared down to a flipped video, and their dataset is released', async ({ launch }) => {
  const folder = scratch();
  const source = tempCompassFolder(join(folder, 'tc'));
  for (const [model, prediction] of Object.entries({ lefty: 'A', righty: 'Surely <b>B</b>.' })) {
    const videos = Object.entries<{ direction: object[] }>(readJson(join(source, 'questions/multi-choice.json')));
    const replies = videos.map(([id, { direction }]) => [id, { direction: [{ ...direction[0], prediction }] }]);
    write(join(source, 'predictions', model, 'multi-choice.json'), Object.fromEntries(replies));
  }
  const app = await launch();
  const { page } = app;
  await app.bringIn(source, 'folder');
  await expect(page.getByRole('heading', { name: 'tc', exact: true })).toBeVisible();

  await goTo(page, 'Compare');
  const overview = page.getByRole('table', { name: 'Overview' });
  await expect(overview.getByRole('row', { name: /lefty/ })).toContainText(/66\.7.*3 of 15 items/);
  await audit(page, 'compare overview');
  await overview.getByRole('link', { name: 'tc' }).click();
  await expect(page.getByRole('table', { name: 'Differences' })).toContainText(/righty.*-33\.3.*too few videos/);
  await expect(page.getByText('The runs share only 3 videos')).toBeVisible();
  await audit(page, 'compare differences');
  await button(page, 'Save').click();
  const saved = await app.download(() => menuItem(page, 'Table as LaTeX').click());
  expect(readFileSync(saved, 'utf8')).toContain('lefty & righty & all & 3 & 3 & 66.7 & 33.3 & $-$33.3');

  await page.getByRole('link', { name: '1 gained' }).click();
  await expectFrames(page, [100]);
  await expect(page.getByRole('region', { name: 'Reply of lefty' })).toContainText('wrong');
  await expect(page.getByRole('region', { name: 'Reply of righty' })).toContainText('Surely <b>B</b>.');
  await audit(page, 'compare flips');
  await openTab(page, 'Accuracy and cost');
  await expect(page.getByText('Not plotted, as their dollars are unknown: lefty, righty.')).toBeVisible();

  await page.evaluate(() => {
    location.hash = '#/curate/tc?tab=release';
  });
  await expect(button(page, 'Freeze')).toBeDisabled();
  await page.getByLabel('Media missing (5)').fill('Sent apart');
  await button(page, 'Freeze').click();
  await app.choose(folder, () => button(page, 'Export…').click());
  await expect(page.getByText(join(folder, 'tc-v1'))).toBeVisible();
  await expect(page.getByRole('region', { name: 'Data card' })).toContainText('Sent apart');
  await app.choose(join(folder, 'tc-v1'), () => button(page, 'Verify a folder…').click());
  await expect(page.getByText('All 10 files match.')).toBeVisible();
});
