import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { inRoot, installedTool, installTool, inTools, npm, readJson, root, say } from './shell.js';
import { isCheckout } from './tools-folder.js';

const BINARY =
  { darwin: 'Electron.app/Contents/MacOS/Electron', win32: 'electron.exe' }[process.platform] ?? 'electron';

/** Where `require('electron')` works. electron-builder allows it only as a dev dependency, which an installed copy lacks. */
function folderWithPackage() {
  if (isCheckout(root)) return root;
  const version = readJson(inRoot('package.json')).devDependencies.electron.replace(/^\D/, '');
  const name = `electron-${version}`;
  const isThere = () => installedTool(name, ['node_modules/electron']);
  if (!isThere()) {
    say(`getting Electron ${version} into ${inTools()}`);
    installTool(name, (prefix) => npm(['install', '--no-save', '--prefix', prefix, `electron@${version}`]));
  }
  return isThere() && inTools(name);
}

/** Asked in a child process, because importing the package starts its download. */
function fromPackage() {
  const cwd = folderWithPackage();
  if (!cwd) return undefined;
  const asked = spawnSync(process.execPath, ['-p', 'require("electron")'], { cwd, encoding: 'utf8', timeout: 600_000 });
  return asked.status === 0 ? asked.stdout.trim().split('\n').at(-1) : undefined;
}

/** The Electron binary, or undefined. */
export function findElectron() {
  // The packaged app's command line runs on the app itself.
  if (process.versions.electron) return process.execPath;
  const given = process.env.ELECTRON_OVERRIDE_DIST_PATH;
  const binary = given ? join(given, BINARY) : fromPackage();
  return binary && existsSync(binary) ? binary : undefined;
}
