import { join } from 'node:path';
import { expect, type Page } from '@playwright/test';
import { cli } from '../support/cli';
import { choiceDataset } from '../support/datasets';
import { scratch, write } from '../support/files';
import { withDatabase } from '../support/fixtures';
import { button, openTab, test } from './app';
import { audit } from './audit';
import { activate } from './keyboard';

const seed = (workspace: string) => cli(['import', choiceDataset(scratch(), 3), '--workspace', workspace]);

async function curate(page: Page, tab: string): Promise<void> {
  await page.evaluate(() => {
    location.hash = '#/curate/quiz?tab=review';
  });
  await page.getByLabel('Your name').fill('ann');
  await page.keyboard.press('Enter');
  await expect(button(page, 'ann')).toBeVisible();
  await openTab(page, tab);
}

test('the freeze form and the audit dialog keep what is typed', async ({ launch, workspace }) => {
  await seed(workspace);
  const { page } = await launch();
  await curate(page, 'Release');
  await page.getByLabel('Notes for the data card').fill('The first cut.');
  await openTab(page, 'Audit');
  await activate(button(page, 'Run the audit'));
  await page.getByLabel('Items, at most').fill('2');
  await expect(page.getByRole('dialog')).toContainText('on 2 items');
  await page.reload();
  await activate(button(page, 'Run the audit'));
  await expect(page.getByLabel('Items, at most')).toHaveValue('2');
  await page.keyboard.press('Escape');
  await openTab(page, 'Release');
  await activate(button(page, 'Freeze'));
  await expect(page.getByRole('region', { name: 'Data card' })).toContainText('The first cut.');
  await activate(button(page, /^Next version/));
  await expect(page.getByLabel('Version name')).toHaveValue('v2');
  await expect(page.getByLabel('Notes for the data card')).toHaveValue('');
});

test('an audit that got no answer gives no all-clear', async ({ launch, server, workspace }) => {
  server.answer = () => ({ message: { content: null, refusal: 'Not allowed.' } });
  write(join(workspace, 'models.yaml'), server.config({ m: {} }));
  await seed(workspace);
  await cli(['audit', 'quiz', '--model', 'm', '--workspace', workspace]);
  const { page } = await launch();
  await curate(page, 'Audit');
  await expect(page.getByRole('link', { name: 'Could not be done' })).toHaveCount(3);
  await expect(page.getByText('The model refused: Not allowed.')).toBeVisible();
  await expect(page.getByText('No shortcut found')).toHaveCount(0);
  await audit(page, 'curate audit not done');
});

test('a merge is previewed, made, and taken out after a reload', async ({ launch, workspace }) => {
  await seed(workspace);
  const rows = 'item,question,decision\n0,Question 2?,reject\nq1,,accept\n5,Is it elsewhere?,reject';
  const sheet = write(join(scratch(), 'bob.csv'), rows);
  const app = await launch();
  const { page } = app;
  await curate(page, 'Agreement');
  await app.choose(sheet, () => activate(button(page, 'Merge a file…')));
  await expect(page.getByRole('dialog')).toContainText(
    '1 matched by content (1 under another id), 1 matched by id alone, 1 left out',
  );
  await expect(page.getByRole('row', { name: /Question 2/ })).toContainText('bob rejected');
  await audit(page, 'curate merge preview');
  await activate(button(page, 'Merge'));
  await expect(page.getByRole('table', { name: 'Reviewers' })).toContainText('bob');
  await audit(page, 'curate merged files');
  await page.reload();
  await activate(button(page, 'Take out bob.csv'));
  await expect(page.getByText('Nobody has decided on an item yet')).toBeVisible();
});

test('a finding that quotes a key counts as showing it', async ({ launch, workspace }) => {
  await seed(workspace);
  await cli(['review', 'edit', 'quiz', 'q2', '--question', 'Who turns left?', '--workspace', workspace]);
  const { page } = await launch();
  await curate(page, 'Review');
  const shown = () =>
    withDatabase(workspace, (db) => db.prepare("SELECT item_id FROM shown_keys WHERE person = 'ann'").pluck().all());
  expect(shown()).not.toContain('q2');
  await openTab(page, 'Validate');
  await expect(page.getByText('holds its own answer, "left"')).toBeVisible();
  await expect.poll(shown).toContain('q2');
});
