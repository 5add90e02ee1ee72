import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import sharp from 'sharp';
import { choiceDataset } from '../support/datasets';
import { scratch, write } from '../support/files';
import type { ModelServer } from '../support/model-server';
import { button, menuItem, test } from './app';
import { audit } from './audit';
import { inCore } from './curating';

async function seed(workspace: string, server: ModelServer, models: string[]) {
  server.answer = (seen) => (seen.model === 'better' ? 'A' : 'B');
  write(join(workspace, 'models.yaml'), server.config({ m: {}, better: {} }));
  const path = choiceDataset(scratch(), 2);
  await inCore(workspace, async (call) => {
    await call('datasets.import', { path });
    for (const model of models)
      await call('runs.wait', { run: (await call('runs.start', { dataset: 'quiz', model, frames: 4 })).id });
    await call('labels.set', { run: 1, item: 'q1', change: { starred: true } });
  });
}

test('Compare saves a figure of the starred item with chosen frames, and a table', async ({
  launch,
  workspace,
  server,
}) => {
  await seed(workspace, server, ['m', 'better']);
  const app = await launch();
  const { page } = app;
  await page.evaluate(() => location.assign('#/compare/quiz'));
  await button(page, 'Figure…').click();
  await button(page, /1\.30 s/).click();
  await expect(page.locator('.paper-figure')).toHaveAttribute('aria-busy', 'false');
  await expect(page.getByRole('img', { name: 'The figure' })).toHaveJSProperty('naturalWidth', 312);
  await audit(page, 'paper figure');
  const save = async (choice: string) => {
    await page.getByRole('dialog').getByRole('button', { name: 'Save' }).click();
    return readFileSync(await app.download(() => menuItem(page, choice).click()));
  };
  const texts = [...String(await save('Figure as SVG')).matchAll(/>([^<]*)<\/text>/g)].map(([, text]) => text);
  expect(texts.slice(0, 4)).toEqual(['0.0 s', '2.6 s', '3.9 s', 'Question 1?']);
  // The last frame's first bar is white and its fourth black. In Electron on Linux, another build of sharp draws this.
  const { data, info } = await sharp(await save('Figure as PNG'))
    .greyscale()
    .raw()
    .toBuffer({ resolveWithObject: true });
  expect([0.69, 0.77].map((share) => Math.round(data[50 * info.width + Math.round(share * info.width)] / 255))).toEqual(
    [1, 0],
  );
  expect(String(await save('Figure as PDF'))).toMatch(/^%PDF/);
  await button(page, 'Close').click();

  await button(page, 'Table…').click();
  await expect(page.getByRole('table', { name: 'Preview' }).locator('b')).toHaveText('100.0');
  await audit(page, 'paper table');
  expect(String(await save('Table as LaTeX'))).toContain('better & \\textbf{100.0}');
});

test('a result is asked again of another model, whose settings then start a run', async ({
  launch,
  workspace,
  server,
}) => {
  await seed(workspace, server, ['m']);
  const { page } = await launch();
  await page.evaluate(() => location.assign('#/runs/1?tab=results&item=q0'));
  await expect(button(page, 'Ask again…')).toBeVisible();
  await page.keyboard.press('a');
  await page.getByLabel('Model', { exact: true }).selectOption('better');
  await page.getByLabel('Frames', { exact: true }).fill('2');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('region', { name: /^Trial/ })).toContainText(/better.*correct.*2 frames at/);
  await expect(page.getByRole('region', { name: 'The run’s reply' })).toContainText(/wrong.*4 frames at/);
  await audit(page, 'ask again');
  await button(page, 'Start a run like this…').click();
  await expect(page.getByRole('dialog', { name: 'New run' }).getByLabel('Frames', { exact: true })).toHaveValue('2');
  await button(page, 'Start run').click();
  await expect(page.getByRole('heading', { name: /better/ })).toBeVisible();
  await expect(page.getByRole('dialog')).toHaveCount(0);
});
