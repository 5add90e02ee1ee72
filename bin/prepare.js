// npm's `prepare`: makes the build that `npm pack` and an install from a git URL hand on.
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { ensureBuild, ensurePackages } from './setup/checkout.js';
import { nodeIsAtLeast, onCurrentNode } from './setup/node.js';
import { inRoot, root, windows } from './setup/shell.js';

const { env } = process;
const isRoot = (path) => Boolean(path) && existsSync(path) && realpathSync(path) === realpathSync(root);

/** The bundler runs on Node 20.19, which saves fetching a Node into a clone that npm is about to delete. */
const canBuild = () => nodeIsAtLeast(22, 12) || (nodeIsAtLeast(20, 19) && !nodeIsAtLeast(21, 0));

function build() {
  // For a git URL, npm has as a rule just installed them.
  if (!existsSync(inRoot('node_modules/electron-vite'))) ensurePackages();
  ensureBuild();
  return 0;
}

/**
 * `npm install -g GIT_URL` runs a second npm in a temporary clone. That one inherits `-g`, and so puts a link to the clone
 * in place of the folder that the first is about to fill. This puts the empty folder back. Nothing is lost meanwhile only
 * because package.json has `bundleDependencies`, which makes npm unpack this package before any other.
 */
function undoStrayLink() {
  if (!env._PACOTE_NO_PREPARE_ || !env.npm_config_global_prefix) return;
  const place = join(env.npm_config_global_prefix, windows ? '' : 'lib', 'node_modules/framejudge');
  if (!isRoot(place) || !lstatSync(place).isSymbolicLink()) return;
  unlinkSync(place);
  mkdirSync(place);
}

// npm also runs this after an install within the checkout. No build is due then, as each task builds when it must.
if (!['pack', 'publish'].includes(env.npm_command) && isRoot(env.npm_config_local_prefix)) undoStrayLink();
else await onCurrentNode(build, canBuild);
