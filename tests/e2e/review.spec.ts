import { join } from 'node:path';
import { expect } from '@playwright/test';
import sharp from 'sharp';
import { cliJson } from '../support/cli';
import { jsonLines, readLines, scratch, write } from '../support/files';
import { numberedVideo } from '../support/videos';
import { button, expectFrames, goTo, openTab, test } from './app';
import { audit } from './audit';
import { activate } from './keyboard';

test('a faulty set is validated, fixed, audited, reviewed blind and merged', async ({ launch, server, workspace }) => {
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
  server.answer = () => 'B';
  write(join(workspace, 'models.yaml'), server.config({ m: {} }, { active_model: 'm' }));
  const stored = async (id: string) => (await cliJson(['review', 'show', 'draft', id, '--workspace', workspace])).json;
  const app = await launch();
  const { page } = app;
  const editor = page.getByRole('region', { name: 'Editor' });
  const showing = (id: string) => expect(editor.locator('header').getByTitle(id, { exact: true })).toBeVisible();
  await app.bringIn(write(join(folder, 'draft.jsonl'), jsonLines(rows)), 'file');
  await page.getByRole('main').getByRole('link', { name: 'Curate' }).click();
  await page.getByLabel('Your name').fill('ann');
  await page.keyboard.press('Enter');

  await test.step('a finding leads to its item, where the time is set at the playhead', async () => {
    await openTab(page, 'Validate');
    await expect(page.getByText('4 items: 2 errors')).toBeVisible();
    await audit(page, 'curate validate');
    await activate(page.getByRole('link', { name: 'Review 1 item' }));
    await expect(editor.getByRole('alert')).toContainText('ends at 3.00 s');
    await expectFrames(page, [0]);
    await audit(page, 'curate review with a fault');
    await page.keyboard.press('Shift+ArrowRight');
    await expectFrames(page, [10]);
    await page.keyboard.press('o');
    await expect(editor.getByText('Saved', { exact: true })).toBeVisible();
    await expect(editor.getByRole('alert')).toHaveCount(0);
    await expect(editor.getByLabel('End (s)', { exact: true })).toHaveValue('1');
  });

  await test.step('validation follows the typing, and what shows as saved is on disk', async () => {
    await openTab(page, 'Review');
    await expect(page.getByText('Items: 4')).toBeVisible();
    await showing('late');
    await page.keyboard.press('a');
    await expect(editor.getByRole('alert')).toContainText('both say');
    await editor.getByLabel('Option B', { exact: true }).fill('');
    await page.keyboard.press('Enter');
    await expect(editor.getByText('Not saved: an option cannot be empty.')).toBeVisible();
    await editor.getByLabel('Option B', { exact: true }).fill('down');
    await expect(editor.getByRole('alert')).toHaveCount(0);
    await page.keyboard.press('Enter');
    await expect(editor.getByText('Saved', { exact: true })).toBeVisible();
    expect((await stored('twice')).item.source.question).toBe('Where does it start?\nA. left\nB. down\nC. up');
    await editor.getByLabel('Question').fill('Never mind');
    await page.keyboard.press('Escape');
    await expect(editor.getByLabel('Question')).toHaveValue('Where does it start?');
    await page.keyboard.press('r');
    await showing('easy');
    await page.keyboard.press('u');
    await showing('twice');
    await expect(editor.getByRole('img', { name: 'Unreviewed' })).toBeVisible();
    await expect(page.getByRole('list', { name: 'History' })).toContainText('left | down | up');
  });

  await test.step('a target is drawn on the picture', async () => {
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

  await test.step('the audit flags what needs no video, and only the edited item is asked again', async () => {
    await openTab(page, 'Audit');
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

  await test.step('a blind pass hides the key until the answer is in', async () => {
    await openTab(page, 'Review');
    await page.getByLabel('Blind pass').click();
    await expect(editor.getByText('The key is shown once you have answered.')).toBeVisible();
    await showing('twice');
    await expect(button(page, 'Accept A')).toBeDisabled();
    await audit(page, 'curate blind pass');
    await page.keyboard.press('3');
    await expect(editor.getByText('answered “up” blind, which is not the key')).toBeVisible();
    await page.keyboard.press('3');
    await expect(editor.getByText('answered “up” blind', { exact: false })).not.toContainText('not the key');
    await activate(button(page, 'All in the list'));
    await activate(button(page, 'Accept all'));
    await expect(page.getByText('100% reviewed')).toBeVisible();
    await expect(page.getByRole('link', { name: 'All decided. Release it' })).toBeVisible();
  });

  await test.step('another reviewer’s file is merged, and the disagreement settled', async () => {
    await openTab(page, 'Agreement');
    const sheet = write(join(folder, 'bob.csv'), 'item,decision,note\nlate,accept,\neasy,reject,Too easy\n');
    await app.choose(sheet, () => activate(button(page, 'Merge a file…')));
    await expect(page.getByRole('table', { name: 'Agreement' })).toContainText('50.0%');
    await audit(page, 'curate agreement');
    await app.choose(folder, () => button(page, 'Export bob’s review').click());
    await expect(page.getByText('Wrote 2 lines')).toBeVisible();
    expect(readLines(join(folder, 'draft-bob.review.jsonl'))).toMatchObject([{ item: 'late' }, { item: 'easy' }]);
    await button(page, 'Settle them').click();
    await expect(editor.getByRole('list', { name: 'Reviews' })).toContainText('bob rejected: Too easy');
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
});
