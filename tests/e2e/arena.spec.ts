import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, type Page } from '@playwright/test';
import { CONTESTANTS, many, roundRobin } from '../support/arena';
import { scratch, write } from '../support/files';
import { button, goTo, menuItem, openTab } from './app';
import { arena, test } from './arena';
import { audit } from './audit';
import { activate, typeInto } from './keyboard';

/** By keyboard, from the button that opens its dialog and back to it. */
async function startStep(page: Page, opener: string, fill: () => Promise<unknown>): Promise<void> {
  await openTab(page, 'Steps');
  await activate(button(page, opener));
  await fill();
  await expect(page.getByRole('dialog')).toContainText(/\d requests?, about/);
  await audit(page, `arena ${opener}`);
  await page.keyboard.press('Control+Enter');
  await expect(button(page, opener)).toBeFocused();
}

const expectNext = (page: Page, step: string) => expect(page.locator('[aria-current=step]')).toContainText(step);

async function ratings(page: Page, board: string, verdicts: number): Promise<string> {
  await page.getByLabel('Judged by').selectOption(board);
  await expect(page.getByText(`from ${verdicts} verdicts`)).toBeVisible();
  return page.getByRole('table', { name: 'Ratings' }).innerText();
}

test('the steps lead from videos to verdicts', async ({ openArena }) => {
  const { page } = await openArena('Judge');
  await expect(page.getByText('Start with the questions.')).toBeVisible();
  await audit(page, 'arena with no battle');
  await startStep(page, 'Simulate users', async () => {
    await typeInto(page.getByLabel('Examiner'), 'exam');
    await typeInto(page.getByLabel('Videos, at most'), '1');
  });
  await expect(page.getByText('3 questions')).toBeVisible();
  await expectNext(page, '2. Answer');
  await startStep(page, 'Collect answers', async () => {
    for (const model of CONTESTANTS) await activate(page.getByLabel(model), 'Space');
  });
  await expect(page.getByRole('table', { name: 'Work' }).getByText('3 of 3')).toHaveCount(3);
  await expectNext(page, '3. Judge');
  await startStep(page, 'Judge with a model', () => page.getByLabel('Judge', { exact: true }).selectOption('judge'));
  await expect(page.getByText('with 9 verdicts by model judges')).toBeVisible();
  await audit(page, 'arena steps');
});

test("a step's dialog keeps what was entered", async ({ openArena }) => {
  const { page } = await openArena('Steps', { records: many(1) });
  for (const opener of ['Sample a new model in', 'Evolve many']) {
    await activate(button(page, opener));
    await typeInto(page.getByLabel('Battles, at most'), '7');
    await audit(page, `arena ${opener}`);
    await page.keyboard.press('Escape');
    await expect(button(page, opener)).toBeFocused();
  }
  await page.reload();
  await activate(button(page, 'Evolve many'));
  await expect(page.getByLabel('Battles, at most')).toHaveValue('7');
});

test('a typed question stays with its video, and is signed by its writer', async ({ openArena }) => {
  const { page } = await openArena('Videos', { person: null });
  const choose = (video: RegExp) => page.getByRole('button', { name: video }).click();
  await choose(/^-boat/);
  await expect(page.getByText('Cast off!')).toBeVisible();
  await activate(button(page, 'Write a question'));
  await page.keyboard.type('Kim\n');
  await typeInto(page.getByLabel('Persona'), 'a painter');
  await typeInto(page.getByLabel('New question'), 'What floats?');
  await choose(/^@cart/);
  await expect(page.getByLabel('New question')).toHaveValue('');
  await page.reload();
  await choose(/^-boat/);
  await expect(page.getByLabel('New question')).toHaveValue('What floats?');
  await page.getByLabel('New question').press('Control+Enter');
  await expect(page.getByRole('region', { name: 'Questions' })).toContainText('What floats?a painter · written by Kim');
  await audit(page, 'arena videos');
});

test('a merge is previewed, and can be undone after a reload', async ({ openArena }) => {
  const { page, choose } = await openArena('Steps', { records: many(1) });
  const path = write(join(scratch(), 'other.csv'), 'left,right,winner,judge\nx,y,left,Lee\nx,y,tie,Lee\n');
  await activate(button(page, 'Merge in'));
  await choose(path, () => menuItem(page, /^A file/).press('Enter'));
  await expect(page.getByRole('dialog')).toContainText(
    /No question, battle or vote of it.*Adds 2 battles, 2 votes by Lee/,
  );
  await audit(page, 'arena merge preview');
  await activate(button(page, 'Merge'));
  await expect(page.getByText('Added 2 battles').first()).toBeVisible();
  await page.reload();
  await openTab(page, 'Steps');
  await expect(page.getByRole('region', { name: '3. Judge' })).toContainText('2 votes');
  await audit(page, 'arena merges');
  await page.waitForTimeout(450);
  await activate(button(page, 'Undo merge'));
  await expect(page.getByRole('region', { name: '3. Judge' })).toContainText('0 votes');
});

test('an arena is rated, exported, removed and imported with the same ratings', async ({ openArena }) => {
  const app = await openArena('Agreement', {
    records: roundRobin(2).map((record, index) => ({
      ...record,
      video_id: index < 3 ? '-boat' : '@cart',
      ...(index < 2 && { winner: 'model_a', judge: ['Kim', 'Lee'][index] }),
    })),
    prepare: (_, step) => step({ step: 'judge', models: ['judge'] }),
  });
  const { page } = app;
  await expect(page.getByRole('region', { name: 'People' })).toContainText('No battle has two people’s votes yet');
  await expect(page.getByRole('region', { name: 'judge' })).toContainText('Agrees with people100.0%');
  await audit(page, 'arena agreement');
  const out = scratch();
  for (const choice of [/^Everything/, /^Judge folder/]) {
    await activate(button(page, 'Export'));
    await app.choose(out, () => menuItem(page, choice).press('Enter'));
  }
  await expect(page.getByText('Wrote 6 records')).toHaveCount(2);
  expect(readdirSync(join(out, 'judge'))).toHaveLength(6);

  await goTo(page, 'Leaderboard');
  const before = [await ratings(page, 'people', 2), await ratings(page, 'model', 6)];
  expect(before[1]).toMatch(/kestrel.*undefeated.*osprey.*heron.*winless/s);
  await expect(page.getByRole('region', { name: 'Head to head' }).locator('rect')).toHaveCount(6);
  await audit(page, 'leaderboard');
  await page.getByLabel('Control for length and Markdown').check();
  await page.getByLabel('Topic').selectOption('sea');
  await expect(page.getByText('from 3 verdicts')).toBeVisible();

  await goTo(page, 'Arena');
  await button(page, `Remove ${arena}`).waitFor();
  await audit(page, 'arenas');
  await button(page, `Remove ${arena}`).click();
  await expect(page.getByText('Two answers, no names')).toBeVisible();
  await audit(page, 'no arena');
  await app.bringIn(join(out, 'yard-battles.json'), 'file');
  await page.locator('.page-header').getByRole('link', { name: 'Leaderboard' }).click();
  expect([await ratings(page, 'people', 2), await ratings(page, 'model', 6)]).toEqual(before);
});
