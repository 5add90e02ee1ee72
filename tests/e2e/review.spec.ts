import { join } from 'node:path';
import { expect } from '@playwright/test';
import sharp from 'sharp';
import type { Call } from '../../src/shared/api';
import { jsonLines, readLines, scratch, write } from '../support/files';
import { numberedVideo } from '../support/videos';
import { button, expectFrames, goTo, menuItem, openTab, test } from './app';
import { audit } from './audit';
import { editorOf, inCore, look, lookAt, nameIs, openAt } from './curating';
import { activate } from './keyboard';

const dataset = 'draft';

/** Four items, of which two have a fault. */
async function seed(workspace: string, more: (call: Call) => Promise<unknown> = (call) => nameIs(call, 'ann')) {
  const folder = scratch();
  numberedVideo(join(folder, 'clip.mp4'), { frames: 30 });
  await sharp({ create: { width: 400, height: 300, channels: 3, background: 'teal' } }).toFile(join(folder, 'p.png'));
  const row = (id: string, question: string, more = {}) => ({
    id,
    media: 'clip.mp4',
    question,
    options: ['left', 'right'],
    answer: 'A',
    ...more,
  });
  const rows = [
    row('late', 'Where does it end?', { end: 12 }),
    row('twice', 'Where does it start?', { options: ['left', 'Left', 'up'] }),
    row('easy', 'Which hand wears the watch?', { answer: 'B' }),
    row('picture', 'Where is the pin?', { media: 'p.png' }),
  ];
  await inCore(workspace, async (call) => {
    await call('datasets.import', { path: write(join(folder, 'draft.jsonl'), jsonLines(rows)) });
    await more(call);
  });
}

test('a finding leads to its item, where the time is set at the playhead', async ({ launch, workspace }) => {
  await seed(workspace);
  const { page } = await openAt(launch, 'draft?tab=validate');
  const editor = editorOf(page);
  await expect(page.getByText('4 items: 2 errors')).toBeVisible();
  await audit(page, 'curate validate');
  await activate(page.getByRole('link', { name: 'Review 1 item' }));
  await expect(editor.getByRole('alert')).toContainText('ends at 3.00 s');
  await expectFrames(page, [0]);
  await audit(page, 'curate review with a fault');
  await page.keyboard.press('Shift+ArrowRight');
  await expectFrames(page, [10]);
  await look(page);
  await page.keyboard.press('o');
  await expect(editor.getByText('Saved', { exact: true })).toBeVisible();
  await expect(editor.getByRole('alert')).toHaveCount(0);
  await expect(editor.getByLabel('End (s)', { exact: true })).toHaveValue('1');
});

test('validation follows the typing, and what shows as saved is on disk', async ({ launch, workspace }) => {
  await seed(workspace);
  const { page } = await openAt(launch, 'draft');
  const editor = editorOf(page);
  await expect(page.getByText('Items: 4')).toBeVisible();
  await lookAt(page, 'late');
  await page.keyboard.press('a');
  await expect(editor.getByRole('alert')).toContainText('both say');
  await editor.getByLabel('Option B', { exact: true }).fill('');
  await page.keyboard.press('Enter');
  await expect(editor.getByText('Not saved: an option cannot be empty.')).toBeVisible();
  await editor.getByLabel('Option B', { exact: true }).fill('down');
  await expect(editor.getByRole('alert')).toHaveCount(0);
  await page.keyboard.press('Enter');
  await expect(editor.getByText('Saved', { exact: true })).toBeVisible();
  const { item } = await inCore(workspace, (call) => call('curation.item', { dataset, item: 'twice' }));
  expect(item.source.question).toBe('Where does it start?\nA. left\nB. down\nC. up');
  await editor.getByLabel('Question').fill('Never mind');
  await page.keyboard.press('Escape');
  await expect(editor.getByLabel('Question')).toHaveValue('Where does it start?');
  await page.keyboard.press('r');
  await lookAt(page, 'easy');
  await page.keyboard.press('u');
  await lookAt(page, 'twice');
  await expect(editor.getByRole('img', { name: 'Unreviewed' })).toBeVisible();
  await expect(page.getByRole('list', { name: 'History' })).toContainText('left | down | up');
});

test('a target is drawn on the picture', async ({ launch, workspace }) => {
  await seed(workspace);
  const { page } = await openAt(launch, 'draft');
  const editor = editorOf(page);
  await page.getByRole('list', { name: 'Items' }).getByText('Where is the pin?').click();
  await button(page, /^Draw the target/).click();
  const box = await page.getByRole('img', { name: 'p.png' }).boundingBox();
  const [x, y] = [(box?.x ?? 0) + (box?.width ?? 0) / 2, (box?.y ?? 0) + (box?.height ?? 0) / 2];
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + 60, y + 40);
  await page.mouse.up();
  await expect(editor.getByText(/^200, 150, 2\d\d, 1\d\d$/)).toBeVisible();
  for (const key of ['d', 'm']) await page.keyboard.press(key);
  await expect(editor.getByText('0, 0, 400, 300')).toBeVisible();
  await audit(page, 'curate review of a picture');
});

