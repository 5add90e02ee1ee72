import { join } from 'node:path';
import { expect } from '@playwright/test';
import { cli } from '../support/cli';
import { numberOf } from '../support/datasets';
import { jsonLines, scratch, write } from '../support/files';
import { numberedVideo } from '../support/videos';
import { button, expectFrames, goTo, menuItem, test } from './app';
import { audit } from './audit';

test('shards are merged and bundled, and the bundle is reproduced and judged blind', async ({
  launch,
  server,
  workspace,
}) => {
  const folder = scratch();
  const rows = [0, 1].map((n) => {
    numberedVideo(join(folder, `data/v${n}.mp4`), { frames: 20, from: 100 * n });
    return {
      id: `q${n}`,
      media: `v${n}.mp4`,
      start: 1,
      end: 2,
      question: `Question ${n}?`,
      options: ['left', 'right'],
      answer: 'A',
    };
  });
  const quiz = write(join(folder, 'data/quiz.jsonl'), jsonLines(rows));
  const config = write(join(workspace, 'models.yaml'), server.config({ m: {} }));
  const shard = (part: string, where: string) =>
    cli(['run', quiz, '--model', 'm', '--shard', part, '--workspace', where, '--config', config]);
  await Promise.all([shard('1/2', workspace), shard('2/2', join(folder, 'other'))]);
  const app = await launch();
  const { page } = app;

  await goTo(page, 'Runs');
  await page.getByRole('link', { name: 'm (shard 1/2)' }).click();
  await button(page, 'Merge shards…').click();
  await button(page, 'Merge').click();
  await expect(page.getByRole('dialog')).toContainText('is missing shard 2/2');
  await app.choose(join(folder, 'other'), () => button(page, 'Add a folder…').click());
  await audit(page, 'merge shards');
  await button(page, 'Merge').click();
  await expect(page.getByText('merged from 2 shards')).toBeVisible();

  await goTo(page, 'Runs');
  await button(page, 'Share').click();
  await menuItem(page, /^Bundle runs/).click();
  await audit(page, 'bundle runs');
  await app.choose(folder, () => button(page, 'Save…').click());
  await expect(page.getByText(/Wrote 1 run to/)).toBeVisible();
  await button(page, 'Remove quiz-m').click();
  await app.bringIn(join(folder, 'runs.fjbundle'), 'file');
  await expect(page.getByText('These replies came in the bundle runs.fjbundle.')).toBeVisible();
  expect(server.seen).toHaveLength(2);

  server.answer = (seen) => (numberOf(seen) ? 'B' : 'A');
  await button(page, 'Reproduce…').click();
  await expect(page.getByRole('dialog').getByRole('status')).toContainText('2 requests');
  await audit(page, 'reproduce');
  await button(page, 'Start').click();
  await expect(page.getByRole('table', { name: 'Items that differ' })).toContainText('q1correct (A)wrong (B)');
  await expect(page.getByRole('row', { name: /^Overall score/ })).toBeVisible();
  await audit(page, 'reproduction');

  await page.getByRole('link', { name: 'Compare the two' }).click();
  await expect(button(page, /reproduced/)).toHaveAttribute('aria-pressed', 'true');
  await button(page, 'Battles…').click();
  await page.getByLabel('Only where the two runs disagree').check();
  await expect(page.getByRole('dialog').getByRole('status')).toHaveText('1 battle');
  await audit(page, 'battles from runs');
  await button(page, 'Make battles').click();
  await page.getByPlaceholder('Your name').fill('Ann');
  await button(page, 'Start').click();
  await expect(page.getByRole('region', { name: 'Question' })).toContainText('A. left');
  await expectFrames(page, [110]);
  await audit(page, 'battle on a window');
  expect(server.seen).toHaveLength(4);
});
