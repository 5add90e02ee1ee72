import { expect } from '@playwright/test';
import { battleRecord, CONTESTANTS, PERSONA, roundRobin } from '../support/arena';
import { type App, button, expectFrames, openTab } from './app';
import { answer, arena, press, test } from './arena';
import { audit } from './audit';
import { activate } from './keyboard';

const NAMES = /kestrel|osprey|heron/;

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

test('no name reaches the page while it could spoil a vote, and answers are inert', async ({ openArena }) => {
  const app = await openArena('Judge', {
    person: null,
    prepare: async (call, step) => {
      await call('arena.ask', { arena, video: '@cart', persona: PERSONA, question: 'What rolls?' });
      await step({ step: 'answer', models: CONTESTANTS, pair: true });
    },
  });
  const { page } = app;
  const fetched: string[] = [];
  page.on('request', (request) => fetched.push(request.url()));
  await page.getByLabel('Your name').waitFor();
  await audit(page, 'who is judging');
  const sent = await tap(app);
  await page.reload();
  await page.getByLabel('Your name').fill('Kim');
  await page.keyboard.press('Enter');
  await expect(answer(page, 'A')).toContainText('<script>alert(1)</script>');
  await expect(page.locator('.corner img, .corner a, .corner script')).toHaveCount(0);
  await expect(page.locator('video[hidden]')).toHaveCount(1);
  await activate(answer(page, 'B').getByRole('button', { name: '0:03' }));
  await expectFrames(page, [130]);
  await press(page, 'a', 1);
  await expect(page.getByText(/^Last: /)).toContainText('wait for 2 more battles');

  // A held key is one vote.
  await page.waitForTimeout(450);
  for (const _repeat of [1, 2, 3]) await page.keyboard.down('g');
  await page.keyboard.up('g');
  await expect(page.getByText(/^2 battles judged/)).toBeVisible();
  await audit(page, 'arena judge with names waiting');
  expect(await sent()).toContain('As [model]');
  expect(await sent()).not.toMatch(NAMES);
  await page.keyboard.press('v');
  await expect(page.getByText(/^Last: /)).toContainText(NAMES);
  await expect(answer(page, 'A')).toContainText('not blind');
  expect(fetched.filter((url) => url.includes('x.png'))).toEqual([]);
});

test('marks outlast another tab, a skip and an undo', async ({ openArena }) => {
  const { page } = await openArena('Judge', { records: roundRobin(1) });
  const expectMarks = async () => {
    await expect(page.getByLabel('Note')).toHaveValue('a bad sign');
    await expect(answer(page, 'B').locator('footer')).toHaveText(/^faultMerit \d on thing 0$/);
    await expect(page.getByRole('group', { name: 'Accuracy' }).getByRole('button', { pressed: true })).toHaveText('A');
    await expect.poll(() => page.evaluate(() => CSS.highlights.get('fault')?.size)).toBe(1);
  };
  await answer(page, 'B').waitFor();
  for (const key of ['>', 'f', 'w', 'n']) await page.keyboard.press(key);
  await page.keyboard.type('a bad sign\n');
  await audit(page, 'arena judge');
  await openTab(page, 'Steps');
  await openTab(page, 'Judge');
  await expectMarks();
  for (const [key, judged] of [
    ['s', 0],
    ['a', 1],
  ] as const) {
    await press(page, key, judged);
    await expect(page.getByLabel('Note')).toHaveValue('');
    await page.reload();
    await answer(page, 'B').waitFor();
    await press(page, 'u', 0);
    await expectMarks();
  }
  await activate(button(page, 'Remove this fault'));
  await expect(answer(page, 'B').locator('footer')).toHaveCount(0);
});

test('a cut-off answer is marked, lines are kept, and Battles shows a vote as it was cast', async ({ openArena }) => {
  const more = { 'model b answer': 'Red\nGreen\nBlue and', answers_cut_off: ['b'] };
  const { page } = await openArena('Judge', { records: [battleRecord('kestrel-9b', 'osprey-2b', more)] });
  const cut = page.locator('.corner', { hasText: 'cut off' });
  expect(await cut.locator('.markdown').innerText()).toBe('Red\nGreen\nBlue and');
  const letter = await cut.locator('.letter').innerText();
  await press(page, letter.toLowerCase(), 1);
  await openTab(page, 'Battles');
  await expect(answer(page, letter).locator('header')).toHaveText(/osprey-2bcut off/);
  await expect(page.getByRole('region', { name: 'Votes' })).toContainText(`Kim ${letter}`);
  await audit(page, 'arena battles');
});
