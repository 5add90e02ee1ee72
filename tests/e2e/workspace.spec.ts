import { readdirSync, rmSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { choiceDataset, numberOf } from '../support/datasets';
import { scratch, write } from '../support/files';
import { button, goTo, importTable, openTab, test } from './app';
import { audit } from './audit';

test('a backup is made, restored and undone, and rescues a workspace that is damaged', async ({
  launch,
  workspace,
}) => {
  const app = await launch();
  const { page } = app;
  await goTo(page, 'Workspace');
  await button(page, 'Back up now').click();
  await expect(page.getByRole('row', { name: /You asked for it/ })).toBeVisible();
  await importTable(app, choiceDataset(scratch(), 3));
  await button(page, 'New run').waitFor();

  await goTo(page, 'Workspace');
  await button(page, 'Restore').click();
  await expect(page.getByRole('row', { name: /Before a restore/ })).toBeVisible();
  await expect(page.getByText(/^Restored the backup of/)).toBeVisible();
  await audit(page, 'workspace');
  await goTo(page, 'Datasets');
  await button(page, 'Open the demo').waitFor();
  await page.keyboard.press('ControlOrMeta+z');
  await expect(page.getByRole('row', { name: /Before a restore/ })).toHaveCount(2);

  const elsewhere = scratch();
  await app.choose(elsewhere, () => button(page, 'Back up to…').click());
  await expect(page.getByText(`Backed up to ${elsewhere}`)).toBeVisible();
  await openTab(page, 'Checks');
  await expect(page.getByRole('row', { name: /^Workspace ok .*1 dataset/ })).toBeVisible();
  await audit(page, 'workspace checks');
  await openTab(page, 'About');
  await expect(page.getByText(/GNU General Public License/)).toBeVisible();
  await audit(page, 'workspace about');
  await app.close();

  for (const part of ['-wal', '-shm']) rmSync(join(workspace, `framejudge.db${part}`), { force: true });
  write(join(workspace, 'framejudge.db'), 'not a database'.repeat(500));
  const again = await launch();
  await expect(again.page.getByRole('alert')).toContainText('damaged');
  await goTo(again.page, 'Workspace');
  await again.choose(join(elsewhere, readdirSync(elsewhere)[0] as string), () =>
    button(again.page, 'Restore a file…').click(),
  );
  await expect(again.page.getByRole('row', { name: /Damaged, and kept/ })).toBeVisible();
  await openTab(again.page, 'Checks');
  await expect(again.page.getByRole('row', { name: /^Workspace ok .*1 dataset/ })).toBeVisible();
});

test('a run that meets damage does not say that it is saved, and the workspace can start empty', async ({
  launch,
  server,
  workspace,
}) => {
  test.skip(process.platform === 'win32', 'Windows does not let an open database be cut.');
  write(join(workspace, 'models.yaml'), server.config({ m: { concurrency: 1 } }, { active_model: 'm' }));
  const app = await launch();
  const { page } = app;
  server.answer = async (seen) => {
    if (numberOf(seen) !== 2) return 'A';
    await expect(page.getByRole('button', { name: 'Pause' })).toBeVisible();
    truncateSync(join(workspace, 'framejudge.db'), 0);
    return 'A';
  };
  await importTable(app, choiceDataset(scratch(), 6));
  await button(page, 'New run').click();
  await page
    .getByRole('dialog')
    .getByRole('button', { name: /^Start/ })
    .click();
  await expect(page.getByRole('main').getByRole('alert')).toContainText('Results since the last backup may be lost');
  await expect(page.getByText(/is saved/)).toHaveCount(0);
  await audit(page, 'run damaged');
  await page.getByRole('link', { name: 'Restore a backup' }).click();
  await expect(button(page, 'Start empty')).toBeVisible();
  await audit(page, 'workspace damaged');
  await button(page, 'Start empty').click();
  await expect(page.getByRole('row', { name: /Damaged, and kept/ })).toBeVisible();
  await goTo(page, 'Datasets');
  await button(page, 'Open the demo').waitFor();
});

test('a restore can be undone when the news of it comes after its reply', async ({ launch }, info) => {
  test.skip(info.project.name === 'electron', 'Only a browser gets events and replies on separate connections.');
  const app = await launch();
  const { page } = app;
  await page.addInitScript(() =>
    Object.defineProperty(EventSource.prototype, 'onmessage', {
      set(listener) {
        this.addEventListener('message', (event: MessageEvent) => setTimeout(listener, 500, event));
      },
    }),
  );
  await page.reload();
  await goTo(page, 'Workspace');
  await button(page, 'Back up now').click();
  await importTable(app, choiceDataset(scratch(), 3));
  await button(page, 'New run').waitFor();
  await goTo(page, 'Workspace');
  await button(page, 'Restore').click();
  const keptStates = page.getByRole('row', { name: /Before a restore/ });
  await expect(keptStates).toHaveCount(1);
  await expect(page.getByText(/^Restored the backup of/)).toBeVisible();
  await page.keyboard.press('ControlOrMeta+z');
  await expect(keptStates).toHaveCount(2);
});
