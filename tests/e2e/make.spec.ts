import { join } from 'node:path';
import { expect, type Page } from '@playwright/test';
import sharp from 'sharp';
import { readLines, scratch, write } from '../support/files';
import { ACTIONS, kitchen, writer } from '../support/making';
import type { Seen } from '../support/model-server';
import { numberedVideo, numbersOn } from '../support/videos';
import { type App, button, expectFrames, goTo, menuItem, openTab, test } from './app';
import { audit } from './audit';
import { look, lookAt } from './curating';
import { activate, typeInto } from './keyboard';

const PRICED = { price: { input: 1, output: 5 } };

async function newDataset(page: Page, name: string, format: string, audits = false): Promise<void> {
  await goTo(page, 'Curate');
  await button(page, 'New dataset').waitFor();
  if (audits) await audit(page, 'curate with no dataset');
  await activate(button(page, 'New dataset'));
  await typeInto(page.getByRole('dialog').getByLabel('Name'), name);
  await page.getByRole('radio', { name: format }).check();
  if (audits) await audit(page, 'new dataset');
  await page.keyboard.press('Enter');
  await page.getByLabel('Your name').fill('Tester');
  await page.keyboard.press('Enter');
  await page.getByText(/^Start with your/).waitFor();
  if (audits) await audit(page, 'make with no media');
}

async function addFile(app: App, path: string): Promise<void> {
  await button(app.page, /^Add (?:videos|pictures|media)/).click();
  await app.choose(path, () => menuItem(app.page, 'A file…').click());
}

async function modelStep(page: Page, title: string, step: string, calls: number): Promise<void> {
  await activate(button(page, title));
  await expect(page.getByRole('dialog')).toContainText(new RegExp(`${calls} requests, .* about \\$0\\.0`));
  await activate(button(page, 'Start'));
  await expect(page.getByRole('row', { name: `${step} by writer` })).toContainText('done');
  await expect(button(page, title)).toBeFocused();
}

const reviewTab = (page: Page) => page.getByRole('link', { name: /^Review \d/ });

async function acceptAll(page: Page): Promise<void> {
  await button(page, 'All in the list').click();
  await menuItem(page, 'Accept all').click();
}

/** Returns the release's folder. */
async function release({ page, choose }: App, dataset: string, audits = false): Promise<string> {
  const out = scratch();
  await openTab(page, 'Release');
  await page.getByLabel('Version name').fill('v1');
  await expect(page.getByText('Validation found no error.')).toBeVisible();
  if (audits) await audit(page, 'release of the next version');
  await activate(button(page, 'Freeze'));
  await choose(out, () => activate(button(page, 'Export…')));
  await button(page, 'Import as a dataset').waitFor();
  if (audits) await audit(page, 'release of a frozen version');
  return join(out, `${dataset}-v1`);
}

async function runOnRelease(page: Page): Promise<void> {
  await button(page, 'Import as a dataset').click();
  await button(page, 'New run').click();
  await button(page, 'Start run').click();
}

/** Reads from the frames which way the numbers run, so it is right only where the video and its key agree. */
async function watcher({ text, pictures }: Seen): Promise<string> {
  const [first = 0, next = 0] = await numbersOn(pictures.slice(0, 2));
  const truth = first < next ? 'counting up' : 'counting down';
  if (text.includes('yes or no')) return text.includes(truth) ? 'yes' : 'no';
  return text.split('\n').find((line) => line.includes(truth)) ?? 'A';
}

