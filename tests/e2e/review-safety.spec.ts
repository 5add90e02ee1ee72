// In the review, a key acts only on what has been seen, and nothing typed is lost.
import { expect } from '@playwright/test';
import type { Call } from '../../src/shared/api';
import { choiceDataset } from '../support/datasets';
import { scratch } from '../support/files';
import { button, openTab, test } from './app';
import { audit } from './audit';
import { editorOf, inCore, look, lookAt, nameIs, openAt, reload } from './curating';

const dataset = 'quiz';

const seed = (workspace: string, count: number, more?: (call: Call) => Promise<unknown>) =>
  inCore(workspace, async (call) => {
    await call('datasets.import', { path: choiceDataset(scratch(), count) });
    await nameIs(call, 'ann');
    await more?.(call);
  });
const stored = (workspace: string, item: string) =>
  inCore(workspace, (call) => call('curation.item', { dataset, item }));

test('a digit that is pressed twice or held gives one blind answer, and changes no key', async ({
  launch,
  workspace,
}) => {
  await seed(workspace, 2);
  const { page } = await openAt(launch, 'quiz?blind=on');
  await lookAt(page, 'q0');
  await audit(page, 'curate blind pass');
  await page.keyboard.down('2');
  await expect(page.getByText('answered “right” blind, which is not the key')).toBeVisible();
  await look(page);
  await page.keyboard.down('2');
  await page.keyboard.up('2');
  await page.keyboard.press('2');
  await audit(page, 'curate blind answer');
  expect(await stored(workspace, 'q0')).toMatchObject({ revision: 1, opinions: [{ answer: 'right' }] });
  await page.keyboard.press('c');
  await expect(page.getByLabel('B is the key')).toBeChecked();
});

test('a key just after a decision, or a held one, acts on no item', async ({ launch, workspace }) => {
  await seed(workspace, 3);
  const { page } = await openAt(launch, 'quiz');
  await lookAt(page, 'q0');
  await page.keyboard.down('a');
  await page.keyboard.press('2', { delay: 30 });
  await lookAt(page, 'q1');
  await page.keyboard.down('a');
  await page.keyboard.up('a');
  await button(page, 'Reject R').dblclick();
  await lookAt(page, 'q2');
  const all = await Promise.all(['q0', 'q1', 'q2'].map((id) => stored(workspace, id)));
  expect(all.map(({ state, item }) => `${state} ${item.key}`)).toEqual(['accepted A', 'rejected A', 'unreviewed A']);
});

test('a blind pass shows nobody else’s decisions, also after another tab', async ({ launch, workspace }) => {
  await seed(workspace, 2, (call) =>
    call('curation.decide', { dataset, items: {}, decision: 'reject', reviewer: 'bob' }),
  );
  const { page } = await openAt(launch, 'quiz');
  await lookAt(page, 'q0');
  await page.keyboard.press('b');
  await expect(page.getByText('You have already seen this key')).toBeVisible();
  await openTab(page, 'Agreement');
  await expect(button(page, 'Leave the blind pass')).toBeVisible();
  await audit(page, 'curate tab in a blind pass');
  await openTab(page, 'Review');
  await expect(page.getByLabel('Blind pass')).toBeChecked();
  await lookAt(page, 'q0');
  expect(await page.getByRole('main').innerHTML()).not.toMatch(/rejected|bob|% reviewed|All decided/i);
});

test('an edit and a note outlast a reload, and the note returns with an undo', async ({ launch, workspace }) => {
  await seed(workspace, 2);
  const { page } = await openAt(launch, 'quiz');
  await page.getByLabel('Note').fill('Too dark');
  await page.getByLabel('Question').fill('Half typed');
  await reload(page);
  await expect(page.getByLabel('Question')).toHaveValue('Half typed');
  await lookAt(page, 'q0');
  await page.keyboard.press('f');
  await lookAt(page, 'q1');
  await expect(page.getByLabel('Note')).toHaveValue('');
  expect(await stored(workspace, 'q0')).toMatchObject({
    item: { question: 'Half typed' },
    opinions: [{ note: 'Too dark' }],
  });
  await page.keyboard.press('u');
  await expect(page.getByLabel('Note')).toHaveValue('Too dark');
  await page.keyboard.press('y');
  await expect(editorOf(page).locator('header').getByRole('img', { name: 'Flagged' })).toBeVisible();
});

test('another window’s edit is merged into what is typed, or shown where it clashes', async ({ launch, workspace }) => {
  await seed(workspace, 1);
  const { page } = await openAt(launch, 'quiz');
  const bobWrites = (options: string[]) =>
    inCore(workspace, (call) => call('curation.edit', { dataset, item: 'q0', edit: { options }, reviewer: 'bob' }));
  await page.getByLabel('Option A', { exact: true }).fill('west');
  await bobWrites(['left', 'east']);
  await expect(page.getByLabel('Option B', { exact: true })).toHaveValue('east');
  await bobWrites(['port', 'east']);
  await expect(page.getByText('The option A has since been changed to “port”.')).toBeVisible();
  await audit(page, 'curate clashing edits');
  await button(page, 'Keep mine').click();
  await expect(editorOf(page).getByText('Saved', { exact: true })).toBeVisible();
  expect((await stored(workspace, 'q0')).item.source.question).toBe('Question 0?\nA. west\nB. east');
});

test('a list that is opened far down scrolls to its item, and goes on from there', async ({ launch, workspace }) => {
  await seed(workspace, 1300);
  const { page } = await openAt(launch, 'quiz?item=q1199');
  const selected = page.locator('.list-row[aria-current=true]');
  await expect(selected).toBeInViewport();
  await lookAt(page, 'q1199');
  await page.keyboard.press('a');
  await lookAt(page, 'q1200');
  await page.evaluate(() => location.assign('#/datasets/quiz?item=q1100'));
  await expect(selected).toContainText('Question 1100?');
  await page.keyboard.press('k');
  await expect(selected).toContainText('Question 1099?');
  await expect(selected).toBeInViewport();
});

test('edits that are typed faster than they are saved all stand', async ({ launch, workspace }) => {
  await seed(workspace, 4);
  const { page } = await openAt(launch, 'quiz');
  for (const [index, delay] of [0, 10, 30].entries()) {
    await lookAt(page, `q${index}`);
    for (const key of ['2', '1', '2', 'e', 'End', ...' Be sure.', 'Enter', 'a'])
      await page.keyboard.press(key, { delay });
    await lookAt(page, `q${index + 1}`);
    expect(await stored(workspace, `q${index}`)).toMatchObject({
      state: 'accepted',
      item: { key: 'B', question: `Question ${index}? Be sure.` },
    });
  }
});
