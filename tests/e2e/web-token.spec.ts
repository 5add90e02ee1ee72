// The web host's token in a real browser, beside another server on the same address.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { type AddressInfo, connect, createServer } from 'node:net';
import { chromium, expect, type Page } from '@playwright/test';
import { cli, startServing } from '../support/cli';
import { choiceDataset } from '../support/datasets';
import { scratch } from '../support/files';
import { startBystander } from '../support/network';
import { button, expectFrames, goTo, menuItem, numbersShown, test } from './app';
import { audit } from './audit';

/** Forwards another port to the host's, as `ssh -L` does. */
async function forward(port: number): Promise<number> {
  const tunnel = createServer((near) => {
    const far = connect(port, '127.0.0.1');
    for (const socket of [near, far]) socket.unref().on('error', () => undefined);
    near.pipe(far).pipe(near);
  });
  await once(tunnel.listen(0, '127.0.0.1').unref(), 'listening');
  return (tunnel.address() as AddressInfo).port;
}

async function expectMedia(page: Page): Promise<void> {
  await expect.poll(() => numbersShown(page.locator('img[src*="/media/sent/"]'))).toEqual([0, 39]);
  await expectFrames(page, [0]);
}

test('no other port is sent the token, and it lasts through a reload, in a new tab and through a tunnel', async ({
  workspace,
}, info) => {
  test.skip(info.project.name === 'electron', 'Only the web host has a token.');
  const inWorkspace = (...args: string[]) => cli([...args, '--workspace', workspace]);
  await inWorkspace('run', choiceDataset(scratch(), 1), '--model', 'baseline-motion', '--frames', '2');
  const host = await startServing(['serve', '--workspace', workspace]);
  const { origin, port, search, searchParams } = new URL(host.url);
  const received: string[] = [];
  const other = await startBystander((request, response) => {
    received.push([request.url, ...request.rawHeaders].join(' '));
    response
      .setHeader('content-type', 'text/html')
      .end(`<img src="/a.png"><img id="taken" src="${origin}/media/sent/1/1/0">`);
  });
  const browser = await chromium.launch({ executablePath: process.env.FRAMEJUDGE_TEST_BROWSER });
  try {
    const context = await browser.newContext({ viewport: { width: 1280, height: 720 } });
    const page = await context.newPage();
    const results = '#/runs/1?tab=results&item=q0';
    await page.goto(origin);
    await expect(page.getByRole('alert')).toContainText('Open the whole address');
    await audit(page, 'without the token');

    const ranged = page.waitForResponse((response) => response.url().includes('/media/video/'));
    await page.goto(host.url + results);
    await expectMedia(page);
    expect([(await ranged).status(), page.url()]).toEqual([206, `${origin}/${results}`]);
    await page.reload();
    await expectMedia(page);

    const tab = await context.newPage();
    await tab.goto(`${origin}/#/runs/1`);
    await button(tab, 'Save').click();
    const [download] = await Promise.all([tab.waitForEvent('download'), menuItem(tab, 'Table as CSV').click()]);
    expect(readFileSync(await download.path(), 'utf8')).toContain('custom');
    await goTo(tab, 'Workspace');
    await expect(button(tab, 'Back up now')).toBeVisible();
    // Only an event can tell the page of this.
    await inWorkspace('backup');
    await expect(tab.getByRole('row', { name: /You asked for it/ })).toBeVisible();

    await tab.goto(`http://localhost:${await forward(Number(port))}/${search}${results}`);
    await expectMedia(tab);

    await page.evaluate((url) => location.assign(url), other.url);
    await page.waitForURL(`${other.url}/`);
    const readable = await page.evaluate(() => [document.cookie, document.referrer, ...Object.values(localStorage)]);
    expect([readable.join(''), await context.cookies()]).toEqual(['', []]);
    await expect(page.locator('#taken')).toHaveJSProperty('naturalWidth', 0);
    expect(other.asked).toEqual(expect.arrayContaining(['/', '/a.png']));
    expect(received.join('\n')).not.toMatch(
      new RegExp(`cookie|authorization|${searchParams.get('token')?.slice(0, 8)}`, 'i'),
    );
  } finally {
    other.stop();
    await browser.close();
    await host.stop();
  }
});
