// What the screens say of failures and changes, and what they keep.
import { join } from 'node:path';
import { expect, type Page } from '@playwright/test';
import { cli } from '../support/cli';
import { choiceDataset } from '../support/datasets';
import { scratch, write } from '../support/files';
import { numberedVideo } from '../support/videos';
import { button, goTo, openTab, test } from './app';
import { audit } from './audit';

const openRun = async (page: Page, name: string) => {
  await goTo(page, 'Runs');
  await page.getByRole('link', { name, exact: true }).click();
};

test('a run whose calls all failed shows the error and no score', async ({ launch, server, workspace }) => {
  write(join(workspace, 'models.yaml'), server.config({ m: {} }));
  server.answer = () => ({ status: 400 });
  await cli(['run', choiceDataset(scratch(), 3), '--model', 'm', '--workspace', workspace]);
  const { page } = await launch();
  await goTo(page, 'Runs');
  await expect(page.locator('table.runs .tag')).toHaveText('failed');
  await expect(page.locator('table.runs')).not.toContainText('%');
  await openRun(page, 'm');
  await expect(page.getByRole('alert')).toContainText('The server is unwell');
  await expect(page.getByText('No score', { exact: true })).toBeVisible();
  await audit(page, 'all failed');
});

test('other settings are labelled, and a replaced video is noticed', async ({ launch, server, workspace }) => {
  write(join(workspace, 'models.yaml'), server.config({ m: {} }));
  const folder = scratch();
  const run = ['run', choiceDataset(folder, 2), '--model', 'm', '--workspace', workspace];
  await cli(run);
  await cli([...run, '--frames', '2', '--max-side', '32']);
  numberedVideo(join(folder, 'clip.mp4'), { frames: 30, from: 500 });
  const { page } = await launch();
  await goTo(page, 'Compare');
  await expect(page.getByRole('rowheader')).toHaveText(['m', 'm (2 frames, 32 px)']);
  await audit(page, 'overview with variants');
  await openRun(page, 'm (2 frames, 32 px)');
  await expect(page.getByText(/The scores are about the earlier content/)).toBeVisible();
  await audit(page, 'media changed');
  await openTab(page, 'Results');
  await expect(page.getByRole('article')).toContainText(/changed/);
  await audit(page, 'result with changed media');
});

test('a removed dataset is restored after a reload, and deleted for good', async ({ launch, workspace }) => {
  await cli(['import', choiceDataset(scratch(), 2), '--workspace', workspace]);
  const { page } = await launch();
  const remove = async () => {
    await goTo(page, 'Datasets');
    await button(page, /^Remove quiz/).click();
    await expect(page.getByText(/Removed “quiz”/)).toBeVisible();
    await page.reload();
    await goTo(page, 'Workspace');
    await openTab(page, 'Removed');
  };
  await remove();
  await audit(page, 'removed');
  await button(page, 'Restore').click();
  await remove();
  await button(page, 'Delete for good…').click();
  await audit(page, 'purge');
  await button(page, 'Delete for good').click();
  await expect(page.getByText('Nothing has been removed')).toBeVisible();
});

test('a model’s form outlasts another selection and a restart, without its key', async ({ launch }) => {
  const first = await launch();
  await goTo(first.page, 'Models');
  await first.page.getByLabel('API key').fill('sk-typed-1234567');
  await first.page.getByLabel('Model id').fill('half-typed');
  await first.page.getByRole('button', { name: /baseline-blind/ }).click();
  await button(first.page, 'Add a model').click();
  await expect(first.page.getByLabel('Model id')).toHaveValue('half-typed');
  await first.close();

  const { page } = await launch();
  await goTo(page, 'Models');
  await expect(page.getByLabel('Model id')).toHaveValue('half-typed');
  await expect(page.getByLabel('API key')).toHaveValue('');
  await audit(page, 'model draft');
  await button(page, 'Discard changes').click();
  await expect(page.getByLabel('Model id')).toHaveValue('');
});

test('New run says why it cannot start, and keeps what was typed', async ({ launch, workspace }) => {
  await cli(['import', choiceDataset(scratch(), 2), '--workspace', workspace]);
  const { page } = await launch();
  await goTo(page, 'Runs');
  await button(page, 'New run').click();
  await page.getByLabel('Item limit').fill('0');
  await expect(page.getByRole('alert')).toContainText('An item limit of 0 selects nothing.');
  await page.getByText('More settings').click();
  await page.getByLabel('Longest side (px)').fill('8');
  await expect(page.getByRole('alert')).toHaveText('The longest side must be at least 16.');
  await audit(page, 'new run refused');
  await page.reload();
  await button(page, 'New run').click();
  await expect(page.getByLabel('Longest side (px)')).toHaveValue('8');
});
