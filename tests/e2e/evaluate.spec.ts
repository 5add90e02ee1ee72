import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, type Page } from '@playwright/test';
import { cli } from '../support/cli';
import { choiceDataset, numberOf, tempCompassFolder } from '../support/datasets';
import { filesHolding, REFERENCE, readJson, scratch, write } from '../support/files';
import { type Answer, type ModelServer, NEVER } from '../support/model-server';
import { numberedVideo, numberOn } from '../support/videos';
import { type App, button, expectFrames, goTo, importTable, menuItem, numbersShown, openTab, test } from './app';
import { audit } from './audit';

const KEY = 'sk-typed-81d3c2';
const status = (page: Page, name: string) =>
  expect(page.locator('.page-header .tag')).toHaveText(name, { timeout: 60_000 });

async function addModel(page: Page, server: ModelServer, name: string): Promise<void> {
  await goTo(page, 'Models');
  await button(page, 'Add a model').click();
  await page.getByLabel('Name', { exact: true }).fill(name);
  await page.getByLabel('Model id').fill(name);
  await page.getByLabel('Server address').fill(server.url);
  await page.getByLabel('API key').fill(server.key ?? '');
  await button(page, 'Save and test connection').click();
  await expect(page.getByText(/Connected in/)).toBeVisible();
}

async function startRun(page: Page, choices: Record<string, string> = {}): Promise<void> {
  await goTo(page, 'Runs');
  await button(page, 'New run').click();
  for (const [label, value] of Object.entries(choices))
    await page.getByRole('dialog').getByLabel(label, { exact: true }).selectOption(value);
  await button(page, 'Start run').click();
}

/** Right on the first video, and the same answer to its reverse. */
const aboutCarts: ModelServer['answer'] = async ({ model, text, pictures }) => {
  if (model === 'judge') return 'Answer: A';
  if (/Write a caption/.test(text)) return 'A cart rolls left.';
  if (/yes or no/.test(text)) return /left/.test(text) ? 'Yes' : 'No';
  return `<img src="/x" onerror="alert(1)"> It rolls left. ${await numberOn(pictures[0] as Buffer)}`;
};

/** A finished, judged run on the carts, open on its scores. */
async function openFinishedRun(launch: () => Promise<App>, server: ModelServer, workspace: string): Promise<App> {
  server.answer = aboutCarts;
  write(join(workspace, 'models.yaml'), server.config({ mine: {}, judge: {} }));
  const path = tempCompassFolder(join(scratch(), 'carts'));
  numberedVideo(join(path, 'videos/17.mp4'), { frames: 20, from: 300 });
  await cli(['run', path, '--model', 'mine', '--judge-model', 'judge', '--workspace', workspace]);
  const app = await launch();
  await goTo(app.page, 'Runs');
  await app.page.getByRole('link', { name: 'mine', exact: true }).click();
  return app;
}

test('from a dropped folder to its scores', async ({ launch, server, workspace }) => {
  const app = await launch();
  const { page } = app;
  server.key = KEY;
  server.answer = aboutCarts;

  await expect(button(page, 'Open the demo')).toBeVisible();
  await audit(page, 'welcome');
  await app.bringIn(tempCompassFolder(join(scratch(), 'carts')), 'folder');
  await expect(page.getByRole('heading', { name: 'carts' })).toBeVisible();
  await expectFrames(page, [0]);
  await page.keyboard.press('ArrowDown');
  await expectFrames(page, [100]);

  await audit(page, 'questions');
  await openTab(page, 'Missing media');
  await expect(page.getByRole('list', { name: 'Media files' })).toContainText('17.mp4');
  await audit(page, 'missing media');
  const drive = scratch();
  numberedVideo(join(drive, '17.mp4'), { frames: 20, from: 300 });
  await app.choose(drive, () => button(page, 'Relink from a folder…').click());
  await expect(page.getByRole('dialog', { name: 'Link these files?' })).toContainText(join(drive, '17.mp4'));
  await audit(page, 'relink preview');
  await button(page, 'Link 1 file').click();
  await expect(page.getByText('1 file found, 0 still missing.')).toBeVisible();

  await addModel(page, server, 'judge');
  await addModel(page, server, 'mine');
  await expect(page.getByLabel('API key')).toHaveValue('');
  await startRun(page, { Model: 'mine', Judge: 'judge' });
  await status(page, 'done');
  await expect(page.getByRole('button', { name: /^captioning/ })).toContainText('66.7%');
  await expect(page.getByRole('row', { name: /object motion/ })).toContainText('2 / 3');
  await expect(page.getByRole('region', { name: 'Set accuracy' })).toContainText('0.0%');
  await expect(page.locator('.figure circle')).toHaveCount(3);
  await audit(page, 'scores');
  const out = scratch();
  await button(page, 'Export').click();
  await app.choose(out, () => menuItem(page, 'All result files…').click());
  await expect(page.getByText(/Wrote 9 files/)).toBeVisible();
  expect(readJson(join(out, 'merged_result.json')).captioning['900_reverse'].direction[0].rating).toBe(0);

  expect(await app.close()).not.toMatch(/GLib-GObject|SharpElectronLinux/);
  expect([...filesHolding(workspace, KEY), ...filesHolding(out, KEY)]).toEqual([]);
});

