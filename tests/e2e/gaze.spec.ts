import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, type Page } from '@playwright/test';
import { jsonLines, REFERENCE, scratch, write } from '../support/files';
import { gazeAt, missBy, SIZE, streamGazeFolder } from '../support/gaze';
import { button, expectFrames, goTo, importTable, menuItem, openTab, test } from './app';
import { audit } from './audit';

/** Where the dot is on screen, in pixels of the video as it is fitted into its pane. */
function dotInPlayer(page: Page): Promise<[number, number] | null> {
  return page.locator('.pane video').evaluate((video: HTMLVideoElement) => {
    const dot = document.querySelector('.gaze-dot')?.getBoundingClientRect();
    const pane = video.getBoundingClientRect();
    const scale = Math.min(pane.width / video.videoWidth, pane.height / video.videoHeight);
    if (!dot) return null;
    const fromMiddle = [
      dot.x + dot.width / 2 - pane.x - pane.width / 2,
      dot.y + dot.height / 2 - pane.y - pane.height / 2,
    ] as const;
    return [fromMiddle[0] / scale + video.videoWidth / 2, fromMiddle[1] / scale + video.videoHeight / 2];
  });
}

test('gaze in the player, both conditions, a mapped table, a render, and answering by hand', async ({
  launch,
  server,
  workspace,
}) => {
  write(join(workspace, 'models.yaml'), server.config({ m: {} }));
  server.answer = ({ text }) => (text.includes('Alert') ? 'Yes' : text.includes('green dot') ? 'B' : 'A');
  const app = await launch();
  const { page } = app;
  const folder = streamGazeFolder(join(scratch(), 'walks'));
  await app.bringIn(folder, 'folder');
  await button(page, 'New run').click();
  await page.getByRole('dialog').getByLabel('Gaze', { exact: true }).selectOption('both');
  await audit(page, 'new run with gaze');
  await button(page, 'Start run').click();
  await expect(page.getByRole('row', { name: /present_future_action/ })).toContainText('0.0100.0+100.0', {
    timeout: 60_000,
  });
  await expect(page.getByRole('table', { name: 'Without and with gaze' }).getByRole('row')).toHaveCount(11);
  await audit(page, 'without and with gaze');
  await openTab(page, 'Scores');
  await page.getByRole('button', { name: /^proactive_gaze/ }).click();
  await expect(page.getByText('precision 50.0 · recall 100.0 · F1 66.7')).toBeVisible();

  await page.getByRole('link', { name: 'walks' }).click();
  await openTab(page, 'Gaze and timeline');
  await page.locator('.gaze-dot').waitFor();
  for (let frame = 0; frame < 9; frame++) {
    await expectFrames(page, [frame]);
    expect(missBy(await dotInPlayer(page), frame)).toBeLessThanOrEqual(2);
    await page.keyboard.press('ArrowRight');
  }
  await page.keyboard.press('t');
  await expect(page.locator('.gaze-layer polyline')).toHaveCount(1);
  const alerts = page.getByRole('region', { name: 'proactive gaze triggered alert' });
  await expect(alerts.getByRole('img', { name: 'wrong' })).toHaveCount(1);
  await alerts.getByRole('button', { name: /at 20 s, correct/ }).click();
  await expectFrames(page, [40]);
  // A lane is one Tab stop, and the arrows go through it in the order of time.
  await alerts.getByRole('button').first().focus();
  await page.keyboard.press('ArrowRight');
  await expect(alerts.getByRole('button').nth(1)).toBeFocused();
  await expectFrames(page, [40]);

  const table = write(join(scratch(), 'odd.csv'), 'clock,across,down\n20000,160,270\n20100,160,270');
  await app.choose(table, () => button(page, 'Choose gaze…').click());
  await expect(page.getByRole('alert')).toContainText('its columns are clock, across, down');
  await page.getByLabel('Map the columns myself').check();
  await page.getByLabel('Time unit').selectOption('ms');
  await page.getByLabel('Position unit').selectOption('pixels');
  await expect.poll(async () => (await dotInPlayer(page))?.map(Math.round)).toEqual([160, 270]);
  await page.getByLabel('Origin').selectOption('bottom-left');
  await expect.poll(async () => (await dotInPlayer(page))?.map(Math.round)).toEqual([160, SIZE.height - 270]);
  await audit(page, 'gaze and timeline');
  await button(page, 'Discard').click();
  await expect
    .poll(async () => Math.round((await dotInPlayer(page))?.[0] ?? 0))
    .toBe(Math.round((gazeAt(40)?.[0] ?? 0) * SIZE.width));
  await button(page, 'Render overlay video').click();
  await menuItem(page, 'This video').click();
  await expect.poll(() => existsSync(join(folder, 'dataset/videos/gaze_viz_video/walk.mp4'))).toBe(true);

  await openTab(page, 'Answer them yourself');
  await page.getByLabel('Your name').fill('Kim');
  await page.keyboard.press('Enter');
  await expectFrames(page, [0]);
  await page.keyboard.press('End');
  await page.keyboard.press('Shift+ArrowRight');
  await expectFrames(page, [10]);
  await audit(page, 'answering');
  await page.waitForTimeout(400);
  await page.keyboard.press('n');
  await expect(page.getByText('1 answered · 10 left · 1 not asked')).toBeVisible();
  await goTo(page, 'Runs');
  await expect(page.getByRole('row', { name: /^Kim/ })).toContainText('100.0%');
});

test('the real scene video plays with its gaze the right way up', async ({ launch }) => {
  test.skip(!REFERENCE, 'FRAMEJUDGE_REFERENCE_DATA is not set');
  const app = await launch();
  const { page } = app;
  await importTable(
    app,
    write(
      join(scratch(), 'scene.jsonl'),
      jsonLines([{ media: join(REFERENCE, 'gaze/worldCamera.mp4'), question: 'Where?', answer: 'up' }]),
    ),
  );
  await openTab(page, 'Gaze and timeline');
  await app.choose(join(REFERENCE, 'gaze/gazeData_world.tsv'), () => button(page, 'Choose gaze…').click());
  await expect(page.getByText(/mobileGazeMapping · 50 of 50 frames/)).toBeVisible();
  await expect.poll(async () => (await dotInPlayer(page))?.map(Math.round)).toEqual([979, 57]);
  await button(page, 'Save').click();
  await button(page, 'Play video').click();
  await expect
    .poll(() =>
      page
        .locator('.pane video')
        .evaluate((video: HTMLVideoElement) => video.getVideoPlaybackQuality().totalVideoFrames),
    )
    .toBeGreaterThan(10);
});

test("a Python model's output is shown", async ({ launch, workspace }) => {
  write(join(workspace, 'models.yaml'), { models: { wrapped: { model_type: 'python', module: 'Wrapped.py' } } });
  write(
    join(workspace, 'Wrapped.py'),
    'class Wrapped:\n  def Run(self, file, inp):\n    print("<b>thinking</b>")\n    return "B"\n',
  );
  const app = await launch();
  const { page } = app;
  await app.bringIn(streamGazeFolder(join(scratch(), 'walks')), 'folder');
  await button(page, 'New run').click();
  await page.getByLabel('Item limit').fill('1');
  await button(page, 'Start run').click();
  await expect(page.getByRole('row', { name: /Overall/ })).toContainText('1 / 1');
  await goTo(page, 'Models');
  await page.getByRole('button', { name: /^wrapped/ }).click();
  await expect(page.getByRole('region', { name: 'Log' })).toContainText('<b>thinking</b>');
});
