import { join } from 'node:path';
import { expect } from '@playwright/test';
import { jsonLines, scratch, write } from '../support/files';
import { goTo, test } from './app';

test('results that are large enough for the second core are imported, and listed with their score', async ({
  launch,
}) => {
  const rows = Array.from({ length: 8 }, (_, n) => ({
    ...{ id: `q${n}`, media: `${n}.mp4`, question: `Question ${n}?`, options: ['Up', 'Down'], answer: 'A' },
    ...{ prediction: n < 6 ? 'A' : 'B', transcript: 'word '.repeat(20_000) },
  }));
  const app = await launch();
  await app.bringIn(write(join(scratch(), 'wordy-results.jsonl'), jsonLines(rows)), 'file');
  await expect(app.page.getByRole('heading', { name: /wordy/ }).first()).toBeVisible();
  await goTo(app.page, 'Runs');
  await expect(app.page.getByRole('row', { name: /wordy/ })).toContainText('75.0%');
});
