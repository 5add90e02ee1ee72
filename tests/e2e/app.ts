// The app under test, in Chromium against the web host or in real Electron, behind one interface.
import { join } from 'node:path';
import {
  _electron,
  test as base,
  chromium,
  type ElectronApplication,
  expect,
  type Locator,
  type Page,
} from '@playwright/test';
import { startServing } from '../support/cli';
import { ROOT, removeScratch, scratch } from '../support/files';
import { ModelServer } from '../support/model-server';
import { BITS } from '../support/videos';

export interface App {
  page: Page;
  electron?: ElectronApplication;
  /** Runs `open`, which asks for a file or a folder, and answers with `path`. */
  choose(path: string, open: () => Promise<unknown>): Promise<void>;
  /** Drops it on the window in Electron; uses Import in a browser, which is not told the paths of dropped files. */
  bringIn(path: string, kind: 'file' | 'folder'): Promise<void>;
  /** Runs `start`, which saves a file, and returns where the file is. */
  download(start: () => Promise<unknown>): Promise<string>;
  /** Returns all that the app wrote to stderr. */
  close(): Promise<string>;
}

async function inBrowser(workspace: string): Promise<App> {
  const host = await startServing(['serve', '--workspace', workspace]);
  const browser = await chromium.launch({ executablePath: process.env.FRAMEJUDGE_TEST_BROWSER });
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  await page.goto(host.url);
  const choose: App['choose'] = async (path, open) => {
    await open();
    await page.getByLabel('Path').fill(path);
    // By keyboard: after a click, the control that gets the focus back would show no ring.
    const confirm = page.getByRole('button', { name: /^Choose this/ });
    await expect(confirm).toBeEnabled();
    await confirm.press('Enter');
  };
  return {
    page,
    choose,
    async bringIn(path, kind) {
      await goTo(page, 'Datasets');
      await page.getByRole('button', { name: 'Import', exact: true }).click();
      await choose(path, () => menuItem(page, new RegExp(`^A ${kind}…`)).click());
    },
    async download(start) {
      const [download] = await Promise.all([page.waitForEvent('download'), start()]);
      return download.path();
    },
    async close() {
      await browser.close();
      return (await host.stop()).stderr;
    },
  };
}

/** `home` holds what the app remembers, and stands for one instance of it. */
export const desktopArgs = (home: string, workspace?: string): string[] => [
  ROOT,
  `--user-data-dir=${home}`,
  // On macOS, a typed key would otherwise go into the user's own keychain.
  '--use-mock-keychain',
  // On a virtual display, emulating a GPU costs more than drawing without one.
  ...(process.env.FRAMEJUDGE_TEST_NO_GPU ? ['--disable-gpu'] : []),
  ...(workspace ? [`--workspace=${workspace}`] : []),
  ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
];

async function inElectron(home: string, workspace: string, switches: string[], more: object): Promise<App> {
  const { ELECTRON_RUN_AS_NODE: _, ...env } = process.env as Record<string, string>;
  const electron = await _electron.launch({
    executablePath: process.env.FRAMEJUDGE_TEST_ELECTRON,
    args: [...switches, ...desktopArgs(home, workspace)],
    env: { ...env, FRAMEJUDGE_CONFIG: '', VISUALNEEDLE_MODEL_CONFIG: '', ...more },
  });
  let log = '';
  electron.process().stderr?.on('data', (chunk) => {
    log += chunk;
  });
  const page = await electron.firstWindow();
  await electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]?.setContentSize(1280, 720));
  return {
    page,
    electron,
    async choose(path, open) {
      // The system's dialog cannot be driven, so it alone is replaced.
      await electron.evaluate(({ dialog }, chosen) => {
        dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [chosen] });
      }, path);
      await open();
    },
    async bringIn(path) {
      // The workspace's name comes from the core, so by then the page is listening for a drop.
      await page.getByTitle(`Workspace: ${workspace}`).waitFor();
      const session = await page.context().newCDPSession(page);
      for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
        await session.send('Input.dispatchDragEvent', {
          type,
          x: 600,
          y: 300,
          data: { items: [], files: [path], dragOperationsMask: 1 },
        });
      }
    },
    async download(start) {
      const path = join(scratch(), 'download');
      const saved = electron.evaluate(
        ({ BrowserWindow }, to) =>
          new Promise((done) =>
            BrowserWindow.getAllWindows()[0]?.webContents.session.once('will-download', (_event, item) => {
              item.setSavePath(to);
              item.once('done', () => done(true));
            }),
          ),
        path,
      );
      await Promise.all([saved, start()]);
      return path;
    },
    async close() {
      await electron.close();
      return log;
    },
  };
}

