import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium, expect } from '@playwright/test';
import { scratch, write } from '../support/files';
import { calling, needleSet, ON_TARGET, toolCall, turnOf, zoom } from '../support/pictures';
import { button, menuItem, openTab, test } from './app';
import { audit } from './audit';

const HOSTILE = '<img src="http://127.0.0.1:9/x" onerror="document.title=1"></pre><script>document.title=2</script>';

test('a search is run, stepped through, ablated and reported', async ({ launch, workspace, server }) => {
  const steps = [
    zoom([0, 0, 300, 300]),
    zoom(ON_TARGET),
    calling(
      toolCall('image_rotate_tool', { angle: 30, img_idx: 2 }, 'a'),
      toolCall('image_sharpen_tool', { img_idx: 2 }, 'b'),
    ),
  ];
  server.answer = (seen) =>
    (seen.body.tools && steps[turnOf(seen)]) || `${HOSTILE} <answer>${seen.pictures.length ? 'red' : 'blue'}</answer>`;
  write(join(workspace, 'models.yaml'), server.config({ m: {} }, { active_model: 'm' }));
  const app = await launch();
  const { page } = app;
  await app.bringIn(await needleSet(scratch(), [{}, { answer: 'blue', neg_answers: ['red'] }]), 'file');
  await button(page, 'New run').click();
  await expect(page.getByRole('dialog')).toContainText('cost unknown');
  await audit(page, 'new search');
  await button(page, 'Start run').click();
  await expect(page.getByLabel('Where the searches ended')).toContainText('1 Found it and misread it');
  await audit(page, 'search scores');

  await openTab(page, 'Results');
  const viewer = page.getByRole('img', { name: 'scene.png' });
  const widthInView = async () => Math.round(Number((await viewer.getAttribute('viewBox'))?.split(' ')[2]));
  await expect(page.getByLabel('The search')).toContainText('4 steps, on the target at step 2');
  await expect(viewer.locator('.target polygon').first()).toHaveAttribute('points', '400,300 600,300 600,450 400,450');
  const whole = await widthInView();
  await page.keyboard.press('ArrowRight');
  await expect(viewer.locator('.current polygon').first()).toHaveAttribute('points', /^0,0 240,0 240,180/);
  await page.keyboard.press('ArrowRight');
  await expect(page.getByLabel('Step', { exact: true })).toContainText('holds the target');
  await expect(page.getByAltText('What the tool gave back')).toHaveJSProperty('naturalWidth', 592);
  await expect.poll(widthInView).toBeLessThan(0.7 * whole);
  await audit(page, 'search step');
  await page.keyboard.press('=');
  await expect.poll(widthInView).toBeLessThan(0.3 * whole);
  const leftEdge = async () => Number.parseFloat((await viewer.getAttribute('viewBox')) ?? '');
  for (let press = 0; press < 15; press++) await page.keyboard.press('Shift+ArrowLeft');
  await expect.poll(leftEdge).toBeCloseTo(0);
  await page.keyboard.press('0');
  await expect.poll(widthInView).toBe(whole);
  // The second press comes while the first is still gliding.
  await page.keyboard.type('==');
  await expect.poll(widthInView).toBe(Math.round(whole / 4));
  await page.keyboard.press('0');
  await expect.poll(widthInView).toBe(whole);
  await page.emulateMedia({ reducedMotion: 'reduce' });
  await page.keyboard.press('=');
  expect(Math.abs((await widthInView()) - whole / 2)).toBeLessThanOrEqual(1);
  await page.keyboard.press('0');
  await viewer.hover();
  await page.mouse.wheel(0, -500);
  await expect.poll(widthInView).toBeLessThan(whole / 2);

  await openTab(page, 'Ablations');
  await button(page, 'Run all 3').click();
  await expect(page.getByRole('table', { name: 'Accuracy by category' }).getByRole('row', { name: /^All/ })).toHaveText(
    /(50\.0 1\/2){4}/,
  );
  await expect(
    page.getByRole('table', { name: 'Answered without seeing the evidence' }).locator('tbody tr'),
  ).toHaveCount(2);

  await audit(page, 'ablations');
  const out = scratch();
  await button(page, 'Export').click();
  await app.choose(out, () => menuItem(page, 'HTML report…').click());
  await expect(page.getByText('Wrote a report on 2 items')).toBeVisible();
  expect(await app.close()).not.toMatch(/GLib|g_object|assertion/);

  const browser = await chromium.launch({ executablePath: process.env.FRAMEJUDGE_TEST_BROWSER });
  const report = await browser.newPage();
  const outside: string[] = [];
  report.on('request', (request) => /^(?:file|data):/.test(request.url()) || outside.push(request.url()));
  await report.goto(pathToFileURL(join(out, 'index.html')).href);
  await report.getByLabel('Outcome').selectOption('wrong');
  await expect(report.getByRole('link')).toHaveText(['Question 1: what colour is the sign?']);
  await report.getByRole('link').click();
  await expect(report.getByText(HOSTILE)).toBeVisible();
  await expect(report.locator('.outlines svg')).toHaveCount(5);
  await expect(report.getByAltText('scene.png')).toHaveJSProperty('naturalWidth', 800);
  expect([await report.title(), outside]).toEqual(['1 · needles-m', []]);
  await browser.close();
});
