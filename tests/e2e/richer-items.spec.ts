import { join } from 'node:path';
import { expect, type Page } from '@playwright/test';
import { scratch, write } from '../support/files';
import { richDataset } from '../support/rich-items';
import { button, expectFrames, test } from './app';
import { audit } from './audit';
import { editorOf, inCore, lookAt, nameIs, openAt } from './curating';

const open = (page: Page, hash: string) => page.evaluate((to) => location.assign(to), hash);
const spansOf = (page: Page) => page.locator('.lanes').getByRole('button');

async function seed(workspace: string) {
  const path = await richDataset(scratch());
  await inCore(workspace, async (call) => {
    await call('datasets.import', { path });
    await nameIs(call, 'ann');
  });
}

async function drawBox(page: Page) {
  const { x = 0, y = 0, width = 0, height = 0 } = (await page.locator('.viewer svg.drawing image').boundingBox()) ?? {};
  await page.mouse.move(x + width / 4, y + height / 4);
  await page.mouse.down();
  await page.mouse.move(x + width / 2, y + height / 2);
  await page.mouse.up();
}

test("a run shows each medium's frames, and predicted spans and boxes beside the key", async ({
  launch,
  workspace,
  server,
}) => {
  await seed(workspace);
  const replies = { longer: 'B', When: '[[2, 5], [0, 1]]', Where: '[120, 90, 320, 220]' };
  server.answer = ({ text, model }) =>
    model === 'other' ? '[[1, 3]]' : (Object.entries(replies).find(([word]) => text.includes(word))?.[1] ?? '21');
  write(join(workspace, 'models.yaml'), server.config({ m: {}, other: {} }));
  await inCore(workspace, async (call) => {
    for (const model of ['m', 'other'])
      await call('runs.wait', { run: (await call('runs.start', { dataset: 'rich', model, frames: 2 })).id });
  });
  const { page } = await openAt(launch, 'rich');
  await open(page, '#/runs/1?tab=results&item=two');
  await expectFrames(page, [0, 100]);
  await button(page, /^Frame of Video 2 sent at 5\.90 s/).click();
  await expectFrames(page, [29, 159]);
  await expect(page.getByText('What the model saw: 4 frames and 1 picture')).toBeVisible();
  await audit(page, 'result with several media');
  await open(page, '#/runs/1?tab=results&item=span');
  await button(page, 'Prediction: 2 to 5 s').click();
  await expectFrames(page, [120]);
  await expect(page.locator('.lanes small')).toHaveText(['Key', 'Prediction', 'Evidence']);
  await audit(page, 'result with spans');
  await open(page, '#/runs/1?tab=results&item=box');
  await expect(page.locator('.outline text')).toHaveText(['Prediction', 'key']);
  await audit(page, 'result with a box');
  await open(page, '#/compare/rich?tab=flipped&base=1&a=1&b=2&item=span');
  await expect(page.locator('.lanes small')).toHaveText(['Key', 'm', 'other', 'Evidence']);
  await audit(page, 'flipped item with spans');
});

test('spans are set at the playhead and boxes are drawn, blind first and then as the key', async ({
  launch,
  workspace,
}) => {
  await seed(workspace);
  const { page } = await openAt(launch, 'rich?tab=review&blind=1&item=span');
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await lookAt(page, 'span');
  await expectFrames(page, [100]);
  await expect(spansOf(page)).toHaveCount(0);
  await press('Shift+ArrowRight', 'i', 'Shift+ArrowRight', 'Shift+ArrowRight', 'ArrowRight', 'o');
  await expect(page.getByLabel('Your answer', { exact: true }).last()).toHaveValue('1-3.1');
  await expect(spansOf(page)).toHaveCount(1);
  await audit(page, 'blind answer of spans');
  await press('Enter');
  await expect(page.locator('.lanes small')).toHaveText(['Key', 'ann', 'Evidence']);
  await lookAt(page, 'span');
  await press('o');
  await button(page, 'Key: 1 to 3.1 s').waitFor();
  await audit(page, 'editor of spans');

  await press('j');
  await lookAt(page, 'box');
  await expect(page.locator('.outline')).toHaveCount(0);
  await drawBox(page);
  await button(page, 'Answer').click();
  await button(page, /^Draw the key/).click();
  await drawBox(page);
  await expect(editorOf(page).getByLabel('Key', { exact: true })).toHaveValue(
    /^1(?:59|6[01]), 1[12]\d, 3[12]\d, 2[34]\d$/,
  );
  await audit(page, 'editor of a box');
});