test('the scores are saved as a table and as plots', async ({ launch, server, workspace }) => {
  const app = await openFinishedRun(launch, server, workspace);
  const { page } = app;
  const saved = async (choice: string) => {
    await button(page, 'Save').click();
    return readFileSync(await app.download(() => menuItem(page, choice).click()));
  };
  expect((await saved('Table as CSV')).toString()).toContain('multi-choice,subgroup,object motion,66.7');
  expect((await saved('Plot as SVG')).toString()).toMatch(/^<svg.*object motion/s);
  expect((await saved('Plot as PNG')).subarray(1, 4).toString()).toBe('PNG');
});

test('a score leads to its items, frames and conflicting sets', async ({ launch, server, workspace }) => {
  const { page } = await openFinishedRun(launch, server, workspace);
  await page.getByRole('link', { name: 'object motion' }).click();
  await page.getByLabel('Outcome', { exact: true }).selectOption('wrong');
  await expect(page.getByRole('region', { name: 'Outcome and why' })).toContainText(
    'uses the words of option A. The key is B. rolling right.',
  );
  await expect(page.getByRole('region', { name: 'Raw reply' })).toContainText(
    '<img src="/x" onerror="alert(1)"> It rolls left. 100',
  );
  await expect(page.getByRole('region', { name: 'Prompt sent' })).toContainText(
    'Please directly give the best option:',
  );
  await expect
    .poll(() => numbersShown(page.locator('.filmstrip img')))
    .toEqual([100, 107, 114, 121, 128, 135, 142, 149]);
  await page.getByRole('img', { name: 'Frame sent at 2.80 s' }).click();
  await expectFrames(page, [128]);
  await audit(page, 'results');

  await openTab(page, 'Scores');
  await page.getByRole('link', { name: /got one answer for opposite videos/ }).click();
  await expect(page.getByLabel(/Only where a model gave one answer/)).toBeChecked();
  await expect(page.getByRole('region', { name: 'Question on 900_reverse.mp4' })).toContainText(
    /rolling right key.*mineA\. rolling leftsame/,
  );
  await expectFrames(page, [0, 100]);
  await audit(page, 'conflicting sets');
});

test('own questions: watch, pause, resume, cancel, and retry only the failures', async ({
  launch,
  server,
  workspace,
}) => {
  write(join(workspace, 'models.yaml'), server.config({ m: { concurrency: 1, max_retries: 0 } }));
  const app = await launch();
  const { page } = app;
  const gate = Promise.withResolvers<Answer>();
  server.answer = (seen) => [{ status: 500 }, 'A', 'B', gate.promise, 'A'][numberOf(seen)] ?? NEVER;
  await importTable(app, choiceDataset(scratch(), 8));
  await expect(page.getByRole('heading', { name: 'quiz' })).toBeVisible();
  await startRun(page);
  await openTab(page, 'Results');
  const rows = page.getByRole('list', { name: 'Results' }).getByRole('button');
  await expect(rows).toHaveCount(3);
  await expect(page.getByRole('region', { name: 'Outcome and why' })).toContainText('HTTP 500');

  await audit(page, 'run under way');
  await button(page, 'Pause').click();
  await status(page, 'pausing');
  gate.resolve('A');
  await status(page, 'paused');
  await expect(rows).toHaveCount(4);
  await button(page, 'Resume').click();
  await expect.poll(() => server.seen.length).toBe(6);
  await button(page, 'Cancel').click();
  await status(page, 'cancelled');

  server.answer = () => 'A';
  await button(page, 'Resume').click();
  await status(page, '1 failed');
  await button(page, 'Retry 1 failure').click();
  await openTab(page, 'Scores');
  await expect(page.getByRole('row', { name: /Overall/ })).toContainText('7 / 8');
  expect(server.seen.map(numberOf)).toEqual([0, 1, 2, 3, 4, 5, 5, 6, 7, 0]);

  await goTo(page, 'Runs');
  await button(page, 'Remove quiz-m').click();
  await expect(page.getByText('No runs yet')).toBeVisible();
  await audit(page, 'no runs');
  await page.keyboard.press('ControlOrMeta+z');
  await expect(page.getByRole('row', { name: /87\.5%/ })).toBeVisible();
  await audit(page, 'runs');
});