test('the audit flags what needs no video, and only the edited item is asked again', async ({
  launch,
  server,
  workspace,
}) => {
  server.answer = () => 'B';
  write(join(workspace, 'models.yaml'), server.config({ m: {} }, { active_model: 'm' }));
  await seed(workspace, async (call) => {
    await nameIs(call, 'ann');
    await call('curation.edit', { dataset, item: 'late', edit: { end: 1 } });
    await call('curation.edit', { dataset, item: 'twice', edit: { options: ['left', 'down', 'up'] } });
  });
  const { page } = await openAt(launch, 'draft?tab=audit');
  const editor = editorOf(page);
  await activate(button(page, 'Run the audit'));
  await expect(page.getByRole('dialog')).toContainText('12 requests');
  await audit(page, 'curate audit dialog');
  await activate(button(page, 'Start audit'));
  await expect(
    page.getByRole('table', { name: 'Accuracy' }).getByRole('link', { name: '25.0%', exact: true }),
  ).toHaveCount(3);
  await expect(page.getByRole('list', { name: 'Findings' }).getByRole('listitem')).toHaveText([
    /Which hand.*m got it right with no video/,
  ]);
  await audit(page, 'curate audit');
  await activate(button(page, 'Flag all'));
  await page.getByRole('link', { name: 'Open', exact: true }).click();
  await expect(editor.getByRole('list', { name: 'Reviews' })).toContainText('audit flagged');
  const asked = server.seen.length;
  await editor.getByLabel('Question').fill('Which hand moves first?');
  await page.keyboard.press('Enter');
  await expect(page.getByText('stale reply')).toHaveCount(3);
  await audit(page, 'curate review with answers');
  await button(page, /^Ask .* again$/)
    .first()
    .click();
  await expect(page.getByText('stale reply')).toHaveCount(2);
  expect(server.seen.slice(asked).map(({ text }) => text)).toEqual([
    expect.stringContaining('Which hand moves first?'),
  ]);
});

test('a repair asks for the name that signs it', async ({ launch, workspace }) => {
  await seed(workspace, async () => {});
  const { page } = await openAt(launch, 'draft?tab=validate&rule=duplicate-options');
  await button(page, /repeat/i)
    .last()
    .click();
  await page.getByRole('dialog').getByLabel('Your name').fill('cy');
  await audit(page, 'curate name prompt');
  await page.keyboard.press('Enter');
  await expect(button(page, 'Undo').first()).toBeEnabled();
  // The button may move as the header settles, and then the pointer is no longer on it.
  await expect(async () => {
    await page.mouse.move(0, 0);
    await button(page, 'Undo').first().hover();
    await expect(page.getByRole('tooltip')).toHaveText('Undo: Dropped 1 repeated option', { timeout: 3000 });
  }).toPass({ timeout: 30_000 });
});

test('another reviewer’s file is merged, and the disagreement settled', async ({ launch, workspace }) => {
  const folder = scratch();
  await seed(workspace);
  const app = await openAt(launch, 'draft');
  const { page } = app;
  const editor = editorOf(page);
  await activate(button(page, 'All in the list'));
  await menuItem(page, 'Accept all').press('Enter');
  await expect(page.getByRole('link', { name: 'All decided. Release it' })).toBeVisible();
  await openTab(page, 'Agreement');
  const sheet = write(join(folder, 'bob.csv'), 'item,decision,note\nlate,accept,\neasy,reject,Too easy\n');
  await app.choose(sheet, () => activate(button(page, 'Merge a file…')));
  await activate(button(page, 'Merge'));
  await expect(page.getByRole('table', { name: 'Agreement' })).toContainText('50.0%');
  await audit(page, 'curate agreement');
  await app.choose(folder, () => button(page, 'Export bob’s review').click());
  await expect(page.getByText('Wrote 2 lines')).toBeVisible();
  expect(readLines(join(folder, 'draft-bob.review.jsonl'))).toMatchObject([{ item: 'late' }, { item: 'easy' }]);
  await button(page, 'Settle them').click();
  await expect(editor.getByRole('list', { name: 'Reviews' })).toContainText('bob rejected: Too easy');
  await look(page);
  await page.keyboard.press('r');
  await expect(page.getByText('Nothing is waiting here')).toBeVisible();
  await activate(button(page, 'ann'));
  await page.getByLabel('Your name').fill('cy');
  await audit(page, 'who is working');
  await page.keyboard.press('Enter');
  await expect(button(page, 'cy')).toBeFocused();
  await goTo(page, 'Curate');
  await expect(page.getByRole('row', { name: /^draft/ })).toContainText('100% reviewed');
  await audit(page, 'curate datasets');
});
