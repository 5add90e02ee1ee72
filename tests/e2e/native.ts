// The parts of the desktop app that are outside its page.
import type { ElectronApplication } from '@playwright/test';
import type { App } from './app';

const main = ({ electron }: App) => electron as ElectronApplication;

/** Chooses an item of the menu bar by its labels. */
export function chooseMenu(app: App, ...labels: string[]): Promise<void> {
  return main(app).evaluate(({ Menu }, path) => {
    let found: Electron.MenuItem | undefined;
    for (const label of path) {
      const { items = [] } = (found ? found.submenu : Menu.getApplicationMenu()) ?? {};
      found = items.find((item) => item.label.replace(/^&/, '') === label);
      if (!found) throw new Error(`No "${label}" among: ${items.map((item) => item.label).join(', ')}`);
    }
    found?.click();
  }, labels);
}

/** How many requests to stay awake are in force. They are numbered from 0. */
export const awakeFor = (app: App): Promise<number> =>
  main(app).evaluate(
    ({ powerSaveBlocker }) =>
      Array.from({ length: 50 }, (_, id) => id).filter((id) => powerSaveBlocker.isStarted(id)).length,
  );

/** Takes the place of the system's notification centre, for someone who is looking at another program. */
export async function catchNotifications(app: App) {
  const caught = await main(app).evaluateHandle(({ BrowserWindow, Notification }) => {
    const shown: Electron.Notification[] = [];
    for (const window of BrowserWindow.getAllWindows()) window.isFocused = () => false;
    Notification.prototype.show = function show() {
      shown.push(this);
    };
    return shown;
  });
  return {
    texts: () => caught.evaluate((shown) => shown.map(({ title, body }) => [title, body])),
    failLast: () => caught.evaluate((shown) => shown.at(-1)?.emit('failed')),
    clickLast: () => caught.evaluate((shown) => shown.at(-1)?.emit('click')),
  };
}

/** Notes each request for attention, and where each dialog opens. A dialog is answered with `path`. */
export async function catchSystemCalls(app: App, path: string) {
  const caught = await main(app).evaluateHandle(({ BrowserWindow, dialog }, chosen) => {
    const calls: unknown[] = [];
    for (const window of BrowserWindow.getAllWindows()) window.flashFrame = (flash) => flash && calls.push('flash');
    dialog.showOpenDialog = async (...given: unknown[]) => {
      calls.push(Object(given.at(-1)).defaultPath ?? 'nowhere');
      return { canceled: false, filePaths: [chosen] };
    };
    return calls;
  }, path);
  return () => caught.jsonValue();
}

export const windowTitles = (app: App): Promise<string[]> =>
  main(app).evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows()
      .map((window) => window.getTitle())
      .sort(),
  );
