// The npm scripts. Each works alone in a fresh clone.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { packageApp } from './package/build.js';
import { findBrowser } from './setup/browser.js';
import { ensureBuild, ensurePackages, runPackage } from './setup/checkout.js';
import { findElectron } from './setup/electron.js';
import { ensureFfmpeg } from './setup/ffmpeg.js';
import { onCurrentNode } from './setup/node.js';
import { ensurePeers } from './setup/peers.js';
import { inRoot, onPath, run, SetupError, say } from './setup/shell.js';

const [name, ...rest] = process.argv.slice(2);
const PLAYWRIGHT = inRoot('node_modules/@playwright/test/cli.js');
/** The tests start hundreds of processes, which would otherwise each compile the same libraries. */
const COMPILED = { NODE_COMPILE_CACHE: inRoot('node_modules/.cache/framejudge') };

function unitTests() {
  ensureBuild();
  ensureFfmpeg();
  return runPackage('vitest', ['run', ...rest], { env: { ...process.env, ...COMPILED }, stdio: 'inherit' });
}

const headless = process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY;

/** Electron's binary and the command that gives it a display, or else what stands in its way. */
function electronSetup() {
  const electron = findElectron();
  if (!electron)
    return { obstacle: 'there is no Electron binary (ELECTRON_OVERRIDE_DIST_PATH can name a folder that holds one)' };
  if (headless && !onPath('xvfb-run')) return { obstacle: 'there is no display and no xvfb-run' };
  return { electron, display: headless ? ['xvfb-run', '-a', '-s', '-screen 0 1600x1000x24'] : [] };
}

/** Runs a script on this Node, telling it of Electron where that can run. */
function runWithElectron({ electron, display = [] }, script, more = {}) {
  const [command, ...args] = [...display, process.execPath, ...script];
  const env = {
    ...process.env,
    ...more,
    ...(electron && { FRAMEJUDGE_TEST_ELECTRON: electron }),
    ...(display.length > 0 && { FRAMEJUDGE_TEST_NO_GPU: '1' }),
  };
  return run(command, args, { env, stdio: 'inherit' });
}

function endToEndTests() {
  ensureBuild();
  ensureFfmpeg();
  const browser = findBrowser();
  const setup = electronSetup();
  if (setup.obstacle && process.env.FRAMEJUDGE_REQUIRE_ELECTRON)
    throw new SetupError(`The Electron tests cannot run: ${setup.obstacle}.`);
  if (setup.obstacle) say(`The Electron tests are skipped: ${setup.obstacle}.`);
  const script = [PLAYWRIGHT, 'test', ...rest];
  return runWithElectron(setup, script, { ...COMPILED, FRAMEJUDGE_TEST_BROWSER: browser });
}

/** Tests what users get, outside the checkout: `tests/shipped/NAME.spec.ts`. */
function shippedTests(name) {
  const setup = electronSetup();
  if (setup.obstacle) throw new SetupError(`These tests open the app's window, but ${setup.obstacle}.`);
  return runWithElectron(setup, [PLAYWRIGHT, 'test', '--config', 'tests/shipped', `${name}.spec.ts`, ...rest]);
}

/** Bundled first, because Node cannot follow the sources' imports as they are written. */
async function bench() {
  const [which = 'speed', ...args] = rest;
  const known = readdirSync(inRoot('bench')).flatMap((file) => /^(.+)\.ts$/.exec(file)?.[1] ?? []);
  if (!known.includes(which))
    throw new SetupError(`There is no benchmark "${which}". Name one of: ${known.join(', ')}.`);
  ensureBuild();
  ensureFfmpeg();
  const { build } = await import('vite');
  const outDir = inRoot('out/bench');
  await build({ root: inRoot(), configFile: false, logLevel: 'warn', build: { ssr: `bench/${which}.ts`, outDir } });
  const script = [join(outDir, `${which}.js`), ...args];
  if (which !== 'speed') return runWithElectron({}, script);
  return runWithElectron(electronSetup(), script, { FRAMEJUDGE_PEERS_PYTHON: ensurePeers() });
}

const tasks = {
  build: () => ensureBuild() ?? true,
  ffmpeg: () => ensureFfmpeg({ own: true }) ?? true,
  lint: () => runPackage('@biomejs/biome', ['check', '--error-on-warnings', ...rest]),
  format: () => runPackage('@biomejs/biome', ['check', '--write', ...rest]),
  typecheck: () =>
    ['tsconfig.main.json', 'tsconfig.renderer.json']
      .map((file) => runPackage('typescript', ['-p', file]))
      .every(Boolean),
  bench,
  package: () => packageApp(rest),
  'test-package': () => packageApp(['--dir']) && shippedTests('packaged'),
  'test-install': () => shippedTests('installed'),
  unit: unitTests,
  e2e: endToEndTests,
  test: () => [unitTests(), endToEndTests()].every(Boolean),
};

await onCurrentNode(async () => {
  if (!Object.hasOwn(tasks, name)) throw new SetupError(`Name a task: ${Object.keys(tasks).join(', ')}.`);
  ensurePackages();
  return (await tasks[name]()) ? 0 : 1;
});
