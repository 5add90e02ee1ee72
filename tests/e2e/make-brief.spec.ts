// From a clip and a brief to drafts in the review.
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { drafting } from '../support/drafting';
import { scratch, write } from '../support/files';
import { numberedVideo } from '../support/videos';
import { button, test } from './app';
import { audit } from './audit';
import { inCore, nameIs, openAt } from './curating';

const dataset = 'mine';

test('a brief gives drafts, and the review says why one is flagged', async ({ launch, server, workspace }) => {
  server.answer = drafting();
  write(join(workspace, 'models.yaml'), server.config({ writer: {}, checker: {} }, {}));
  await inCore(workspace, async (call) => {
    await call('make.create', { name: dataset, benchmark: 'custom' });
    await call('make.add', { dataset, paths: [numberedVideo(join(scratch(), 'a.mp4'), { frames: 30 })] });
    await nameIs(call, 'ann');
  });
  const { page } = await openAt(launch, `${dataset}?tab=make`);
  await page.getByText('Draft from a brief').click();
  await page.getByLabel('What should the questions be about?').fill('What is done in the kitchen');
  await button(page, 'Draft questions').click();
  await expect(page.getByRole('dialog').getByRole('status')).toContainText('16');
  await audit(page, 'make-brief-start');
  await button(page, 'Start').click();
  await page.getByText('5 drafts on 1 file, of which 2 flagged. 1 dropped.').waitFor();
  await page.getByText('Dropped', { exact: true }).click();
  await audit(page, 'make-brief');
  await page.getByRole('link', { name: 'Review the flagged' }).click();
  await expect(page.getByRole('list', { name: 'Reviews' })).toContainText('it answered “right”, but the key is “left”');
  await audit(page, 'review-draft');
});
