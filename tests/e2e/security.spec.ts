// What the desktop app's page cannot do, and what the app as a whole sends out.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type ElectronApplication, expect, type Page } from '@playwright/test';
import { CHANNELS, type DesktopBridge } from '../../src/shared/bridge';
import { choiceDataset } from '../support/datasets';
import { filesHolding, ROOT, readJson, scratch, write } from '../support/files';
import { startBystander, watchNetwork } from '../support/network';
import { button, goTo, test } from './app';

type Bridged = { framejudge: DesktopBridge };

const call = (page: Page, method: unknown, input: unknown = {}) =>
  page.evaluate(
    ([name, given]) => (window as unknown as Bridged).framejudge.call(name as string, given),
    [method, input],
  );

test('the page is isolated, cannot leave or load from elsewhere, and alone may call', async ({ launch }) => {
  const app = await launch();
  const { page } = app;
  const electron = app.electron as ElectronApplication;
  const other = await startBystander((_, response) => response.setHeader('content-type', 'text/html').end('<p>Other'));
  await button(page, 'Open the demo').waitFor();

  await test.step('it has the bridge, and nothing of Node or Electron', async () => {
    const preferences = await electron.evaluate(({ BrowserWindow }) => {
      const contents = BrowserWindow.getAllWindows()[0]?.webContents as unknown as { getLastWebPreferences(): object };
      return contents.getLastWebPreferences();
    });
    expect(preferences).toMatchObject({
      ...{ contextIsolation: true, sandbox: true, webSecurity: true },
      ...{ nodeIntegration: false, nodeIntegrationInSubFrames: false, webviewTag: false },
    });
    const surface = await page.evaluate(() => ({
      bridge: Object.keys((window as unknown as Bridged).framejudge).sort(),
      node: ['require', 'process', 'module', 'Buffer', 'ipcRenderer'].filter((name) => name in window),
      webview: 'loadURL' in document.createElement('webview'),
    }));
    expect(surface).toEqual({
      bridge: [
        ...['call', 'choosePath', 'onCommand', 'onEvent', 'openWorkspace', 'pathOf'],
        ...['recentWorkspaces', 'restartCore', 'revealWorkspace', 'showTheme'],
      ],
      node: [],
      webview: false,
    });
  });

  await test.step('methods and arguments are checked, and errors cross as data', async () => {
    const fault = (kind: string) => ({ ok: false, error: { kind, message: expect.any(String) } });
    for (const method of ['constructor', 'close', 7]) expect(await call(page, method)).toEqual(fault('input'));
    expect(await call(page, 'runs.get', { run: true })).toMatchObject(fault('input'));
    expect(await call(page, 'media.video', { id: '/a/path.mp4' })).toMatchObject(fault('input'));
    expect(await call(page, 'runs.get', { run: 5 })).toEqual(fault('not-found'));
    await expect(
      page.evaluate(() => (window as unknown as Bridged).framejudge.choosePath({ title: 'x', kind: 'any' as 'file' })),
    ).rejects.toThrow(/path request/);
  });

  await test.step('media come by id, in ranges', async () => {
    const folder = scratch();
    await call(page, 'import', { path: choiceDataset(folder, 1) });
    const bytes = readFileSync(join(folder, 'clip.mp4'));
    const get = (path: string, range = 'bytes=10-19') =>
      page.evaluate(
        async ([own, range]) => {
          const response = await fetch(own, { headers: { range } });
          const body = [...new Uint8Array(await response.arrayBuffer())];
          return [response.status, response.headers.get('content-range'), body];
        },
        [path, range] as const,
      );
    expect(await get('/media/video/1')).toEqual([206, `bytes 10-19/${bytes.length}`, [...bytes.subarray(10, 20)]]);
    expect(await get('/media/video/1', `bytes=${bytes.length}-`)).toEqual([416, `bytes */${bytes.length}`, []]);
    for (const path of [`/media/video/${folder}/clip.mp4`, '/media/video/2', '/assets/..%2f..%2fmain/core.js'])
      expect([path, (await get(path))[0]]).toEqual([path, 404]);
  });

  await test.step('permissions are refused, asked for or only checked', async () => {
    const answers = await page.evaluate(async () => [
      await Notification.requestPermission(),
      ...(await Promise.all(
        (['camera', 'microphone', 'geolocation'] as const).map(
          async (name) => (await navigator.permissions.query({ name })).state,
        ),
      )),
    ]);
    expect(answers).toEqual(Array(4).fill('denied'));
  });

  await test.step('its policy stops scripts, and all loading from elsewhere', async () => {
    // The violations below are meant.
    page.removeAllListeners('console');
    const violated = await page.evaluateHandle((url) => {
      const directives = new Set<string>();
      document.addEventListener('securitypolicyviolation', (event) => directives.add(event.effectiveDirective));
      document.body.append(Object.assign(document.createElement('script'), { text: 'document.title = "ran"' }));
      document.body.insertAdjacentHTML(
        'beforeend',
        `<img src="${url}"><video src="${url}"></video><iframe src="${url}"></iframe><link rel="stylesheet" href="${url}">`,
      );
      void fetch(url).catch(() => undefined);
      return directives;
    }, other.url);
    await expect
      .poll(() => violated.evaluate((directives) => [...directives].sort()))
      .toEqual(['connect-src', 'frame-src', 'img-src', 'media-src', 'script-src-elem', 'style-src-elem']);
    expect(await page.title()).not.toBe('ran');
  });

  await test.step('it opens no window and goes nowhere', async () => {
    const prevented = await electron.evaluateHandle(({ BrowserWindow }) => {
      const seen: boolean[] = [];
      BrowserWindow.getAllWindows()[0]?.webContents.on('will-navigate', (event) => seen.push(event.defaultPrevented));
      return seen;
    });
    const opened = await page.evaluate((url) => {
      const windows = [window.open(url), window.open('framejudge://app/')];
      location.href = url;
      return windows.filter(Boolean).length;
    }, other.url);
    await expect.poll(() => prevented.jsonValue()).toEqual([true]);
    expect([opened, electron.windows().length, other.asked]).toEqual([0, 1, []]);
  });

  await test.step('another page is refused by the core and by the shell, even if it is given the bridge', async () => {
    const refusals = await electron.evaluate(
      async ({ BrowserWindow }, [preload, url]) => {
        const stranger = new BrowserWindow({ show: false, webPreferences: { preload, partition: 'stranger' } });
        await stranger.loadURL(url);
        const outcomes = await stranger.webContents.executeJavaScript(
          `Promise.allSettled([framejudge.call('datasets.list', {}), framejudge.choosePath({ title: 'x', kind: 'file' })])
            .then((all) => all.map((own) => own.reason?.message))`,
        );
        stranger.destroy();
        return outcomes;
      },
      [join(ROOT, 'out/preload/index.cjs'), other.url] as const,
    );
    expect(refusals).toEqual(
      [CHANNELS.call, CHANNELS.shell].map((channel) => expect.stringMatching(`${channel}.*own page`)),
    );
  });
  other.stop();
});

