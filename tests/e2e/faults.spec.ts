// What the screens show when there is nothing good to show.
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { SCREENS } from '../../src/shared/places';
import { write } from '../support/files';
import { button, goTo, test } from './app';
import { audit } from './audit';
import { activate } from './keyboard';

test('an address of something that has gone says so, and a mended config is read again', async ({
  launch,
  server,
  workspace,
}) => {
  const config = write(join(workspace, 'models.yaml'), 'models:\n  mine:\n    base_url: [unclosed\n');
  const { page } = await launch();
  await button(page, 'Open the demo').waitFor();
  for (const [address, said] of Object.entries({
    'datasets/a': 'There is no dataset “a”',
    'runs/7': 'There is no run 7',
    'compare/b': 'No run on “b” has results.',
    'arena/c': 'There is no arena “c”',
    'curate/d': 'There is no dataset “d”',
    'leaderboard/e': 'There is no arena “e”',
  })) {
    await page.evaluate((hash) => location.assign(hash), `#/${address}`);
    await expect(page.getByRole('main')).toContainText(said);
  }
  await audit(page, 'gone');

  await goTo(page, 'Models');
  await expect(page.getByRole('alert')).toContainText('models.yaml, line 4: not valid YAML');
  await audit(page, 'faulty config');
  await activate(button(page, 'Try again'));
  write(config, server.config({ mine: {} }));
  await expect(button(page, /^mine/)).toBeVisible();
});

test('a damaged workspace is reported on every screen', async ({ launch, workspace }) => {
  write(join(workspace, 'framejudge.db'), 'not a database'.repeat(500));
  const { page } = await launch();
  for (const screen of Object.values(SCREENS)) {
    await goTo(page, screen);
    await expect(page.getByRole('heading', { level: 1 })).toHaveText(screen);
    await expect(page.getByRole('alert')).toContainText('damaged');
  }
  await audit(page, 'damaged workspace');
});
