import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium, expect, type Page } from '@playwright/test';
import sharp from 'sharp';
import { Core } from '../../src/main/api/core';
import { meritOf, roundRobin } from '../support/arena';
import { scratch } from '../support/files';
import { filesHolding, mixedDataset } from '../support/packs';
import { BITS } from '../support/videos';
import { button, openTab } from './app';
import { answer, test as base, press } from './arena';
import { audit } from './audit';

const ENCODING = { timeout: 90_000 };

/** Opens a pack from disk, in a browser that has no network. */
const test = base.extend<{ openPack(folder: string): Promise<Page> }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's dependencies from this pattern.
  openPack: async ({}, use) => {
    const browser = await chromium.launch({ executablePath: process.env.FRAMEJUDGE_TEST_BROWSER });
    const context = await browser.newContext({ viewport: { width: 1280, height: 720 }, offline: true });
    const faults: string[] = [];
    await use(async (folder) => {
      const page = await context.newPage();
      page.on('pageerror', (error) => faults.push(error.message));
      page.on('request', (request) => /^(?:file|data|blob):/.test(request.url()) || faults.push(request.url()));
      await page.goto(pathToFileURL(join(folder, 'index.html')).href);
      return page;
    });
    await browser.close();
    expect(faults).toEqual([]);
  },
});

/** Read from a screenshot, since a page on disk may not read a video's pixels. */
async function expectFrame(page: Page, number: number): Promise<void> {
  const video = page.locator('.pane video');
  const shown = async () => {
    const shape = await video.evaluate((element: HTMLVideoElement) => element.videoWidth / element.videoHeight || 1);
    const { data, info } = await sharp(await video.screenshot())
      .greyscale()
      .raw()
      .toBuffer({ resolveWithObject: true });
    const width = Math.min(info.width, info.height * shape);
    const start = (info.height >> 1) * info.width + (info.width - width) / 2;
    const isSet = (bit: number) => (data[Math.round(start + ((bit + 0.5) * width) / BITS)] as number) > 127;
    return Array.from({ length: BITS }, (_, bit) => Number(isSet(bit)) << bit).reduce((sum, value) => sum + value);
  };
  await expect.poll(shown).toBe(number);
}

/** What an attention check asks for, or else the answer with more merit. */
async function rightKey(page: Page): Promise<string> {
  const [a = '', b = ''] = await page.locator('.corner-answer').allInnerTexts();
  const asked = /choose “(?:Both )?(\w)/.exec(a + b)?.[1] ?? '';
  return { A: 'a', B: 'b', g: 'g', b: 'x' }[asked] ?? (meritOf(a) > meritOf(b) ? 'a' : 'b');
}

async function saveFile(page: Page): Promise<string> {
  const saving = page.waitForEvent('download');
  await button(page, 'Save the file to send').last().click();
  const path = join(scratch(), (await saving).suggestedFilename());
  await (await saving).saveAs(path);
  return path;
}

