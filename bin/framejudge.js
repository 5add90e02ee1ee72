#!/usr/bin/env node
// Runs on Node 20 with nothing installed: it sets up what is missing, then hands over to the build.
import { existsSync } from 'node:fs';
import module from 'node:module';
import { pathToFileURL } from 'node:url';
import { ensureBuild, ensurePackages } from './setup/checkout.js';
import { findElectron } from './setup/electron.js';
import { installFfmpeg } from './setup/ffmpeg.js';
import { onCurrentNode } from './setup/node.js';
import { inRoot, inTools, root, SetupError } from './setup/shell.js';
import { isCheckout } from './setup/tools-folder.js';

await onCurrentNode(async () => {
  const checkout = isCheckout(root);
  if (checkout) {
    ensurePackages();
    ensureBuild();
  } else if (!existsSync(inRoot('out/main/cli.js'))) {
    throw new SetupError(
      'This copy was installed from git with its scripts turned off, so it was never built. Run "npm pack" in a clone, and install the tarball.',
    );
  }
  module.enableCompileCache(checkout ? inRoot('node_modules/.cache/framejudge') : inTools('compiled'));
  const { main } = await import(pathToFileURL(inRoot('out/main/cli.js')).href);
  return main(process.argv.slice(2), { installFfmpeg, findElectron });
});