test("over every screen and a run, the app reaches for the model's server alone, and keeps no typed key", async ({
  launch,
  server,
  workspace,
}) => {
  const KEY = 'sk-typed-91c4e7a2b6';
  const network = watchNetwork();
  const netLog = join(scratch(), 'net-log.json');
  const other = await startBystander();
  server.answer = ({ headers }) => `A ![a](${other.url}/a.png) <img src="${other.url}/b.png"> ${headers.authorization}`;
  write(join(workspace, 'models.yaml'), server.config({ mine: {} }));
  // The core is watched through its environment, which Playwright would not pass on.
  const preload = write(
    join(scratch(), 'watch.cjs'),
    `Object.assign(process.env, ${JSON.stringify(network.env)}); require(${JSON.stringify(network.hook)});`,
  );
  // No name resolves, so a request that should not be made shows in the log and goes no further.
  const app = await launch(['-r', preload, `--log-net-log=${netLog}`, '--host-resolver-rules=MAP * ~NOTFOUND']);
  const { page } = app;
  await button(page, 'Open the demo').waitFor();
  await call(page, 'import', { path: choiceDataset(scratch(), 1) });
  for (const link of await page.getByRole('navigation', { name: 'Main' }).getByRole('link').all()) {
    await link.click();
    await expect(link).toHaveAttribute('aria-current', 'page');
  }
  await goTo(page, 'Models');
  await page.getByRole('button', { name: /^mine/ }).click();
  await page.getByLabel('API key').fill(KEY);
  await button(page, 'Save and test connection').click();
  await expect(page.getByText(/Connected in/)).toBeVisible();
  const started = await call(page, 'runs.start', { dataset: 'quiz', model: 'mine' });
  const run = (started as { value: { id: number } }).value.id;
  await call(page, 'runs.wait', { run });
  await page.evaluate((id) => location.assign(`#/runs/${id}?tab=results`), run);
  await expect(page.getByText('Bearer [key]').last()).toBeVisible();
  const stderr = await app.close();
  other.stop();

  const reached = readJson(netLog).events.flatMap(({ params = {} }: { params?: Record<string, unknown> }) =>
    [params.url, params.host, params.address].filter((target) => typeof target === 'string'),
  );
  expect(reached).toEqual([]);
  // A worker thread reports as plain Node.
  expect(network.seen().filter((line) => line !== 'watching node')).toEqual([
    `connect ${new URL(server.url).host}`,
    'watching browser',
    'watching utility',
  ]);
  expect([stderr.includes(KEY), filesHolding(workspace, KEY)]).toEqual([false, []]);
});
