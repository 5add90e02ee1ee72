// The Make tab's forms keep what is typed, and store it as it was meant.
import { join } from 'node:path';
import { expect } from '@playwright/test';
import sharp from 'sharp';
import type { Format } from '../../src/shared/benchmarks/registry';
import { scratch } from '../support/files';
import { numberedVideo } from '../support/videos';
import { button, expectFrames, test } from './app';
import { audit } from './audit';
import { inCore, look, nameIs, openAt, reload } from './curating';

const dataset = 'mine';

const videos = (...names: string[]) => names.map((name) => numberedVideo(join(scratch(), name), { frames: 30 }));
const seed = (workspace: string, benchmark: Format, paths: string[], name = 'ann') =>
  inCore(workspace, async (call) => {
    await call('make.create', { name: dataset, benchmark });
    await call('make.add', { dataset, paths });
    await nameIs(call, name);
  });
const made = (workspace: string) => inCore(workspace, (call) => call('curation.item', { dataset, item: 'made-0' }));

test('a question is signed with a given name, outlasts a reload, and keeps its marked option', async ({
  launch,
  workspace,
}) => {
  await seed(workspace, 'custom', videos('a.mp4'), '');
  const { page } = await openAt(launch, dataset);
  await page.getByLabel('Your name').fill('cy');
  await page.keyboard.press('Enter');
  await expectFrames(page, [0]);
  await page.keyboard.press('Shift+ArrowRight');
  await page.getByLabel('Question', { exact: true }).fill('Which?');
  for (const [label, text] of Object.entries({ A: 'cup', B: 'pan', D: 'cup' }))
    await page.getByLabel(`Option ${label}`).fill(text);
  await page.getByLabel('D is right').check();
  await reload(page);
  await expectFrames(page, [10]);
  await button(page, 'Add question').click();
  await page.getByText('Added the question').waitFor();
  expect(await made(workspace)).toMatchObject({
    item: { key: 'C', media: { end: 1 } },
    history: [{ author: { name: 'cy' } }],
  });
});

test('a box outlasts a reload, and a category keeps its comma', async ({ launch, workspace }) => {
  const picture = join(scratch(), 'shelf.png');
  await sharp({ create: { width: 400, height: 300, channels: 3, background: 'tan' } }).toFile(picture);
  await seed(workspace, 'visualneedle', [picture]);
  const { page } = await openAt(launch, dataset);
  await page.locator('.viewer image').first().waitFor();
  await page.keyboard.press('m');
  for (const [label, text] of Object.entries({ Question: 'Which colour?', Answer: 'tan', Category: 'Colour, small' }))
    await page.getByLabel(label, { exact: true }).fill(text);
  await reload(page);
  await button(page, 'Add question').click();
  await page.getByText('Added the question').waitFor();
  expect((await made(workspace)).item).toMatchObject({
    groups: ['Colour, small'],
    evidence: { box: [0, 0, 400, 300] },
  });
});

test('a video is removed with a key, and an undo brings it back with what was typed', async ({ launch, workspace }) => {
  await seed(workspace, 'custom', videos('a.mp4', 'b.mp4'));
  const { page } = await openAt(launch, dataset);
  const rows = page.getByRole('list', { name: 'Media' }).getByRole('button');
  await page.getByLabel('Question', { exact: true }).fill('About a?');
  await rows.first().click();
  await look(page);
  for (const _twice of [1, 2]) await page.keyboard.press('Delete');
  await expect(rows).toHaveText(['b']);
  await expect(page.getByLabel('Question', { exact: true })).toHaveValue('');
  await audit(page, 'make after a removal');
  await page.keyboard.press('ControlOrMeta+z');
  await expect(rows).toHaveText(['a', 'b']);
  await rows.first().click();
  await expect(page.getByLabel('Question', { exact: true })).toHaveValue('About a?');
});
