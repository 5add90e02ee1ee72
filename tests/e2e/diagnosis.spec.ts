// From a finding to its results, which are labelled by keyboard.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { cli } from '../support/cli';
import { jsonLines, scratch, write } from '../support/files';
import { numberedVideo } from '../support/videos';
import { button, goTo, menuItem, openTab, test } from './app';
import { audit } from './audit';

test('a finding leads to its results, where three are labelled and starred, and become a figure', async ({
  launch,
  server,
  workspace,
}) => {
  const folder = scratch();
  numberedVideo(join(folder, 'clip.mp4'), { frames: 40 });
  const rows = Array.from({ length: 24 }, (_, n) => ({
    ...{ id: `q${n}`, media: 'clip.mp4', question: `Which way does ball ${n} roll?` },
    ...{ options: ['left', 'right'], answer: n % 4 ? 'B' : 'A' },
  }));
  write(join(workspace, 'models.yaml'), server.config({ m: {} }));
  server.answer = () => 'A';
  await cli(['run', write(join(folder, 'quiz.jsonl'), jsonLines(rows)), '--model', 'm', '--workspace', workspace]);
  const app = await launch();
  const { page } = app;
  const { keyboard } = page;
  await goTo(page, 'Runs');
  await page.getByRole('link', { name: 'm', exact: true }).click();
  await openTab(page, 'Diagnosis');
  await page.getByRole('listitem').filter({ hasText: 'It chooses A on 24 of 24' }).getByRole('link').click();
  await expect(button(page, 'answer: A')).toBeVisible();

  for (const n of [1, 2, 3]) {
    await page
      .getByRole('article')
      .getByText(`ball ${n - 1} roll`)
      .first()
      .waitFor();
    await keyboard.press('j');
    await page.getByRole('article').getByText(`ball ${n} roll`).first().waitFor();
    await keyboard.press('s');
    await keyboard.press('2');
    await expect(page.getByLabel('Failure type')).toHaveValue('Timing');
  }
  await keyboard.press('n');
  await keyboard.type('sees 1 ball');
  await keyboard.press('Enter');
  await keyboard.press('c');
  await expect(page.getByText('Set to correct by hand.')).toBeVisible();
  await audit(page, 'labelled result');
  await keyboard.press('Control+z');
  await expect(page.getByText('Set to correct by hand.')).toBeHidden();
  await expect(page.getByLabel('Note')).toHaveValue('sees 1 ball');
  await expect(page.getByRole('img', { name: 'starred' })).toHaveCount(3);

  await keyboard.press('p');
  await expect(page.locator('.paper-figure')).toHaveAttribute('aria-busy', 'false');
  await page.getByRole('dialog').getByRole('button', { name: 'Save' }).click();
  const figure = readFileSync(await app.download(() => menuItem(page, 'Figure as SVG').click()), 'utf8');
  expect(figure.match(/ball \d+/g)).toEqual(['ball 1', 'ball 2', 'ball 3']);
  await button(page, 'Close').click();

  await openTab(page, 'Diagnosis');
  await button(page, 'Edit types').click();
  await page.getByLabel('Name of type 2').fill('Direction');
  await audit(page, 'failure types');
  await keyboard.press('Enter');
  await expect(page.getByRole('row', { name: 'Direction 3' })).toBeVisible();
  await audit(page, 'diagnosis');
});
