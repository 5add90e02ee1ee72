import { BrowserWindow, Menu, nativeTheme, type Session, screen, shell } from 'electron';
import { bundledPath } from '../../formats/bundled';
import { type Memory, placeWindow } from './memory';

export const SCHEME = 'framejudge';
export const APP_URL = `${SCHEME}://app/`;

/** A second window stands this far from the first, so that it is seen to be one. */
const CASCADE = 28;
const SETTLE_MS = 500;
const RELOAD_GAP_MS = 10_000;

/** The only addresses that the page can have opened in the user's browser: papers, repositories and their terms. */
const isCatalogueLink = (url: string): boolean =>
  /^https:\/\/(?:arxiv\.org|huggingface\.co|github\.com)\/[\w./-]+$/.test(url);

function rememberPlace(window: BrowserWindow, memory: Memory): void {
  let bounds = window.getBounds();
  let timer: NodeJS.Timeout | undefined;
  const save = () => {
    clearTimeout(timer);
    // On Linux, getNormalBounds can give the bounds of the maximised window.
    if (window.isNormal()) bounds = window.getBounds();
    if (!window.isMinimized()) memory.keep({ window: { ...bounds, maximized: window.isMaximized() } });
  };
  const saveSoon = () => {
    clearTimeout(timer);
    timer = setTimeout(save, SETTLE_MS);
  };
  window.on('resize', saveSoon).on('move', saveSoon).on('close', save);
}

function offerEditing(window: BrowserWindow): void {
  window.webContents.on('context-menu', (_event, { isEditable, selectionText }) => {
    const roles = isEditable ? (['cut', 'copy', 'paste', 'selectAll'] as const) : (['copy'] as const);
    if (isEditable || selectionText) Menu.buildFromTemplate(roles.map((role) => ({ role }))).popup({ window });
  });
}

/** A page that has crashed is loaded again, but not over and over. */
function reloadAfterCrash({ webContents }: BrowserWindow): void {
  let last = 0;
  webContents.on('render-process-gone', (_event, { reason }) => {
    if (reason === 'clean-exit' || Date.now() - last < RELOAD_GAP_MS) return;
    last = Date.now();
    // Reloading from within this event takes the whole app down.
    setImmediate(() => webContents.isDestroyed() || webContents.reload());
  });
}

export function openWindow(title: string, session: Session, memory: Memory): BrowserWindow {
  const last = memory.window;
  const shift = BrowserWindow.getAllWindows().length ? CASCADE : 0;
  const window = new BrowserWindow({
    ...placeWindow(last && { ...last, x: last.x + shift, y: last.y + shift }, [
      screen.getPrimaryDisplay().workArea,
      ...screen.getAllDisplays().map((display) => display.workArea),
    ]),
    title,
    icon: process.platform === 'linux' ? bundledPath('resources/icons/icon.png') : undefined,
    minWidth: 1024,
    minHeight: 600,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#131518' : '#f6f7f9',
    webPreferences: {
      session,
      preload: bundledPath('out/preload/index.cjs'),
      contextIsolation: true,
      sandbox: true,
      nodeIntegration: false,
      spellcheck: false,
    },
  });

  window.on('page-title-updated', (event) => event.preventDefault());
  window.webContents.setWindowOpenHandler(({ url }) => {
    if (isCatalogueLink(url)) shell.openExternal(url).catch(() => undefined);
    return { action: 'deny' };
  });
  window.webContents.on('will-navigate', (event) => event.preventDefault());
  rememberPlace(window, memory);
  if (last?.maximized) window.maximize();
  offerEditing(window);
  reloadAfterCrash(window);
  void window.loadURL(APP_URL).catch(() => undefined);
  return window;
}