test('a clip becomes a conflicting set, questions, a review, a release and a run on it', async ({
  launch,
  server,
  workspace,
}) => {
  write(join(workspace, 'models.yaml'), server.config({ writer: PRICED, watcher: {} }, { active_model: 'watcher' }));
  server.answer = (seen) => (seen.model === 'writer' ? writer(seen) : watcher(seen));
  const app = await launch();
  const { page } = app;
  await newDataset(page, 'counting', 'TempCompass', true);
  await openTab(page, 'Release');
  await activate(page.getByRole('link', { name: 'Make some questions' }));
  await button(page, 'Make a conflicting set').click();
  await app.choose(numberedVideo(join(scratch(), 'count.mp4'), { frames: 30 }), () =>
    button(page, 'Choose clip…').click(),
  );
  await expectFrames(page, [0]);
  for (let frame = 0; frame < 5; frame++) await button(page, 'Next frame').click();
  await button(page, 'From: use the playhead').click();
  await page.getByLabel('To', { exact: true }).fill('2');
  await page.getByLabel('Subject').fill('counter');
  await page.getByLabel('Forwards, it is').fill('counting up');
  await page.getByLabel('Backwards, it is').fill('counting down');
  await button(page, 'Preview').click();
  await expectFrames(page, [5, 20]);
  await audit(page, 'make a conflicting set');
  await button(page, 'Make the videos').click();
  await expect(page.getByLabel('What it does')).toHaveValue('counting up');
  await button(page, 'Write the other formats').click();
  await expect(page.getByRole('dialog')).toContainText('Write those first');
  await audit(page, 'make model step');
  await page.keyboard.press('Escape');

  await button(page, 'Make a conflicting set').click();
  await expect(page.getByText('count-2.mp4, count-2_reverse.mp4')).toBeVisible();
  await button(page, 'Back').click();
  await modelStep(page, 'Write questions', 'questions', 2);
  await audit(page, 'make records and steps');
  await button(page, 'Write the other formats').click();
  await expect(page.getByRole('dialog')).toContainText('Review them first');
  await expect(button(page, 'Start')).toBeDisabled();
  await page.keyboard.press('Escape');
  await reviewTab(page).click();
  // The two videos' replies come in either order.
  await page.getByRole('button', { name: 'What is it doing? count.mp4' }).click();
  await lookAt(page, 'multi-choice/count/direction/0');
  await button(page, 'Reject R').click();
  await page.getByLabel('State').selectOption('unreviewed');
  await expect(page.getByText('Items: 3')).toBeVisible();
  await acceptAll(page);
  await openTab(page, 'Make');
  await modelStep(page, 'Write the other formats', 'formats', 4);
  await reviewTab(page).click();
  await page.getByLabel('State').selectOption('unreviewed');
  await expect(page.getByText('Items: 20')).toBeVisible();
  await acceptAll(page);

  expect(readLines(join(await release(app, 'counting', true), 'items.jsonl'))).toHaveLength(23);
  await runOnRelease(page);
  for (const [task, items] of Object.entries({ 'multi-choice': 3, yes_no: 6, caption_matching: 6 })) {
    await page.getByRole('button', { name: new RegExp(`^${task}`) }).click();
    await expect(page.getByRole('row', { name: /Overall/ })).toContainText(`${items} / ${items}`);
  }
  await goTo(page, 'Runs');
  await expect(page.getByRole('main')).toContainText('watcher');
  await expect(page.getByRole('main')).not.toContainText('writer');
});

test('a video with gaze becomes all ten tasks', async ({ launch, server, workspace }) => {
  write(join(workspace, 'models.yaml'), server.config({ writer: PRICED }));
  server.answer = writer;
  const folder = scratch();
  const { video, gaze } = kitchen(folder);
  const app = await launch();
  const { page } = app;
  await newDataset(page, 'kitchen', 'StreamGaze');
  await addFile(app, video);
  await button(page, 'Generate').click();
  await expect(button(page, 'Generate questions')).toBeDisabled();
  await activate(button(page, 'Find the episodes'));
  await app.choose(gaze, () => button(page, 'Choose gaze…').click());
  await button(page, 'Save').click();
  await button(page, 'Find fixations').click();
  await expect(
    page.getByText('4 fixations in 4 episodes. Dropped: 1 in the dark, 1 across a scene change.'),
  ).toBeVisible();

  await audit(page, 'make gaze');
  await button(page, 'No objects yet, 9.0 to 15.0 s').click();
  await page.getByText('Episode 2 of 4').waitFor();
  await page.keyboard.press(',');
  await page.getByText('Episode 1 of 4').waitFor();
  await typeInto(page.getByLabel('Gazed at'), 'teapot');
  await page.getByLabel('Outside the ring').fill('toaster: Steel, with two slots\nsponge\nbanana');
  await look(page);
  await button(page, 'Save and next').click();
  await expect(page.getByText('Episode 2 of 4')).toBeVisible();
  await modelStep(page, 'List objects', 'objects', 6);
  await expect(page.getByLabel('Gazed at')).toHaveValue('mug: A mug.');
  await modelStep(page, 'Write attributes', 'attributes', 4);
  await audit(page, 'make objects');
  await button(page, 'Actions').click();
  await app.choose(write(join(folder, 'actions.csv'), ACTIONS), () => button(page, 'Import a table…').click());
  await page.getByLabel('Action', { exact: true }).fill('stir the tea');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('list', { name: 'Actions' }).getByRole('listitem').nth(1)).toHaveText(
    '0:12.000stir the tea',
  );
  await audit(page, 'make actions');
  await activate(button(page, 'Generate'));
  await activate(button(page, 'Generate questions'));
  await expect(page.getByRole('list', { name: 'Tasks' }).locator('.count')).toHaveText(Array(10).fill(/^[1-9]/));
  await audit(page, 'make generate');
  await button(page, 'Type').click();
  await page.getByLabel('Question', { exact: true }).fill('What stands beside the mug?');
  await page.getByLabel('Option A').fill('a fork');
  await page.getByLabel('Option B').fill('a spoon');
  await page.getByLabel('B is right').check();
  await button(page, 'Add question').click();
  await expect(page.getByRole('region', { name: 'Items here' })).toContainText('beside the mug');
  await audit(page, 'make type');

  await reviewTab(page).click();
  await acceptAll(page);
  const items = readLines(join(await release(app, 'kitchen'), 'items.jsonl'));
  expect(items.at(-1)).toMatchObject({ question: 'What stands beside the mug?', answer: 'B', end: 12 });
  server.answer = ({ text }) => (text.includes('Alert me') ? 'No' : 'A');
  await runOnRelease(page);
  await expect(page.getByRole('button', { name: /^(?:past|present|proactive)_/ })).toHaveCount(10, { timeout: 60_000 });
  await expect.poll(() => server.seen.length).toBe(10 + items.length);
});

