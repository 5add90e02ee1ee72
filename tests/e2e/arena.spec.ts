import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, type Page } from '@playwright/test';
import { CONTESTANTS, MODELS, meritOf, scripted, videoFolder } from '../support/arena';
import { readJson, scratch, write } from '../support/files';
import { type App, button, expectFrames, goTo, openTab, test } from './app';
import { audit } from './audit';
import { activate, typeInto } from './keyboard';

const NAMES = /kestrel|osprey|heron/;
const answer = (page: Page, letter: string) => page.getByRole('region', { name: `Answer ${letter}` });

/** Records all that the core sends to the page from now on. In Electron that is tapped where it leaves the main process. */
async function tap({ page, electron }: App): Promise<() => Promise<string>> {
  if (!electron) {
    const bodies: Promise<string>[] = [];
    page.on('response', (response) => response.url().includes('/api/') && bodies.push(response.text().catch(() => '')));
    return async () => (await Promise.all(bodies)).join('\n');
  }
  await electron.evaluate(({ ipcMain }) => {
    const handlers = (ipcMain as unknown as { _invokeHandlers: Map<string, (...args: unknown[]) => unknown> })
      ._invokeHandlers;
    const original = handlers.get('framejudge:call') as (...args: unknown[]) => unknown;
    const sent: string[] = [];
    Object.assign(globalThis, { sent });
    handlers.set('framejudge:call', async (...args) => {
      const result = await original(...args);
      sent.push(JSON.stringify(result));
      return result;
    });
  });
  return () => electron.evaluate(() => (globalThis as unknown as { sent: string[] }).sent.join('\n'));
}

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

/** Presses a key as a person would: not within the instant that a battle appears. */
async function press(page: Page, key: string, judged: number): Promise<void> {
  await page.waitForTimeout(450);
  await page.keyboard.press(key);
  await expect(page.getByText(new RegExp(`^${judged} battles? judged`))).toBeVisible();
}

async function voteForBetter(page: Page, judged: number): Promise<void> {
  const [a = 0, b = 0] = await Promise.all(
    ['A', 'B'].map(async (letter) => meritOf(await answer(page, letter).innerText())),
  );
  await press(page, a > b ? 'a' : 'b', judged);
}

async function ratings(page: Page, board: string, verdicts: number): Promise<string> {
  await page.getByLabel('Judged by').selectOption(board);
  await expect(page.getByText(`from ${verdicts} verdicts`)).toBeVisible();
  return page.getByRole('table', { name: 'Ratings' }).innerText();
}

