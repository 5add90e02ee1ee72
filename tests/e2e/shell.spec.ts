// The desktop app around its page: menus, windows, one instance, staying awake and notifications.
import { execFile } from 'node:child_process';
import { basename, join } from 'node:path';
import { promisify } from 'node:util';
import { _electron, type ElectronApplication, expect } from '@playwright/test';
import { choiceDataset } from '../support/datasets';
import { scratch, write } from '../support/files';
import { acceptPreview, button, desktopArgs, goTo, importTable, test } from './app';
import { audit } from './audit';
import { awakeFor, catchNotifications, catchSystemCalls, chooseMenu, windowTitles } from './native';

const titleOf = (folder: string) => `${basename(folder)} – FrameJudge`;
const {
  ELECTRON_RUN_AS_NODE: _,
  FRAMEJUDGE_TEST_ELECTRON: binary = '',
  ...env
} = process.env as Record<string, string>;

test('the menus import, move about and undo; a run keeps the computer awake, and says when it ends', async ({
  launch,
  server,
  workspace,
}) => {
  write(join(workspace, 'models.yaml'), server.config({ m: {} }));
  const { promise: answer, resolve: reply } = Promise.withResolvers<string>();
  server.answer = () => answer;
  const app = await launch();
  const { page } = app;
  const heading = page.getByRole('heading', { level: 1 });
  await app.choose(choiceDataset(scratch(), 4), () => chooseMenu(app, 'File', 'Import a File…'));
  await acceptPreview(app.page);
  await button(page, 'New run').click();
  const notifications = await catchNotifications(app);
  expect(await awakeFor(app)).toBe(0);
  await button(page, 'Start run').click();
  await expect.poll(() => awakeFor(app)).toBe(1);

  await chooseMenu(app, 'View', 'Models');
  await expect(heading).toHaveText('Models');
  reply('A');
  await expect
    .poll(notifications.texts)
    .toEqual([
      [expect.stringMatching(/^Finished: m on /), expect.stringMatching(/% of 4 items, with 0 unread and 0 failed/)],
    ]);
  expect(await awakeFor(app)).toBe(0);
  const systemCalls = await catchSystemCalls(app, '');
  await notifications.failLast();
  expect(await systemCalls()).toEqual(['flash']);
  await notifications.clickLast();
  await expect(page.getByText('4 of 4')).toBeVisible();
  await chooseMenu(app, 'View', 'Back');
  await expect(heading).toHaveText('Models');

  await goTo(page, 'Runs');
  await button(page, /^Remove /).click();
  await expect(page.getByText('No runs yet')).toBeVisible();
  await chooseMenu(app, 'Edit', 'Undo');
  await expect(page.getByText('4 of 4')).toBeVisible();
  await chooseMenu(app, 'Help', 'Keyboard Shortcuts');
  await expect(page.getByRole('dialog')).toContainText('Undo the last removal');

  // A page that crashes comes back where it was. Playwright gives it up, so the main process looks.
  const electron = app.electron as ElectronApplication;
  const text = await electron.evaluate(async ({ BrowserWindow }) => {
    const { webContents } = BrowserWindow.getAllWindows()[0] as Electron.BrowserWindow;
    process.kill(webContents.getOSProcessId(), 'SIGKILL');
    await new Promise<void>((loaded) => webContents.once('did-finish-load', () => loaded()));
    return webContents.executeJavaScript('[location.hash, typeof framejudge.call]');
  });
  expect(text).toEqual(['#/runs', 'function']);
});

test('one instance has a window for each workspace, and remembers them and where its window was', async ({
  home,
  launch,
  workspace,
}) => {
  const app = await launch();
  const electron = app.electron as ElectronApplication;
  await button(app.page, 'Open the demo').waitFor();
  const startAgain = (folder?: string) => promisify(execFile)(binary, desktopArgs(home, folder), { env });
  await startAgain();
  expect(await windowTitles(app)).toEqual([titleOf(workspace)]);

  const other = join(scratch(), 'R&D');
  const [second] = await Promise.all([electron.waitForEvent('window'), startAgain(other)]);
  await second.getByTitle(`Workspace: ${other}`).waitFor();
  await importTable(app, choiceDataset(scratch(), 2));
  await button(app.page, 'New run').waitFor();
  await expect(button(second, 'Open the demo')).toBeVisible();
  await second.close();
  await expect
    .poll(() =>
      electron.evaluate(({ app: own }) => own.getAppMetrics().filter(({ name }) => name === 'FrameJudge core').length),
    )
    .toBe(1);

  await goTo(app.page, 'Workspace');
  await expect(button(app.page, `Open ${other}`)).toBeVisible();
  await audit(app.page, 'workspace with others');
  const [third] = await Promise.all([
    electron.waitForEvent('window'),
    chooseMenu(app, 'File', 'Recent Workspaces', other.replace('&', '&&')),
  ]);
  await third.getByTitle(`Workspace: ${other}`).waitFor();
  // Dropping one that is open only brings it forward.
  await app.bringIn(other, 'folder');
  expect(await windowTitles(app)).toEqual([titleOf(other), titleOf(workspace)].sort());
  await expect(app.page.getByRole('alert')).toHaveCount(0);

  await app.page.close();
  const bounds = { x: 40, y: 50, width: 1100, height: 640 };
  await electron.evaluate(({ BrowserWindow }, to) => BrowserWindow.getAllWindows()[0]?.setBounds(to), bounds);
  await app.close();
  const later = await _electron.launch({ executablePath: binary, args: desktopArgs(home), env });
  try {
    await (await later.firstWindow()).getByTitle(`Workspace: ${other}`).waitFor();
    expect(await later.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]?.getBounds())).toEqual(bounds);
  } finally {
    await later.close();
  }
});
