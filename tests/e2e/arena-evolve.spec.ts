import { expect, type Page } from '@playwright/test';
import { CONTESTANTS, many, scripted } from '../support/arena';
import { button, openTab } from './app';
import { answer, arena, test } from './arena';
import { audit } from './audit';
import { activate, typeInto } from './keyboard';

const harder = (page: Page) => page.getByLabel('Harder question', { exact: true });
const laterRound = (page: Page) =>
  page.getByRole('navigation', { name: 'Lineage' }).getByRole('button', { name: /Round 1/ });

async function confirmAnswers(page: Page): Promise<void> {
  await expect(page.getByRole('dialog')).toContainText('2 requests, about');
  await audit(page, 'arena missing answers');
  await page.keyboard.press('Enter');
}

test('typed faults outlast a reload and reach the examiner, who is asked with W from its list', async ({
  openArena,
  server,
}) => {
  const { page } = await openArena('Evolve', { records: many(4).slice(3) });
  await page.getByLabel('Examiner').selectOption('examiner');
  await typeInto(answer(page, 'A').getByLabel('Faults'), 'Wrong hat');
  await page.reload();
  await expect(answer(page, 'A').getByLabel('Faults')).toHaveValue('Wrong hat');
  await page.getByLabel('Examiner').press('w');
  await expect(page.getByText('Rated no harder')).toBeVisible();
  await expect(answer(page, 'A').getByLabel('Faults')).toHaveValue(/^Wrong hat\n./);
  expect(server.seen[0]).toMatchObject({ model: 'examiner', text: expect.stringMatching(/In answer [AB]: Wrong hat/) });
  server.answer = (seen) => (seen.text.includes('been tried') ? '[New Question]\nAnd then?' : scripted(seen));
  await activate(button(page, 'Propose again W'));
  await expect(harder(page)).toHaveValue('And then?');
  await expect(page.getByRole('list', { name: 'Other questions' })).toContainText('Earlier: Harder');
  await audit(page, 'arena evolve');
});

test('accepting all proposals asks the edit that is on screen', async ({ openArena }) => {
  const { page } = await openArena('Evolve', {
    records: many(1),
    prepare: (_, step) => step({ step: 'evolve', models: ['examiner'] }),
  });
  await harder(page).fill('Harder still: why?');
  await openTab(page, 'Steps');
  await activate(button(page, 'Accept all proposals'));
  await confirmAnswers(page);
  await openTab(page, 'Battles');
  await activate(laterRound(page));
  await expect(page.locator('.asked')).toHaveText('Harder still: why?');
  for (const letter of ['A', 'B']) await expect(answer(page, letter)).toContainText('again');
});

test("an accepted question keeps its frames, and a contestant's failure is shown and retried", async ({
  openArena,
  server,
}) => {
  const { page } = await openArena('Evolve', {
    prepare: async (call, step) => {
      await call('arena.ask', { arena, video: '@cart', persona: '', question: 'What rolls?' });
      await step({ step: 'answer', models: CONTESTANTS.slice(1), pair: true, frames: 2 });
    },
  });
  server.answer = (seen) => (seen.model === 'heron-1b' ? { status: 401 } : scripted(seen));
  await typeInto(harder(page), 'Harder: why?');
  for (const key of ['Escape', 'a']) await page.keyboard.press(key);
  await confirmAnswers(page);
  await expect(laterRound(page)).toContainText('an answer failed');
  await activate(laterRound(page));
  await expect(page.getByRole('alert')).toContainText(/An answer failed.*401/);
  await audit(page, 'arena evolve failed');
  server.answer = scripted;
  await activate(button(page, 'Try again…'));
  await activate(button(page, 'Start'));
  await expect(answer(page, 'A')).toContainText('again');
  expect(new Set(server.seen.map(({ pictures }) => pictures.length))).toEqual(new Set([2]));
});