test('a pack is made, judged from disk across a closed tab, and merged onto the board', async ({
  openArena,
  openPack,
}) => {
  const app = await openArena('Study', { records: roundRobin(4) });
  const { page } = app;
  await button(page, 'Edit…').click();
  await page.getByLabel('Instructions').fill('Prefer the answer with **more merit**.');
  await page.getByLabel('Criteria, one').fill('Timing: are the events in order?');
  await page.getByLabel('Rating scales, one').fill('Detail (1-5): 1 is vague');
  await page.getByLabel('Battles to each').fill('10');
  await audit(page, 'study set-up');
  await page.getByRole('dialog').getByRole('button', { name: 'Save' }).click();
  await expect(page.locator('.study-summary strong')).toHaveText('more merit');
  await button(page, 'Make packs…').click();
  await page.getByLabel('People').fill('Ann');
  await page.getByLabel('Battles each').fill('10');
  const out = scratch();
  await app.choose(out, () => page.getByRole('dialog').getByRole('button', { name: 'Make packs…' }).click());
  await expect(page.getByRole('row', { name: /Ann.*0 of 10/ })).toBeVisible(ENCODING);
  const folder = join(out, 'pack-Ann');
  expect(filesHolding(folder, /kestrel|osprey|heron/i)).toEqual([]);

  let pack = await openPack(folder);
  const judge = async (judged: number) => {
    const key = await rightKey(pack);
    for (const mark of key === 'a' ? 'qk52' : 'qqqk25') await pack.keyboard.press(mark);
    await press(pack, key, judged);
  };
  await expect(pack.getByRole('region', { name: 'Instructions' })).toContainText('1 is vague');
  await pack.keyboard.press('Enter');
  await expectFrame(pack, 100);
  await pack.keyboard.press('ArrowRight');
  await expectFrame(pack, 101);
  for (const judged of [1, 2, 3]) await judge(judged);
  await pack.reload();
  await expect(pack.getByText('3 battles judged')).toBeVisible();
  await pack.keyboard.press('u');
  await expect(answer(pack, 'A').getByRole('button', { pressed: true })).toHaveText(/[25]/);
  await audit(pack, 'pack battle');
  await pack.close();
  pack = await openPack(folder);
  await expect(pack.getByText('2 battles judged')).toBeVisible();
  await expect(answer(pack, 'A').getByRole('button', { pressed: true })).toBeVisible();
  await press(pack, await rightKey(pack), 3);
  for (let judged = 4; judged <= 11; judged++) await judge(judged);
  await expect(pack.getByText('You have judged every battle')).toBeVisible();

  const file = await saveFile(pack);
  // As in another browser.
  await pack.evaluate(() => localStorage.clear());
  await pack.reload();
  await button(pack, /^Start/).click();
  await pack.locator('[type=file]').setInputFiles(file);
  await expect(pack.getByText('11 battles judged')).toBeVisible();

  await app.bringIn(file, 'file');
  await expect(page.getByRole('dialog')).toContainText('Adds 10 votes by Ann. Records 1 attention check.');
  await button(page, 'Merge').click();
  await expect(page.getByRole('row', { name: /Ann.*10 of 10.*1 of 1/ })).toBeVisible();
  await expect(page.getByRole('row', { name: /kestrel-9b 100\.0.*5\.00/ })).toBeVisible();
  await audit(page, 'study');
  await openTab(page, 'Judge');
  await button(page, /^Start/).click();
  await expect(answer(page, 'B').getByRole('group', { name: 'Detail' })).toBeVisible();
  await page.getByRole('main').getByRole('link', { name: 'Leaderboard' }).click();
  await expect(page.getByRole('rowheader', { name: /kestrel|osprey|heron/ }).first()).toContainText('kestrel-9b');
});

test('a blind review pack is answered from disk across a reload, and merged', async ({
  launch,
  workspace,
  openPack,
}) => {
  const core = new Core({ workspace });
  await core.call('datasets.import', { path: await mixedDataset(scratch()) });
  await core.close();
  const app = await launch();
  await app.page.evaluate(() => location.assign('#/curate/mixed?tab=agreement'));
  await button(app.page, 'Make packs…').click();
  await app.page.getByLabel('People').fill('Bob');
  await app.page.getByLabel('Blind:').check();
  await audit(app.page, 'make review packs');
  const out = scratch();
  await app.choose(out, () => app.page.getByRole('dialog').getByRole('button', { name: 'Make packs…' }).click());
  await expect(app.page.getByRole('row', { name: /Bob.*0 of 3/ })).toBeVisible(ENCODING);

  const pack = await openPack(join(out, 'pack-Bob'));
  const side = pack.getByRole('region', { name: 'Item' });
  const soon = (action: () => Promise<unknown>) => pack.waitForTimeout(450).then(action);
  const open = async (question: string) => {
    await pack.getByRole('button', { name: question }).click();
    await expect(side).toContainText(question);
  };
  const decide = async (key: string, reviewed: number) => {
    await expect(side).toContainText('Bob answered');
    await soon(() => pack.keyboard.press(key));
    await expect(side).toContainText(`${reviewed} of 3 reviewed`);
  };
  await open('What moves?');
  // The clip is cut from 2 s, and keeps its source's times.
  await expectFrame(pack, 20);
  await pack.keyboard.press('ArrowRight');
  await expectFrame(pack, 21);
  await expect(pack.getByText('0:02.100')).toBeVisible();
  await soon(() => side.getByRole('button', { name: /^a boat/ }).click());
  await decide('r', 1);
  await pack.reload();
  await expect(side).toContainText('1 of 3 reviewed');
  await pack.keyboard.press('u');
  await expect(side).toContainText('0 of 3 reviewed');
  await audit(pack, 'pack review');
  await decide('a', 1);
  await open('Is it night?');
  await soon(() => pack.keyboard.press('1'));
  await decide('a', 2);
  await expect(pack.getByRole('img', { name: 'Picture' })).toBeVisible();
  await side.getByLabel('Your answer').fill('Zanzibar');
  await soon(() => pack.keyboard.press('Enter'));
  await decide('a', 3);

  await app.bringIn(await saveFile(pack), 'file');
  await expect(app.page.getByRole('dialog')).toContainText(/2 would become accepted/);
  await button(app.page, 'Merge').click();
  await expect(app.page.getByRole('row', { name: /Bob.*3 of 3/ })).toBeVisible();
  await expect(app.page.getByRole('row', { name: /Bob 2 0 1 2 of 3/ })).toBeVisible();
  await audit(app.page, 'review packs');
});
