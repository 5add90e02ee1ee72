import { join } from 'node:path';
import { expect } from '@playwright/test';
import { cli } from '../support/cli';
import { choiceDataset } from '../support/datasets';
import { scratch, write } from '../support/files';
import { button, goTo, openTab, test } from './app';
import { audit } from './audit';

test('a checkpoint is run under rotation and repeats, and its point on the curve leads to its results', async ({
  launch,
  workspace,
  server,
}) => {
  write(join(workspace, 'models.yaml'), server.config({ served: {} }, { active_model: 'served' }));
  await cli(['import', choiceDataset(scratch(), 2), '--workspace', workspace]);
  const { page } = await launch();
  await goTo(page, 'Runs');
  await button(page, 'New run').first().click();
  await page.getByText('More settings').click();
  await page.getByLabel('Frames a second').fill('0.5');
  await page.getByLabel('Repeats').fill('2');
  await page.getByLabel('Put each frame’s time').check();
  await page.getByLabel('only under every rotation').check();
  await expect(page.getByText(/^8 requests/)).toBeVisible();
  await page.getByText('Label and prompts').click();
  await page.getByLabel('Label', { exact: true }).fill('sft');
  await page.getByLabel('Training step').fill('500');
  await audit(page, 'new run with a protocol');
  await button(page, 'Start run').click();
  await expect(page.getByText('2 of 2').first()).toBeVisible();
  expect(server.seen[0]?.text).toContain('Frame at 0 s:\nFrame at 2 s:\n');

  await goTo(page, 'Runs');
  await openTab(page, 'Training steps');
  const point = page.getByRole('link', { name: /^sft.*500: 0\.0/ });
  await expect(point).toBeVisible();
  await audit(page, 'training steps');
  await point.click();
  await openTab(page, 'Results');
  await expect(page.getByRole('region', { name: 'Outcome and why' })).toContainText('Right in 0 of 2 repeats');
  await button(page, 'Repeat 2, rotation 1: wrong').click();
  await expect(page.getByRole('region', { name: 'Prompt sent' })).toContainText('A. right\nB. left');
  await audit(page, 'result with attempts');
});
