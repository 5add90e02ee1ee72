import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { videoQuiz } from '../support/experiments';
import { scratch, write } from '../support/files';
import { button, menuItem, test } from './app';
import { audit } from './audit';
import { inCore } from './curating';

test('New experiment runs a grid, and ends in a table and a curve that export', async ({
  launch,
  workspace,
  server,
}) => {
  const held = Promise.withResolvers<void>();
  server.answer = ({ model, pictures }) =>
    held.promise.then(() => (model === 'better' && pictures.length > 2 ? 'A' : 'B'));
  write(join(workspace, 'models.yaml'), server.config({ m: {}, better: {} }));
  const path = videoQuiz(scratch(), 'quiz', [2, 2]);
  await inCore(workspace, (call) => call('datasets.import', { path }));
  const app = await launch();
  const { page } = app;
  await page.getByRole('link', { name: 'Experiments' }).click();
  await button(page, 'New experiment').click();
  await page.getByRole('checkbox', { name: 'better', exact: true }).check();
  await button(page, 'Vary a setting').click();
  await menuItem(page, /^Frames$/).click();
  await page.getByLabel('Frames to try').fill('2, 4');
  await page.getByRole('checkbox', { name: /Stop once it is decided/ }).check();
  await expect(page.getByRole('dialog')).toContainText('At most 16 requests');
  await audit(page, 'new experiment');
  await button(page, 'Start experiment').click();

  await button(page, 'Pause').click();
  held.resolve();
  await button(page, 'Resume').click();
  const scores = page.getByRole('table', { name: 'Scores' });
  await expect(page.getByRole('table', { name: 'Decisions' }).getByText('too few videos')).toHaveCount(2);
  await expect(scores.getByRole('row', { name: /better \(4 frames\)/ })).toContainText('100.0');
  expect(server.seen).toHaveLength(16);
  await audit(page, 'experiment');

  const save = async (card: string, choice: string) => {
    await page.getByRole('region', { name: card }).getByRole('button', { name: 'Save' }).click();
    return readFileSync(await app.download(() => menuItem(page, choice).click()), 'utf8');
  };
  expect(await save('Table', 'Table as LaTeX')).toContain('better (4 frames) & \\textbf{100.0}');
  expect(await save('Curve', 'Plot as SVG')).toContain('>better</text>');
  await scores.getByRole('link', { name: /100\.0 \(/ }).click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('better (4 frames)');
});
