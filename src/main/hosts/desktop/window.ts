import { BrowserWindow, nativeTheme } from 'electron';
import { bundledPath } from '../../formats/bundled';

export const SCHEME = 'framejudge';
export const APP_URL = `${SCHEME}://app/`;

export function openWindow(): BrowserWindow {
  const window = new BrowserWindow({
    title: 'FrameJudge',
    width: 1440,
    height: 900,
    minWidth: 1024,
    minHeight: 640,
    autoHideMenuBar: true,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#131518' : '#f6f7f9',
    webPreferences: {
      preload: bundledPath('out/preload/index.cjs'),
      contextIsolation: true,
      sandbox: true,
      nodeIntegration: false,
      spellcheck: false,
    },
  });
  const { webContents } = window;
  webContents.setWindowOpenHandler(() => ({ action: 'deny' }));
  webContents.on('will-navigate', (event) => event.preventDefault());
  webContents.session.setPermissionRequestHandler((_contents, _permission, answer) => answer(false));
  void window.loadURL(APP_URL);
  return window;
}
