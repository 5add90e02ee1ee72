import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { cli } from '../support/cli';
import { scratch, write } from '../support/files';
import { richDataset } from '../support/rich-items';
import { button, test } from './app';
import { audit } from './audit';
import { activate } from './keyboard';

test('a hidden split is frozen, exported for lmms-eval, run and scored', async ({ launch, server, workspace }) => {
  server.answer = () => 'left';
  write(join(workspace, 'models.yaml'), server.config({ m: {} }));
  const rows = ['a.mp4', 'b.mp4'].map((media) => ({
    media,
    question: `Which way in ${media}?`,
    options: ['left', 'right'],
    answer: 'A',
    end: 2,
  }));
  await cli(['import', await richDataset(scratch(), rows), '--workspace', workspace]);
  const app = await launch();
  const { page } = app;
  const go = (address: string) =>
    page.evaluate((hash) => {
      location.hash = hash;
    }, address);
  await go('#/curate/rich?tab=release');
  await page.getByText('Hidden test split').click();
  await page.getByLabel('Videos to hide (%)').fill('50');
  await audit(page, 'release hidden split');
  await activate(button(page, 'Freeze'));
  await expect(page.getByRole('region', { name: 'Data card' })).toContainText('The keys of 1 item on 1 file');
  await page.getByLabel('Layout').selectOption('lmms-eval');
  await expect(page.getByRole('list', { name: 'Limits of this export' })).toContainText('cut to their windows');
  const out = scratch();
  await app.choose(out, () => activate(button(page, 'Export…')));
  await expect(page.getByText('hf upload OWNER/rich-v1')).toBeVisible();
  await audit(page, 'release for lmms-eval');

  await cli(['run', join(out, 'rich-v1'), '--model', 'm', '--workspace', workspace]);
  await go('#/runs/1');
  const sent = scratch();
  await app.choose(sent, () => activate(button(page, 'Export the submission…')));
  await expect.poll(() => readdirSync(sent)).toContain('m-submission.jsonl');
  await audit(page, 'run on a hidden split');
  await go('#/curate/rich?tab=release&version=v1');
  await app.choose(join(sent, 'm-submission.jsonl'), () => activate(button(page, 'Score a submission…')));
  await expect(page.getByRole('table', { name: 'Scores on the hidden split' })).toContainText('100.0%');
  await audit(page, 'release submission');
});
