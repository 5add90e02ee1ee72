// Starts shipped programs as a user would, and finds their windows.
import { type ChildProcess, type SpawnOptions, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chromium, expect, type Page } from '@playwright/test';
import { scratch } from '../support/files';

export const WINDOWS = process.platform === 'win32';

/** Windows runs a .cmd file, as npm and the installed commands are, only through its shell. */
export function start(command: string, args: string[], options: SpawnOptions) {
  const child =
    WINDOWS && command.endsWith('.cmd')
      ? spawn([command, ...args].map((word) => `"${word}"`).join(' '), { ...options, shell: true })
      : spawn(command, args, options);
  const printed = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const)
    child[name]?.setEncoding('utf8').on('data', (chunk) => {
      printed[name] += chunk;
    });
  const closed = once(child, 'close');
  return {
    printed,
    closed,
    /** Waits until it has printed this. */
    async says(pattern: RegExp): Promise<string> {
      const all = () => printed.stdout + printed.stderr;
      await expect.poll(() => pattern.test(all()) || child.exitCode !== null, { timeout: 600_000 }).toBe(true);
      expect(all()).toMatch(pattern);
      return pattern.exec(all())?.[0] as string;
    },
    async stop(): Promise<void> {
      end(child);
      await closed;
    },
  };
}

function end(child: ChildProcess): void {
  if (WINDOWS && child.exitCode === null) spawnSync('taskkill', ['/pid', String(child.pid), '/t', '/f']);
  else child.kill();
}

/** What it printed. It must succeed. */
export async function finish(command: string, args: string[], options: SpawnOptions) {
  const { printed, closed } = start(command, args, options);
  const [status] = await closed;
  expect(status, `${command} ${args.join(' ')}\n${printed.stdout}${printed.stderr}`).toBe(0);
  return printed;
}

/** Lets a test drive the window. Playwright's own launcher needs Node's inspector, which the packaged app has turned off. */
export const testFlags = () => [
  '--remote-debugging-port=0',
  `--user-data-dir=${scratch()}`,
  '--use-mock-keychain',
  ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
];

export async function windowOf(app: ReturnType<typeof start>): Promise<Page> {
  const address = await app.says(/ws:\/\/127\.0\.0\.1:\S+|served on this machine instead/);
  expect(address, app.printed.stderr).toMatch(/^ws:/);
  const [context] = (await chromium.connectOverCDP(address)).contexts();
  await expect.poll(() => context?.pages().map((page) => page.url())).toEqual([expect.stringMatching(/^framejudge:/)]);
  const page = context?.pages()[0] as Page;
  page.setDefaultTimeout(30_000);
  return page;
}

export async function playFirstVideo(page: Page): Promise<void> {
  await page.getByRole('button', { name: 'Play video' }).first().click();
  const frames = (video: HTMLVideoElement) => video.getVideoPlaybackQuality().totalVideoFrames;
  await expect.poll(() => page.locator('video').first().evaluate(frames)).toBeGreaterThan(10);
}
