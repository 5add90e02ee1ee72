// What only the desktop host has.
import { spawn, spawnSync } from 'node:child_process';
import { dirname, join } from 'node:path';
import { expect, type Page } from '@playwright/test';
import type { DesktopBridge } from '../../src/shared/bridge';
import { choiceDataset, numberOf } from '../support/datasets';
import { filesHolding, scratch, write } from '../support/files';
import { NEVER } from '../support/model-server';
import { HOST, startOfficeProxy } from '../support/office';
import { button, goTo, importTable, test } from './app';
import { audit } from './audit';
import { awakeFor, catchSystemCalls } from './native';

const call = (page: Page, method: string, input: object = {}) =>
  page.evaluate(([name, given]) => (window as unknown as { framejudge: DesktopBridge }).framejudge.call(name, given), [
    method,
    input,
  ] as const);

test('the page is sandboxed and cannot leave, and pictures use the build of sharp that is safe here', async ({
  launch,
}) => {
  const { page, electron } = await launch();
  await button(page, 'Open the demo').waitFor();
  expect(await page.evaluate(() => ['require', 'process', 'ipcRenderer'].filter((name) => name in window))).toEqual([]);
  expect(JSON.stringify(await call(page, 'workspace.check'))).toContain(
    process.platform === 'linux' ? 'WebAssembly build' : 'native build',
  );
  await page.evaluate(() => {
    window.open('framejudge://app/');
    location.href = 'framejudge://app/assets/elsewhere.html';
  });
  expect(await call(page, 'datasets.list')).toEqual({ ok: true, value: [] });
  expect([electron?.windows().length, page.url()]).toEqual([1, 'framejudge://app/']);
});

test('the core runs in its own process; when that dies the run shows as interrupted and resumes', async ({
  launch,
  server,
  workspace,
}) => {
  write(join(workspace, 'models.yaml'), server.config({ m: { concurrency: 1 } }));
  server.answer = (seen) => (numberOf(seen) < 2 ? 'A' : NEVER);
  const app = await launch();
  const { page } = app;
  await importTable(app, choiceDataset(scratch(), 4));
  await button(page, 'New run').click();
  await button(page, 'Start run').click();
  await expect(page.getByText('2 of 4')).toBeVisible();
  await expect.poll(() => server.seen.length).toBe(3);
  const killCore = () =>
    app.electron?.evaluate(({ app: own }) =>
      process.kill(own.getAppMetrics().find((metric) => metric.name === 'FrameJudge core')?.pid as number, 'SIGKILL'),
    );
  expect(await awakeFor(app)).toBe(1);
  await killCore();
  await expect(page.getByText('interrupted')).toBeVisible();
  await expect(page.getByText(/core stopped unexpectedly, and has been started again/)).toBeVisible();
  await expect.poll(() => awakeFor(app)).toBe(0);
  await audit(page, 'core restarted');
  // Again, while the new core has only just started.
  await button(page, 'Resume').click();
  await expect.poll(() => server.seen.length).toBe(4);
  await button(page, 'Pause').waitFor();
  await killCore();
  await expect(page.getByText('interrupted')).toBeVisible();
  server.answer = () => 'A';
  await button(page, 'Resume').click();
  await expect(page.getByText('4 of 4')).toBeVisible();
  expect(server.seen.map(numberOf)).toEqual([0, 1, 2, 2, 2, 3]);

  // One that keeps dying is left dead until someone asks.
  const restart = button(page, 'Start it again');
  await expect(async () => {
    await killCore()?.catch(() => undefined);
    await expect(restart).toBeVisible({ timeout: 300 });
  }).toPass({ intervals: [0] });
  expect(await call(page, 'runs.list')).toMatchObject({ ok: false, error: { message: /not running/ } });
  await audit(page, 'core down');
  await restart.click();
  await expect(page.getByText('4 of 4')).toBeVisible();
  expect(await call(page, 'runs.list')).toMatchObject({ ok: true });
});