test('a box on a picture becomes a needle', async ({ launch }) => {
  const app = await launch();
  const { page } = app;
  await newDataset(page, 'needles', 'VisualNeedle');
  const picture = sharp({ create: { width: 3000, height: 1000, channels: 3, background: 'tan' } });
  await addFile(app, write(join(scratch(), 'shelf.png'), await picture.png().toBuffer()));
  const shown = (await page.locator('.viewer image').first().boundingBox()) as {
    x: number;
    y: number;
    width: number;
    height: number;
  };
  await page.mouse.move(shown.x + 0.5 * shown.width, shown.y + 0.2 * shown.height);
  await page.mouse.down();
  await page.mouse.move(shown.x + 0.6 * shown.width, shown.y + 0.5 * shown.height);
  await page.mouse.up();
  await page.getByLabel('Question', { exact: true }).fill('What colour is the tin?');
  await page.getByLabel('Answer').fill('tan');
  await button(page, 'Add question').click();
  await expect(page.getByRole('region', { name: 'Items here' })).toContainText('the tin');
  await audit(page, 'make a needle');
  const [{ framejudge }] = readLines(join(await release(app, 'needles'), 'items.jsonl'));
  for (const [side, wanted] of [1500, 200, 1800, 500].entries())
    expect(Math.abs(framejudge.target[side] - wanted)).toBeLessThan(10);

  await openTab(page, 'Make');
  await page.locator('.viewer image').first().waitFor();
  await page.keyboard.press('m');
  await typeInto(page.getByLabel('Question', { exact: true }), 'What colour is it all?');
  await typeInto(page.getByLabel('Answer'), 'tan\n');
  await expect(page.getByRole('region', { name: 'Items here' })).toContainText('it all');
  await openTab(page, 'Release');
  await activate(button(page, 'Changes since v1 (1)'));
  await expect(page.getByRole('list', { name: 'Changes' })).toContainText('What colour is it all?');
  await audit(page, 'release changes');
});

test('an own question is typed by keyboard', async ({ launch }) => {
  const video = numberedVideo(join(scratch(), 'count.mp4'), { frames: 30 });
  const app = await launch();
  const { page } = app;
  const field = (label: string) => page.getByLabel(label, { exact: true });
  await newDataset(page, 'mine', 'Own questions');
  await addFile(app, video);
  await expectFrames(page, [0]);
  for (const _frame of [1, 2]) await activate(button(page, 'Next frame'));
  await typeInto(field('Question'), 'Which way does it count?');
  await typeInto(field('Option A'), 'up');
  await typeInto(field('Option B'), 'down');
  await activate(field('B is right'), 'ArrowUp');
  await audit(page, 'make an own question');
  await activate(button(page, 'Add question'));
  await expect(page.getByRole('region', { name: 'Items here' })).toContainText('Which way');
  expect(readLines(join(await release(app, 'mine'), 'items.jsonl'))).toMatchObject([{ answer: 'A', end: 0.2 }]);
});

test('a VideoAutoBench question is typed by keyboard', async ({ launch }) => {
  const app = await launch();
  const { page } = app;
  const field = (label: string) => page.getByLabel(label, { exact: true });
  await newDataset(page, 'bench', 'VideoAutoBench');
  await addFile(app, numberedVideo(join(scratch(), 'count.mp4'), { frames: 30 }));
  await typeInto(field('Persona'), 'a teacher of arithmetic');
  await typeInto(field('Question'), 'Would this help a class?');
  await typeInto(field('Selected answer'), 'Yes: it counts up.');
  await audit(page, 'make a VideoAutoBench question');
  await typeInto(field('Rejected answer'), 'It is a video.');
  await activate(button(page, 'Add question'));
  await expect(page.getByRole('region', { name: 'Items here' })).toContainText('Would this help');
});
