import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { cli } from '../support/cli';
import { choiceDataset } from '../support/datasets';
import { scratch, write } from '../support/files';
import { button, goTo, menuItem, test } from './app';
import { audit } from './audit';

test("an export onto someone's file waits for a yes", async ({ workspace, server, launch }) => {
  write(join(workspace, 'models.yaml'), server.config({ m: {} }));
  const folder = scratch();
  await cli(['run', choiceDataset(folder, 2), '--model', 'm', '--workspace', workspace]);
  const index = write(join(folder, 'index.html'), 'my site');
  const { page, choose } = await launch();
  await goTo(page, 'Runs');
  await page.getByRole('link', { name: 'm', exact: true }).click();
  const writeReport = async () => {
    await button(page, 'Export').click();
    await choose(folder, () => menuItem(page, /report/i).click());
    await expect(page.getByRole('dialog', { name: 'Replace this file?' })).toContainText(index);
  };

  await writeReport();
  await audit(page, 'replace-file');
  await button(page, 'Cancel').click();
  await expect(page.getByRole('alert')).toHaveCount(0);
  expect(readFileSync(index, 'utf8')).toBe('my site');

  await writeReport();
  await button(page, 'Replace').click();
  await expect(page.getByText('Wrote a report on 2 items.')).toBeVisible();
  expect(readFileSync(index, 'utf8')).toContain('Question 1?');
});
