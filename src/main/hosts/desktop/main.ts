// The desktop host: a window, the app's scheme, dialogs and the keychain. It carries messages and holds no logic.
import { join } from 'node:path';
import { app, BrowserWindow, dialog, type IpcMainInvokeEvent, ipcMain, protocol } from 'electron';

import { CHANNELS, type PathRequest } from '../../../shared/bridge';
import { toResult } from '../../../shared/errors';
import { answerPage } from '../../api/pages';
import { workspacePath } from '../../store/location';
import { CoreProcess } from './core-process';
import { keychainVault } from './vault';
import { APP_URL, openWindow, SCHEME } from './window';

const workspace = workspacePath(app.commandLine.getSwitchValue('workspace'));
const config = app.commandLine.getSwitchValue('config') || undefined;

function windowOf(event: IpcMainInvokeEvent): BrowserWindow {
  const window = BrowserWindow.fromWebContents(event.sender);
  if (!window || event.senderFrame !== event.sender.mainFrame || !event.senderFrame.url.startsWith(APP_URL))
    throw new Error('Only the app’s own page may call.');
  return window;
}

/** Checked by hand, as loading zod in this process would hold the window up. */
function asPathRequest(request: unknown): PathRequest {
  const { title, kind } = Object(request);
  if (typeof title === 'string' && (kind === 'file' || kind === 'folder')) return { title, kind };
  throw new Error('A path request needs a title, and a kind of file or folder.');
}

function start(): void {
  const core = new CoreProcess(
    { workspace, config },
    {
      ...keychainVault(join(app.getPath('userData'), 'keys.json')),
      event: async (event) => {
        for (const window of BrowserWindow.getAllWindows()) window.webContents.send(CHANNELS.event, event);
      },
    },
  );
  // The core starts while the window does, not when the page first asks for it.
  core.start();
  protocol.handle(SCHEME, (request) => answerPage(request, (pathname) => core.link.call('media', pathname)));
  ipcMain.handle(CHANNELS.call, (event, method: unknown, input: unknown) => {
    windowOf(event);
    return toResult(() => core.link.call('handle', String(method), input));
  });
  ipcMain.handle(CHANNELS.choosePath, async (event, request: unknown) => {
    const { title, kind } = asPathRequest(request);
    const chosen = await dialog.showOpenDialog(windowOf(event), {
      title,
      properties: kind === 'file' ? ['openFile'] : ['openDirectory', 'createDirectory'],
    });
    return chosen.filePaths[0] ?? null;
  });

  const window = openWindow();
  app.on('second-instance', () => window.show());
  app.on('window-all-closed', () => app.quit());
  app.once('will-quit', (event) => {
    event.preventDefault();
    void core.close().finally(() => app.exit());
  });
}

// Chromium's profile lives in the workspace, so nothing is written elsewhere and each workspace has one window.
app.setPath('userData', join(workspace, '.desktop'));
protocol.registerSchemesAsPrivileged([
  {
    scheme: SCHEME,
    privileges: { standard: true, secure: true, stream: true, supportFetchAPI: true, codeCache: true },
  },
]);
// A top-level await on this would hang.
if (app.requestSingleInstanceLock()) void app.whenReady().then(start);
else app.quit();