test.describe('keys on Linux', () => {
  test.skip(process.platform !== 'linux', 'Elsewhere this would touch the user’s own keychain');
  const KEY = 'sk-kept-77e1b0';

  async function typeKey(page: Page): Promise<void> {
    await goTo(page, 'Models');
    await page.getByRole('button', { name: /^mine/ }).click();
    await page.getByLabel('API key').fill(KEY);
    await button(page, 'Save and test connection').click();
    await expect(page.getByText(/Connected in/)).toBeVisible();
  }

  test.beforeEach(({ server, workspace }) => {
    server.key = KEY;
    write(join(workspace, 'models.yaml'), server.config({ mine: {} }));
  });

  test('with no keyring the app says so, and keeps nothing', async ({ launch, workspace }) => {
    const first = await launch(['--password-store=basic']);
    await typeKey(first.page);
    await expect(first.page.getByText(/no keyring/)).toBeVisible();
    await first.close();
    const { page } = await launch(['--password-store=basic']);
    expect(await call(page, 'models.test', { name: 'mine' })).toMatchObject({ ok: false });
    expect(filesHolding(workspace, KEY)).toEqual([]);
  });

  test('with a keyring a key outlasts the app, encrypted', async ({ launch, workspace }) => {
    test.skip(
      spawnSync('sh', ['-c', 'command -v gnome-keyring-daemon && command -v dbus-daemon']).status !== 0,
      'gnome-keyring and dbus are not installed',
    );
    // A session bus and a keyring of the test's own, in a scratch home.
    const home = scratch();
    const env = {
      DBUS_SESSION_BUS_ADDRESS: `unix:path=${home}/bus`,
      HOME: home,
      XDG_DATA_HOME: home,
      XDG_RUNTIME_DIR: home,
    };
    const options = { env: { PATH: process.env.PATH, ...env } };
    const answers = () =>
      spawnSync(
        'dbus-send',
        ['--session', '--print-reply', '--dest=org.freedesktop.DBus', '/', 'org.freedesktop.DBus.ListNames'],
        options,
      ).stdout.toString();
    const daemons = [
      spawn('dbus-daemon', ['--session', '--nofork', `--address=${env.DBUS_SESSION_BUS_ADDRESS}`], options),
    ];
    try {
      await expect.poll(answers).toContain('org.freedesktop.DBus');
      daemons.push(spawn('gnome-keyring-daemon', ['--foreground', '--unlock', '--components=secrets'], options));
      daemons[1]?.stdin.end('test');
      await expect.poll(answers).toContain('org.freedesktop.secrets');

      const first = await launch(['--password-store=gnome-libsecret'], env);
      await typeKey(first.page);
      await first.close();
      const second = await launch(['--password-store=gnome-libsecret'], env);
      expect(await call(second.page, 'models.test', { name: 'mine' })).toMatchObject({ ok: true });
      expect(JSON.stringify(await call(second.page, 'models.list'))).toMatch(/^(?!.*sk-kept).*"key":"kept"/);
      await second.close();
      expect(filesHolding(workspace, KEY)).toEqual([]);
    } finally {
      for (const daemon of daemons) daemon.kill();
    }
  });
});

test("it follows the system's proxy and certificates, and a dialog opens where the last one ended", async ({
  launch,
  server,
  workspace,
}) => {
  const proxy = await startOfficeProxy(server.url, { isOpen: true });
  const authority = write(join(scratch(), 'office.pem'), proxy.authority);
  write(join(workspace, 'models.yaml'), server.config({ m: { model_server: `https://${HOST}/v1` } }));
  // Only on Linux does a variable say where the system's store is.
  const trust = process.platform === 'linux' ? { SSL_CERT_DIR: dirname(authority) } : { SSL_CERT_FILE: authority };
  const unset = { HTTPS_PROXY: '', https_proxy: '', ALL_PROXY: '', all_proxy: '' };
  const app = await launch([`--proxy-server=${proxy.address}`], { ...unset, ...trust });
  try {
    expect(await call(app.page, 'models.test', { name: 'm' })).toMatchObject({ value: { pictureError: null } });
    expect(proxy.seen).toContain(`CONNECT ${HOST}:443`);
  } finally {
    proxy.stop();
  }

  const systemCalls = await catchSystemCalls(app, authority);
  const choose = () =>
    app.page.evaluate(() =>
      (window as unknown as { framejudge: DesktopBridge }).framejudge.choosePath({ title: 'Any', kind: 'file' }),
    );
  await choose();
  await choose();
  expect(await systemCalls()).toEqual(['nowhere', dirname(authority)]);
});
