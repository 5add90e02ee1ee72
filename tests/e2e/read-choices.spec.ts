import { join } from 'node:path';
import { expect } from '@playwright/test';
import { scratch, write } from '../support/files';
import { numberedVideo } from '../support/videos';
import { acceptPreview, button, goTo, openTab, test } from './app';
import { audit } from './audit';

/** łódź in Windows-1250. */
const polish = (text: string) => Buffer.from(text.replaceAll('łódź', '\xb3\xf3d\x9f'), 'latin1');

test('a refused file leads to a choice of encoding with a preview, and of what its answers are', async ({ launch }) => {
  const app = await launch();
  const { page } = app;
  const folder = scratch();
  numberedVideo(join(folder, 'clips/a.mp4'), { frames: 10 });
  const quiz = write(
    join(folder, 'quiz.csv'),
    polish('media,question,A,B,C,answer\nclips/a.mp4,Is it łódź?,yes,no,maybe,1\n'),
  );
  const preview = page.getByRole('region', { name: 'Preview' });
  const encoding = page.getByRole('combobox', { name: 'Encoding' });

  await app.bringIn(quiz, 'file');
  await expect(preview).toContainText('Is it ³ódŸ?');
  await encoding.selectOption('windows-1250');
  await expect(preview).toContainText('Is it łódź?');
  await audit(page, 'choose an encoding');
  await button(page, 'Read it this way').click();
  await page.getByRole('combobox', { name: 'The answers are' }).selectOption('index0');
  await acceptPreview(page);
  await expect(page.getByText('Imported 1 question.')).toBeVisible();
  await expect(page.getByText('Is it łódź?').first()).toBeVisible();

  // A choice can be changed at the next import.
  await goTo(page, 'Datasets');
  await app.bringIn(quiz, 'file');
  await expect(encoding).toHaveValue('windows-1250');
  await button(page, 'Cancel').click();

  // Subtitles that are passed over at the import can be settled where they are shown.
  write(join(folder, 'clips/a.srt'), polish('1\n00:00:00,000 --> 00:00:01,000\nIn łódź\n'));
  await app.bringIn(join(folder, 'clips'), 'folder');
  await expect(preview).toContainText('In łódź');
  await button(page, 'Cancel').click();
  await openTab(page, 'Videos');
  await button(page, 'Choose its encoding…').waitFor();
  await audit(page, 'subtitles in another encoding');
  await button(page, 'Choose its encoding…').click();
  await button(page, 'Read it this way').click();
  await expect(button(page, 'Choose its encoding…')).toHaveCount(0);
});
