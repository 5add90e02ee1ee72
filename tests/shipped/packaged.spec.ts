// The app as electron-builder makes it, copied out of the checkout and given nothing on PATH.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from '@playwright/test';
import { button, goTo, openTab } from '../e2e/app';
import { ROOT, readJson, removeScratch, scratch, write } from '../support/files';
import { PYTHON } from '../support/python';
import { finish, playFirstVideo, start, testFlags, WINDOWS, windowOf } from './programs';

const arch = process.arch === 'x64' ? '' : `-${process.arch}`;
const LAYOUTS: Record<string, string[]> = {
  linux: [`linux${arch}-unpacked`, 'framejudge', 'resources'],
  win32: [`win${arch}-unpacked`, 'FrameJudge.exe', 'resources'],
  darwin: [`mac${arch}`, 'FrameJudge.app/Contents/MacOS/FrameJudge', 'FrameJudge.app/Contents/Resources'],
};
const [built = '', ...within] = LAYOUTS[process.platform] ?? [];

let program: string;
let resources: string;
let home: string;
let workspace: string;
let env: Record<string, string | undefined>;

/** The wrapper is a shell script, which needs the system's tools. */
const cli = (...args: string[]) =>
  finish(join(resources, 'bin', WINDOWS ? 'framejudge.cmd' : 'framejudge'), [...args, '--workspace', workspace], {
    cwd: home,
    env: { ...env, PATH: WINDOWS ? '' : '/usr/bin:/bin' },
  });

test.describe.configure({ mode: 'serial' });
test.afterAll(removeScratch);
test.beforeAll(() => {
  home = scratch();
  workspace = join(home, 'my workspace');
  const folder = join(home, 'Frame Judge é');
  cpSync(join(ROOT, 'dist', built), folder, { recursive: true, verbatimSymlinks: true });
  [program, resources] = within.map((part) => join(folder, part)) as [string, string];
  const kept =
    /^(?:DISPLAY|XAUTHORITY|WAYLAND_DISPLAY|XDG_RUNTIME_DIR|SystemRoot|ComSpec|TE?MP|TMPDIR|USERPROFILE|(?:LOCAL)?APPDATA)$/i;
  env = Object.fromEntries(Object.entries(process.env).filter(([name]) => kept.test(name)));
  // With no locale at all, which no desktop has, Electron on Linux cannot load a preload from a path that is not ASCII.
  Object.assign(env, { LANG: 'C.UTF-8', HOME: home, XDG_CACHE_HOME: join(home, 'cache'), PATH: '' });
});

/** Python where only the user's shell would find it. On Windows an app has the same PATH as a terminal. */
function hidePython(): { python: string; env: object } {
  const real = execFileSync(PYTHON, ['-c', 'import sys; print(sys.executable)']).toString().trim();
  if (WINDOWS) return { python: PYTHON, env: { PATH: dirname(real) } };
  mkdirSync(join(home, 'bin'));
  symlinkSync(real, join(home, 'bin/my-python'));
  write(join(home, '.profile'), 'echo Welcome\nPATH=$HOME/bin\nexport PATH\n');
  return { python: 'my-python', env: { SHELL: '/bin/sh' } };
}

