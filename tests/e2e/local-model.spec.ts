import { expect } from '@playwright/test';
import { STARTER_MODEL } from '../../src/shared/local-models';
import { choiceDataset } from '../support/datasets';
import { scratch } from '../support/files';
import { Hub } from '../support/hub';
import { checkpointFiles, RUNS_SCRIPTS, standInPython } from '../support/local-model';
import { button, goTo, importTable, openTab, test } from './app';
import { audit } from './audit';

test('a model on this computer is set up after a question, and answers by likelihood', async ({ launch }) => {
  test.skip(!RUNS_SCRIPTS);
  const hub = await new Hub().start();
  hub.serveModel(STARTER_MODEL.checkpoint, checkpointFiles(1000, 2e6));
  const before = { ...process.env };
  Object.assign(process.env, hub.env, { FRAMEJUDGE_PYTHON: standInPython().python });
  const app = await launch().finally(() => {
    process.env = before;
  });
  const { page } = app;
  const question = page.getByRole('dialog', { name: 'Set up the model?' });
  try {
    await button(page, 'Try a real model…').click();
    await expect(question).toContainText(`${STARTER_MODEL.checkpoint}, 2 MB`);
    await audit(page, 'offer of a real model');
    await button(page, 'Cancel').click();
    expect(hub.sent('.safetensors')).toBe(0);
    await importTable(app, choiceDataset(scratch(), 2));

    await goTo(page, 'Models');
    await page.getByLabel('Provider', { exact: true }).selectOption('local');
    await page.getByLabel('Name', { exact: true }).fill('smol');
    await page.getByLabel('Its name on Hugging Face, or its folder').fill(STARTER_MODEL.checkpoint);
    await button(page, 'Save').click();
    await expect(button(page, 'Set up…')).toBeVisible();
    await page.getByText('Adapter, device and precision').click();
    await audit(page, 'model on this computer');

    await goTo(page, 'Runs');
    await button(page, 'New run').first().click();
    await page.getByLabel('Answer by each option’s likelihood').check();
    await button(page, 'Start run').click();
    await button(page, 'Download and set up').click();
    await expect(page.getByRole('region', { name: 'Calibration' })).toContainText(
      '75.0% sure on average and 100.0% right, over 2 answers',
    );
    await audit(page, 'calibration');
    await openTab(page, 'Results');
    await expect(page.getByRole('region', { name: 'Likelihood of each option' })).toContainText('A75.0%B25.0%');
    await audit(page, 'likelihoods');
  } finally {
    hub.stop();
  }
});
