import { join } from 'node:path';
import { expect } from '@playwright/test';
import { BatchServer } from '../support/batches/server';
import { cli } from '../support/cli';
import { choiceDataset } from '../support/datasets';
import { scratch, write } from '../support/files';
import { button, goTo, test } from './app';
import { audit } from './audit';

test('a run is sent as a batch, says what it waits for, and ends by itself', async ({ workspace, launch }) => {
  const server = await new BatchServer('anthropic', () => ({ text: 'A' })).start();
  server.isHolding = true;
  write(join(workspace, 'models.yaml'), { models: { m: server.entry({ price: { input: 300, output: 300 } }) } });
  await cli(['import', choiceDataset(scratch(), 3), '--workspace', workspace]);
  const { page } = await launch();
  await goTo(page, 'Runs');
  await button(page, 'New run').first().click();
  await page.getByLabel(/^Send as a batch: saves about \$0\.\d\d/).check();
  await audit(page, 'new-run-batch');
  await button(page, 'Start run').click();
  await expect(page.getByText(/3 requests to "m" are waiting at the provider, in 1 batch, since/)).toBeVisible();
  await expect(button(page, 'Pause')).toHaveCount(0);
  await audit(page, 'run-waiting');
  server.release();
  await expect(page.getByText('3 of 3').first()).toBeVisible();
  await expect(page.getByText(/at the provider/)).toHaveCount(0);
  server.stop();
});
