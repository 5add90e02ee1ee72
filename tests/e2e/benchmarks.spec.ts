import { join } from 'node:path';
import { expect } from '@playwright/test';
import { write } from '../support/files';
import { HUB_TOKEN, Hub } from '../support/hub';
import { nextQaOf, videoOf } from '../support/published';
import { acceptPreview, test as base, button, goTo } from './app';
import { audit } from './audit';

const test = base.extend<{ hub: Hub }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's dependencies from this pattern.
  hub: async ({}, use) => {
    const hub = await new Hub().start();
    const before = process.env;
    process.env = { ...before, ...hub.env };
    await use(hub);
    process.env = before;
    hub.stop();
  },
});

test('a gated benchmark takes a token, runs in two clicks, and is freed', async ({
  hub,
  workspace,
  server,
  launch,
}) => {
  hub.serve('lmms-eval/NExTQA', nextQaOf(3).files, { gated: true });
  write(join(workspace, 'models.yaml'), server.config({ m: {} }, { active_model: 'm' }));
  const { page } = await launch();
  await page.getByRole('link', { name: 'See the benchmarks' }).click();
  const row = page.getByRole('row', { name: /^NExT-QA/ });
  await expect(row).toContainText('8,564');
  expect(hub.requests).toEqual([]);

  await button(page, 'Run NExT-QA').click();
  await expect(page.getByRole('link', { name: 'accept its terms' })).toHaveAttribute(
    'href',
    /datasets\/lmms-eval\/NExTQA$/,
  );
  await audit(page, 'gated benchmark');
  await page.getByLabel('Token', { exact: true }).fill(HUB_TOKEN);
  await button(page, 'Continue').click();
  await expect(page.getByRole('dialog', { name: 'New run' })).toContainText(/3 files to download, .* of disk is free/);
  await audit(page, 'run with a download');
  await button(page, 'Download and run').click();
  await expect(page.getByText('done', { exact: true })).toBeVisible({ timeout: 60_000 });
  expect(server.seen).toHaveLength(3);

  await goTo(page, 'Benchmarks');
  await expect(row).toContainText('3 of 3 files');
  await audit(page, 'benchmarks');
  await button(page, 'Free the space of NExT-QA').click();
  await button(page, 'Delete the files').click();
  await expect(row).toContainText('0 of 3 files');
});

test('a hub data set goes through the mapping step, and one question’s video is fetched', async ({ hub, launch }) => {
  const table = 'video,question,answer\na.mp4,Is it day?,yes\nb.mp4,Is it night?,no\n';
  hub.serve('some/set', { 'test.csv': table, 'clips/a.mp4': videoOf('a'), 'clips/b.mp4': videoOf('b') });
  const { page } = await launch();
  await goTo(page, 'Benchmarks');
  await button(page, 'Another data set…').click();
  await page.getByLabel('Address').fill('some/set');
  await audit(page, 'import an address');
  await button(page, 'Continue').click();
  await expect(page.getByRole('dialog', { name: 'Download?' })).toContainText('1 file to download');
  await button(page, 'Download').click();
  await expect(page.getByRole('dialog')).toContainText('Is it night?');
  await audit(page, 'preview of a download');
  await acceptPreview(page);

  await expect(page.getByRole('heading', { name: 'Not downloaded yet' })).toBeVisible();
  await audit(page, 'question not downloaded');
  await button(page, 'Download this question’s media…').click();
  await button(page, 'Download').click();
  await expect(page.locator('.pane video')).toBeVisible();
  expect(hub.sent('b.mp4')).toBe(0);
});
