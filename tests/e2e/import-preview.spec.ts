import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { cli } from '../support/cli';
import { scratch, write } from '../support/files';
import { numberedVideo } from '../support/videos';
import { acceptPreview, button, numbersShown, test } from './app';
import { audit } from './audit';

const ODD = 'film,prompt,x,y,z,truth,source\na,Which way?,left,right,up,2,web\nb,What colour?,red,blue,green,1,web\n';

test('a table with unknown columns is mapped, saved as a benchmark file and imported', async ({ launch }) => {
  const app = await launch();
  const { page } = app;
  const folder = scratch();
  numberedVideo(join(folder, 'clips/a.mp4'), { frames: 10, from: 7 });
  await app.bringIn(write(join(folder, 'odd.csv'), ODD), 'file');
  const dialog = page.getByRole('dialog');
  await expect(dialog).toContainText('Choose the column that holds the questions.');
  await audit(page, 'import preview of unknown columns');
  const roles = { prompt: 'question', film: 'media', z: 'options', x: 'options', y: 'options', truth: 'answer' };
  for (const [column, role] of Object.entries(roles)) await page.getByLabel(`Role of ${column}`).selectOption(role);
  await expect(dialog).toContainText('the answer 2 may be a position from 0 or a position from 1');
  await page.getByLabel('The answers are').selectOption('index1');
  await expect(dialog).toContainText('2 choice questions, all with a key, on 2 files, 2 of them missing');
  await page.getByText('Build a field from columns').click();
  await page.getByLabel('Media pattern').fill('clips/{film}.mp4');
  await expect.poll(() => numbersShown(dialog.getByRole('img', { name: /a\.mp4/ }))).toEqual([7]);
  await expect(dialog.locator('.is-key')).toHaveText([/^Bright/, /^Ared/]);
  await audit(page, 'import preview');

  await button(page, 'Save as a benchmark file…').click();
  await page.getByLabel('File', { exact: true }).press('Enter');
  await page.getByText(/^Saved .*odd\.yaml/).waitFor();
  expect(readFileSync(join(folder, 'odd.yaml'), 'utf8')).toContain('is: index1');
  await page.getByLabel('Media pattern').press('Enter');
  await expect(page.getByText('Imported 2 questions. 1 media file is missing.')).toBeVisible();
});

test('a benchmark file asks for its table, and predictions for what they leave open', async ({ launch, workspace }) => {
  const folder = scratch();
  const table = write(join(folder, 'set.csv'), 'id,media,question,A,B,answer\nx,a.mp4,One?,p,q,B\n');
  await cli(['import', table, '--workspace', workspace]);
  const app = await launch();
  const { page } = app;
  const file = write(join(scratch(), 'mine.yaml'), 'id: mine\ntitle: My benchmark');
  await app.choose(table, async () => {
    await app.bringIn(file, 'file');
    if (!app.electron) await page.getByText('Choose the table of questions for mine.yaml').waitFor();
  });
  await expect(page.getByLabel('Benchmark', { exact: true })).toHaveValue(file);
  await acceptPreview(page);
  await page.getByRole('region', { name: 'Player' }).waitFor();

  await app.bringIn(write(join(folder, 'm.csv'), 'id,prediction\nx,1\n'), 'file');
  await button(page, 'set').waitFor();
  await audit(page, 'which dataset');
  await button(page, 'set').click();
  await button(page, 'From 0: 0 is A').click();
  await expect(page.getByRole('row', { name: /Overall/ })).toContainText('1 / 1');
});
