import { join } from 'node:path';
import { expect } from '@playwright/test';
import { cli } from '../support/cli';
import { jsonLines, scratch, write } from '../support/files';
import { ModelServer } from '../support/model-server';
import { numberedVideo } from '../support/videos';
import { button, goTo, openTab, test } from './app';
import { audit } from './audit';

test("a model's template and a run's system prompt, label and subtitles are previewed and sent", async ({
  launch,
  workspace,
}) => {
  const folder = scratch();
  const server = await new ModelServer().start();
  write(join(workspace, 'models.yaml'), server.config({ tuned: {} }, { active_model: 'tuned' }));
  numberedVideo(join(folder, 'a.mp4'), { frames: 20 });
  write(join(folder, 'a.srt'), '1\n00:00:00,000 --> 00:00:02,000\nHello\n');
  const row = { media: 'a.mp4', srt: 'a.srt', question: 'Which way?', options: ['left', 'right'], answer: 'A' };
  const quiz = write(join(folder, 'quiz.jsonl'), jsonLines([row]));
  await cli(['import', quiz, '--map', 'subtitles=srt', '--workspace', workspace]);
  const { page } = await launch();
  const template = page.getByLabel('Template', { exact: true });

  await goTo(page, 'Models');
  await page.locator('.list-row', { hasText: 'tuned' }).click();
  await page.getByText('System prompt and template').click();
  await page.getByLabel('Template for').selectOption('choice');
  await template.fill('Q: {question_text}\n{options_in_parentheses}');
  await audit(page, 'prompts of a model');
  await button(page, 'Save').click();
  await expect(page.getByText('Saved “tuned”.')).toBeVisible();

  await goTo(page, 'Runs');
  await button(page, 'New run').first().click();
  await page.getByLabel('Put subtitles among the frames').check();
  await audit(page, 'new run with subtitles');
  await page.getByText('Label and prompts').click();
  await page.getByLabel('Label', { exact: true }).fill('step 500');
  await template.fill('No question');
  await expect(page.getByRole('alert')).toContainText('no place for the question');
  await template.fill('');
  await page.getByLabel('System prompt', { exact: true }).fill('Be brief.');
  const preview = page.getByRole('region', { name: 'Preview' });
  await expect(preview).toContainText('[System]\nBe brief.\n\n[User]\nQ: Which way?\n(A) left\n(B) right');
  await preview.scrollIntoViewIfNeeded();
  await audit(page, 'prompts of a run');
  await button(page, 'Start run').click();

  await expect(page.getByRole('heading', { name: 'step 500' })).toBeVisible();
  await expect.poll(() => server.seen[0]?.text).toBe('Be brief.\nHello\nQ: Which way?\n(A) left\n(B) right');
  await openTab(page, 'Settings');
  await expect(page.getByRole('row', { name: 'system Be brief.' })).toBeVisible();
  await audit(page, 'settings with prompts');
  await server.stop();
});