test('bad input is named, and results come from the command line and from files', async ({
  launch,
  server,
  workspace,
}) => {
  write(join(workspace, 'models.yaml'), server.config({ locked: { api_key_env: 'FJ_NOT_SET' }, m: {} }));
  const app = await launch();
  const { page } = app;
  await app.bringIn(write(join(scratch(), 'yes_no.json'), '{"1": {\n"action": [}'), 'file');
  await expect(page.getByRole('alert')).toContainText('yes_no.json, line 2');
  await goTo(page, 'Runs');
  await expect(page.getByText('No runs yet')).toBeVisible();
  await cli(['run', choiceDataset(scratch(), 2), '--model', 'm', '--workspace', workspace]);
  await expect(page.getByRole('row', { name: /100\.0%/ })).toBeVisible();
  await button(page, 'New run').click();
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('FJ_NOT_SET is not set');
  await audit(page, 'new run with a fault');
  await page.keyboard.press('Escape');

  const rows = 'media,question,A,B,answer\nup.mp4,Up?,yes,no,A\nup.mp4,Down?,yes,no,Q';
  await importTable(app, write(join(scratch(), 'faulty.csv'), rows));
  await expect(page.getByText('Imported 2 questions. 1 media file is missing.')).toBeVisible();
  await expect(page.getByRole('list', { name: 'Problems' })).toContainText('faulty.csv');
  await audit(page, 'problems');
  await goTo(page, 'Datasets');
  await expect(page.getByRole('row', { name: /faulty/ })).toContainText('1 missing');
  await audit(page, 'datasets');

  // Prediction files need no video and no model.

  const entry = { question: 'Up?\nA. up\nB. down', answer: 'A. up' };
  const file = write(join(scratch(), 'theirs/multi-choice.json'), {
    v: {
      direction: [
        { ...entry, prediction: 'I pick **A**.' },
        { ...entry, prediction: 'A' },
      ],
    },
  });
  await app.bringIn(file, 'file');
  await expect(page.getByRole('row', { name: /Overall/ })).toContainText('2 / 2');
  await page.getByLabel('Reader').selectOption('official');
  await expect(page.getByRole('row', { name: /Overall/ })).toContainText('1 / 2');
});

test('the demo is one click away', async ({ launch }) => {
  test.skip(Boolean(process.env.FRAMEJUDGE_TESTS_PACKAGE), 'The packaged app is about to draw the demo.');
  const app = await launch();
  const { page } = app;
  await button(page, 'Open the demo').click();
  await expect(page.locator('video')).toHaveCount(2, { timeout: 200_000 });
  await expect(page.getByRole('list', { name: 'Answers' }).first().getByRole('link')).toHaveCount(3);

  await goTo(page, 'Arena');
  await page.getByRole('link', { name: 'demo-arena' }).click();
  await page.getByLabel('Your name').fill('Kim');
  await page.keyboard.press('Enter');
  await expect(page.getByText('0 battles judged · 45 left')).toBeVisible();
  await openTab(page, 'Evolve');
  await button(page, 'Propose W').click();
  await button(page, 'Accept A').click();
  await expect(page.getByRole('navigation', { name: 'Lineage' })).toContainText('Round 1 · difficulty 2');
  expect(await app.close()).not.toMatch(/GLib-GObject|SharpElectronLinux/);
});

test('the real pair is evaluated, and plays in lockstep', async ({ launch, server }) => {
  test.skip(!REFERENCE, 'FRAMEJUDGE_REFERENCE_DATA is not set');
  const app = await launch();
  const { page } = app;
  await app.bringIn(join(REFERENCE, 'tempcompass'), 'folder');
  await expect(page.getByRole('link', { name: 'Missing media 408' })).toBeVisible({ timeout: 60_000 });
  await addModel(page, server, 'mine');
  await startRun(page, { Model: 'mine' });
  await status(page, 'done');
  expect(server.seen.slice(1).map((seen) => seen.pictures.length)).toEqual(Array(32).fill(8));

  await page.getByRole('link', { name: 'tempcompass' }).click();
  await openTab(page, 'Conflicting sets');
  await expect(page.getByRole('region', { name: 'Question on 1021488277_reverse.mp4' })).toContainText(/gemini.*mine/s);
  const clocks = () =>
    page
      .locator('video')
      .evaluateAll((videos: HTMLVideoElement[]) =>
        videos.map((video) => (video.videoWidth ? video.currentTime : Number.NaN)),
      );
  await button(page, 'Play video').click();
  await expect.poll(async () => Math.min(...(await clocks()))).toBeGreaterThan(0.5);
  await button(page, 'Pause video').click();
  const [first, second] = await clocks();
  expect(first).toBeCloseTo(second ?? Number.NaN, 2);
});
