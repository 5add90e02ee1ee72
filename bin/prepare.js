// npm's `prepare`: makes the build that `npm pack` and an install from a git URL hand on.
import { existsSync, realpathSync } from 'node:fs';
import { ensureBuild, ensurePackages } from './setup/checkout.js';
import { nodeIsAtLeast, onCurrentNode } from './setup/node.js';
import { inRoot, root } from './setup/shell.js';

function build() {
  // For a git URL, npm has as a rule just installed them.
  if (!existsSync(inRoot('node_modules/electron-vite'))) ensurePackages();
  ensureBuild();
  return 0;
}

// npm also runs this after installing the checkout's own packages. Nothing is due then, as each task builds when it must.
const { npm_command: command, npm_config_local_prefix: project } = process.env;
const isOwnInstall = !['pack', 'publish'].includes(command) && project && realpathSync(project) === realpathSync(root);
// The bundler runs on Node 20.19, which saves fetching a Node into a clone that npm is about to delete.
if (!isOwnInstall)
  await onCurrentNode(build, () => nodeIsAtLeast(22, 12) || (nodeIsAtLeast(20, 19) && !nodeIsAtLeast(21, 0)));