interface Fixtures {
  workspace: string;
  home: string;
  server: ModelServer;
  /** Starts the app on the workspace. It is closed after the test, which fails if the page threw or broke its CSP. */
  launch(electronSwitches?: string[], electronEnv?: Record<string, string>): Promise<App>;
}

export const test = base.extend<Fixtures>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's dependencies from this pattern.
  workspace: async ({}, use) => {
    await use(scratch());
    removeScratch();
  },
  // biome-ignore lint/correctness/noEmptyPattern: as above.
  server: async ({}, use) => {
    const server = await new ModelServer().start();
    await use(server);
    await server.stop();
  },
  home: async ({ workspace: _removesBoth }, use) => use(scratch()),
  launch: async ({ home, workspace }, use, info) => {
    const desktop = info.project.name === 'electron';
    info.skip(desktop && !process.env.FRAMEJUDGE_TEST_ELECTRON, 'There is no Electron binary');
    const apps: App[] = [];
    const faults: string[] = [];
    await use(async (switches = [], env = {}) => {
      const app = await (desktop ? inElectron(home, workspace, switches, env) : inBrowser(workspace));
      app.page.setDefaultTimeout(20_000);
      app.page.on('pageerror', (error) => faults.push(error.message));
      app.page.on(
        'console',
        (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()),
      );
      apps.push(app);
      return app;
    });
    for (const app of apps.filter(({ page }) => !page.isClosed())) {
      if (info.status !== info.expectedStatus) await app.page.screenshot({ path: info.outputPath('failure.png') });
      await app.close();
    }
    expect(faults).toEqual([]);
  },
});

const linkIn = (page: Page, navigation: string, start: string) =>
  page.getByRole('navigation', { name: navigation }).getByRole('link', { name: new RegExp(`^${start}`) });
export const goTo = (page: Page, screen: string) => linkIn(page, 'Main', screen).click();
export const tabLink = (page: Page, tab: string) => linkIn(page, 'Views', tab);
export const openTab = (page: Page, tab: string) => tabLink(page, tab).click();
export const menuItem = (page: Page, name: string | RegExp) => page.getByRole('menuitem', { name, exact: true });
export const button = (page: Page, name: string | RegExp) => page.getByRole('button', { name, exact: true });

export const acceptPreview = (page: Page) =>
  page
    .getByRole('dialog')
    .getByRole('button', { name: /^Import(?: anyway)?$/ })
    .click();

export async function importTable(app: App, path: string): Promise<void> {
  await app.bringIn(path, 'file');
  await acceptPreview(app.page);
}

/** The numbers on what these videos or pictures really show, read back from their pixels. */
export function numbersShown(media: Locator): Promise<(number | null)[]> {
  return media.evaluateAll(
    (elements: (HTMLVideoElement | HTMLImageElement)[], bits) =>
      elements.map((element) => {
        if (element instanceof HTMLVideoElement ? element.seeking || element.readyState < 2 : !element.naturalWidth)
          return null;
        const context = new OffscreenCanvas(bits * 8, 8).getContext('2d') as OffscreenCanvasRenderingContext2D;
        context.drawImage(element, 0, 0, bits * 8, 8);
        const { data } = context.getImageData(0, 4, bits * 8, 1);
        return Array.from({ length: bits }, (_, bit) =>
          (data[4 * (8 * bit + 4)] as number) > 127 ? 2 ** bit : 0,
        ).reduce((sum, value) => sum + value);
      }),
    BITS,
  );
}

export async function expectFrames(page: Page, numbers: number[]): Promise<void> {
  await expect.poll(() => numbersShown(page.locator('.pane video')), { intervals: [20, 50, 100] }).toEqual(numbers);
}