test('the demo is drawn, played and searched, and a Python model answers', async () => {
  const hidden = hidePython();
  write(join(workspace, 'models.yaml'), {
    models: { mine: { model_type: 'python', module: 'Mine.py', python: hidden.python, cut_clips: true } },
  });
  write(
    join(workspace, 'Mine.py'),
    'class Mine:\n  def Run(self, file, inp):\n    return "A. The clip is " + open(file, "rb").read(8)[4:].decode()\n',
  );
  const app = start(program, [`--workspace=${workspace}`, ...testFlags()], {
    cwd: home,
    env: { ...env, ...hidden.env },
  });
  try {
    const page = await windowOf(app);
    await button(page, 'Open the demo').click();
    await expect(page.locator('video')).toHaveCount(2, { timeout: 300_000 });
    await playFirstVideo(page);

    await goTo(page, 'Runs');
    const searched = page.getByRole('row').filter({ hasText: 'demo-search' }).filter({ hasText: '83.3%' });
    await searched.getByRole('link').first().click();
    await openTab(page, 'Results');
    await expect(page.getByLabel('The search')).toContainText('on the target at step');
    await page.keyboard.press('ArrowRight');
    await expect(page.getByAltText('What the tool gave back')).not.toHaveJSProperty('naturalWidth', 0);

    await goTo(page, 'Runs');
    await button(page, 'New run').click();
    await page.getByRole('dialog').getByLabel('Dataset', { exact: true }).selectOption('demo-gaze');
    await page.getByRole('dialog').getByLabel('Model', { exact: true }).selectOption('mine');
    await page.getByLabel('Item limit').fill('1');
    await button(page, 'Start run').click();
    await expect(page.getByRole('row', { name: /Overall/ })).toContainText('/ 1');
    await openTab(page, 'Results');
    await expect(page.getByText('The clip is ftyp').first()).toBeVisible();

    // A backup loads SQLite from the archive again, in a thread of its own.
    expect(await page.evaluate("window.framejudge.call('workspace.backup', {})")).toMatchObject({ ok: true });
  } finally {
    await app.stop();
  }
  expect(app.printed.stderr).not.toMatch(/GLib-GObject|SharpElectronLinux/);
});

test('its command line uses the ffmpeg inside it, and writes a report and a pack', async () => {
  const doctor = await cli('doctor');
  expect(doctor.stdout).toContain(`at ${join(resources, 'ffmpeg', 'bin', 'ffmpeg')}`);
  expect(doctor.stderr).toBe('');
  await cli('report', 'demo-search-baseline-search', '--html-dir', 'report');
  expect(readFileSync(join(home, 'report/index.html'), 'utf8')).toContain('baseline-search');
  await cli('arena', 'pack', 'demo-arena', '--for', 'Ann', '--count', '1', '--out', 'pack');
  expect(existsSync(join(home, 'pack/page.js'))).toBe(true);
});

test('every library that is loaded late is in it, with its notice', async () => {
  const sources = execFileSync('git', ['grep', '-hoE', "import\\('[^.][^']*'\\)", 'src/main'], {
    cwd: ROOT,
  }).toString();
  const bundled = readJson(join(ROOT, 'out/main/licenses.json')).map(({ name }: { name: string }) => name);
  const late = [...sources.matchAll(/'(.+)'/g)].map(([, name]) => name).filter((name) => !bundled.includes(name));
  expect(late).toContain('@anthropic-ai/sdk');
  // A name is looked up from the working folder, and none can be inside an archive, so the script claims to be there.
  const script = `const { Script, constants } = require('node:vm');
    const options = { filename: process.argv[1], importModuleDynamically: constants.USE_MAIN_CONTEXT_DEFAULT_LOADER };
    for (const name of process.argv.slice(2)) new Script('import(' + JSON.stringify(name) + ')', options).runInThisContext();`;
  await finish(program, ['-e', script, join(resources, 'app.asar/out/main/cli.js'), ...(late as string[])], {
    cwd: home,
    env: { ...env, ELECTRON_RUN_AS_NODE: '1' },
  });

  const notices = readFileSync(join(resources, 'licenses/THIRD-PARTY.txt'), 'utf8');
  for (const name of ['react', 'openai', 'better-sqlite3', '@fontsource-variable/inter'])
    expect(notices).toContain(`\n${name} `);
  expect(notices).toMatch(/SIL OPEN FONT LICENSE/i);
  expect(notices).toMatch(/libvips +\| LGPL/);
  expect(readFileSync(join(resources, 'ffmpeg/BUILD.txt'), 'utf8')).toContain('General Public License');
  for (const name of ['LICENSE', 'NOTICE.md', 'GPL-3.0.txt'])
    expect(existsSync(join(resources, 'licenses', name))).toBe(true);
});