test('videos, questions, answers, votes, evolution, ratings, export and import', async ({
  launch,
  server,
  workspace,
}) => {
  write(join(workspace, 'models.yaml'), server.config(MODELS));
  server.answer = scripted;
  const app = await launch();
  const { page } = app;
  const fetched: string[] = [];
  page.on('request', (request) => fetched.push(request.url()));

  await app.bringIn(videoFolder(join(scratch(), 'yard')), 'folder');
  await expectNext(page, '1. Ask');
  await openTab(page, 'Judge');
  await expect(page.getByText('Start with the questions.')).toBeVisible();
  await audit(page, 'arena with no battle');
  await startStep(page, 'Simulate users', async () => {
    await typeInto(page.getByLabel('Examiner'), 'exam');
    await typeInto(page.getByLabel('Videos, at most'), '1');
  });
  await expect(page.getByText('3 questions')).toBeVisible();
  await expectNext(page, '2. Answer');
  await openTab(page, 'Videos');
  await page.getByRole('button', { name: /^-boat/ }).click();
  await expect(page.getByText('Cast off!')).toBeVisible();
  await typeInto(page.getByLabel('Persona'), 'a lighthouse painter');
  await typeInto(page.getByLabel('New question'), 'What floats?');
  await page.keyboard.press('Control+Enter');
  await expect(page.getByRole('region', { name: 'Questions' })).toContainText('What floats?');
  await audit(page, 'arena videos');
  await startStep(page, 'Collect answers', async () => {
    for (const model of CONTESTANTS) await activate(page.getByLabel(model), 'Space');
  });
  await expect(page.getByRole('table', { name: 'Work' }).getByText('4 of 4')).toHaveCount(3);
  await expectNext(page, '3. Judge');
  await startStep(page, 'Judge with a model', () => page.getByLabel('Judge', { exact: true }).selectOption('judge'));
  await expect(page.getByText('with 12 verdicts by model judges')).toBeVisible();
  await audit(page, 'arena steps');
  for (const opener of ['Sample a new model in', 'Evolve in batch']) {
    await activate(button(page, opener));
    await audit(page, `arena ${opener}`);
    await page.keyboard.press('Escape');
    await expect(button(page, opener)).toBeFocused();
  }

  // From a fresh page on the judging screen, no name arrives until a vote has been cast.
  await openTab(page, 'Judge');
  await page.getByLabel('Your name').waitFor();
  await audit(page, 'who is judging');
  const sent = await tap(app);
  await page.reload();
  await page.getByLabel('Your name').fill('Kim');
  await page.keyboard.press('Enter');
  await expect(answer(page, 'A')).toContainText('As [model], I see it');
  await expect(answer(page, 'A')).toContainText('<script>alert(1)</script>');
  await expect(page.locator('.corner img, .corner a, .corner script')).toHaveCount(0);
  await expect(page.locator('video[hidden]')).toHaveCount(1);
  const video = await page.locator('.pane-tag:not(.frame-count)').innerText();
  const first = video === '-boat' ? 0 : 100;
  await activate(answer(page, 'B').getByRole('button', { name: '0:03' }));
  await expectFrames(page, [first + 30]);
  for (const key of ['>', '.', 'f']) await page.keyboard.press(key);
  await expect(answer(page, 'B').locator('footer')).toHaveText(/^faultMerit \d\.$/);
  await activate(button(page, 'Remove this fault'));
  await answer(page, 'A').getByText('As [model]').selectText();
  for (const key of ['f', 'w', 'n']) await page.keyboard.press(key);
  await page.keyboard.type('a bad sign\n');
  await audit(page, 'arena judge');
  expect(await sent()).toContain('As [model]');
  expect(await sent()).not.toMatch(NAMES);
  const question = await page.locator('.asked').innerText();
  await voteForBetter(page, 1);
  await expect(page.getByText(/^Last: /)).toContainText(NAMES);
  const rivals = (await page.getByText(/^Last: /).innerText()).match(new RegExp(NAMES, 'g')) ?? [];
  expect(await sent()).toMatch(NAMES);

  // A held key is one vote. An undo brings that battle back, no longer blind.
  await page.waitForTimeout(450);
  for (const _repeat of [1, 2, 3]) await page.keyboard.down('g');
  await page.keyboard.up('g');
  await expect(page.getByText(/^2 battles judged/)).toBeVisible();
  await press(page, 'u', 1);
  await expect(answer(page, 'A')).toContainText('not blind');
  await voteForBetter(page, 2);
  await press(page, 's', 2);
  await expect(page.getByText(/^Skipped/)).toBeVisible();
  await press(page, 'x', 3);

  await openTab(page, 'Evolve');
  await expect(page.getByLabel('Examiner')).toHaveValue('examiner');
  await page.getByLabel('Show').selectOption('voted');
  // The first vote marked a fault, and its battle is the one between the models that it revealed.
  await page
    .getByRole('list', { name: 'Battles' })
    .getByRole('button')
    .filter({ hasText: question })
    .filter({ hasText: rivals[0] })
    .filter({ hasText: rivals[1] })
    .filter({ hasText: video })
    .click();
  await expect(page.locator('.corner textarea', { hasText: 'I see it' })).toHaveCount(1);
  await page.keyboard.press('w');
  await expect(page.getByLabel('Harder question', { exact: true })).toHaveValue(`Harder: ${question}`);
  await expect(answer(page, 'A').getByLabel('Faults')).toHaveValue(/Vague\. In answer [AB]: "As \[model\], I see it/);
  await expect(page.getByRole('row', { name: /Overall difficulty/ })).toContainText('2 →');
  for (const key of ['e', 'Control+a']) await page.keyboard.press(key);
  await page.keyboard.type('Harder still: why?');
  await page.keyboard.press('Escape');
  await page.keyboard.press('a');
  const evolved = page.getByRole('navigation', { name: 'Lineage' }).getByRole('button', { name: /Round 1/ });
  await evolved.waitFor();
  await audit(page, 'arena evolve');
  await activate(evolved);
  for (const letter of ['A', 'B']) await expect(answer(page, letter)).toContainText('again');
  await openTab(page, 'Judge');
  await expect(page.getByText('3 battles judged · 10 left')).toBeVisible();
  await openTab(page, 'Battles');
  await page.getByLabel('Search').fill('Harder still');
  await page.keyboard.press('Enter');
  await expect(page.locator('.asked')).toHaveText('Harder still: why?');
  await page.keyboard.press('v');
  await expect(answer(page, 'A').locator('header')).toContainText(NAMES);
  await audit(page, 'arena battles');
  await openTab(page, 'Agreement');
  await expect(page.getByRole('region', { name: 'judge' })).toContainText('Agrees with Kim66.7%');
  await audit(page, 'arena agreement');

  const out = scratch();
  for (const choice of [/^Everything/, /^Judge folder/]) {
    await activate(button(page, 'Export'));
    await app.choose(out, () => page.getByRole('button', { name: choice }).press('Enter'));
  }
  await expect(page.getByText('Wrote 12 records')).toBeVisible();
  const exported: { qid: string; votes?: { detail: { note?: string; criteria?: object } }[] }[] = readJson(
    join(out, 'yard-battles.json'),
  );
  expect([
    exported.length,
    new Set(exported.map(({ qid }) => qid)).size,
    readdirSync(join(out, 'judge')).length,
  ]).toEqual([13, 4, 12]);
  expect(exported.flatMap(({ votes = [] }) => votes).find(({ detail }) => detail.note)?.detail).toMatchObject({
    note: 'a bad sign',
    criteria: { Accuracy: expect.any(String) },
  });

  await goTo(page, 'Leaderboard');
  const before = [await ratings(page, 'people', 3), await ratings(page, 'model', 12)];
  expect(before[1]).toMatch(/kestrel.*undefeated.*osprey.*heron.*winless/s);
  await expect(page.getByRole('region', { name: 'Head to head' }).locator('rect')).toHaveCount(6);
  await audit(page, 'leaderboard');
  await page.getByLabel('Control for length and Markdown').check();
  await page.getByLabel('Topic').selectOption('sea');
  await expect(page.getByText('from 3 verdicts')).toBeVisible();

  await goTo(page, 'Arena');
  await button(page, 'Remove yard').waitFor();
  await audit(page, 'arenas');
  await button(page, 'Remove yard').click();
  await expect(page.getByText('Two answers, no names')).toBeVisible();
  await audit(page, 'no arena');
  await app.bringIn(join(out, 'yard-battles.json'), 'file');
  await page.locator('.page-header').getByRole('link', { name: 'Leaderboard' }).click();
  expect([await ratings(page, 'people', 3), await ratings(page, 'model', 12)]).toEqual(before);

  const contestants = CONTESTANTS.flatMap((model) => server.callsTo(model));
  expect(contestants).toHaveLength(3 * 4 + 2);
  expect(contestants.filter(({ body }) => JSON.stringify(body).includes('lighthouse'))).toEqual([]);
  expect(fetched.filter((url) => url.includes('x.png'))).toEqual([]);
});
