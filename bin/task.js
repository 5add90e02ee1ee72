// The npm scripts. Each works alone in a fresh clone.
import { join } from 'node:path';
import { findBrowser } from './setup/browser.js';
import { ensureBuild, ensurePackages, runPackage } from './setup/checkout.js';
import { findElectron } from './setup/electron.js';
import { ensureFfmpeg } from './setup/ffmpeg.js';
import { onCurrentNode } from './setup/node.js';
import { inRoot, onPath, run, SetupError, say } from './setup/shell.js';

const [name, ...rest] = process.argv.slice(2);

function unitTests() {
  ensureBuild();
  ensureFfmpeg();
  return runPackage('vitest', ['run', ...rest]);
}

function endToEndTests() {
  ensureBuild();
  ensureFfmpeg();
  const env = { ...process.env, FRAMEJUDGE_TEST_BROWSER: findBrowser() };
  const command = [process.execPath, inRoot('node_modules/@playwright/test/cli.js'), 'test', ...rest];
  const headless = process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY;
  const electron = findElectron();
  const obstacle = !electron
    ? 'there is no Electron binary (ELECTRON_OVERRIDE_DIST_PATH can name a folder that holds one)'
    : headless && !onPath('xvfb-run') && 'there is no display and no xvfb-run';
  if (obstacle && process.env.FRAMEJUDGE_REQUIRE_ELECTRON)
    throw new SetupError(`The Electron tests cannot run: ${obstacle}.`);
  if (obstacle) say(`The Electron tests are skipped: ${obstacle}.`);
  else {
    env.FRAMEJUDGE_TEST_ELECTRON = electron;
    if (headless) command.unshift('xvfb-run', '-a', '-s', '-screen 0 1600x1000x24');
  }
  return run(command[0], command.slice(1), { env, stdio: 'inherit' });
}

/** Bundled first, because Node cannot follow the sources' imports as they are written. */
async function bench() {
  const [which = 'queue', ...args] = rest;
  ensureFfmpeg();
  const { build } = await import('vite');
  const outDir = inRoot('out/bench');
  await build({ root: inRoot(), configFile: false, logLevel: 'warn', build: { ssr: `bench/${which}.ts`, outDir } });
  return run(process.execPath, [join(outDir, `${which}.js`), ...args], { stdio: 'inherit' });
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
  unit: unitTests,
  e2e: endToEndTests,
  test: () => [unitTests(), endToEndTests()].every(Boolean),
};

await onCurrentNode(async () => {
  if (!Object.hasOwn(tasks, name)) throw new SetupError(`Name a task: ${Object.keys(tasks).join(', ')}.`);
  ensurePackages();
  return (await tasks[name]()) ? 0 : 1;
});
