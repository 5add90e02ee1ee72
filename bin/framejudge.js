#!/usr/bin/env node
// Runs on Node 20 with nothing installed: it sets up what is missing, then hands over to the build.
import module from 'node:module';
import { pathToFileURL } from 'node:url';
import { ensureBuild, ensurePackages } from './setup/checkout.js';
import { findElectron } from './setup/electron.js';
import { installFfmpeg } from './setup/ffmpeg.js';
import { onCurrentNode } from './setup/node.js';
import { inRoot, inTools, root } from './setup/shell.js';
import { isCheckout } from './setup/tools-folder.js';

await onCurrentNode(async () => {
  const checkout = isCheckout(root);
  if (checkout) {
    ensurePackages();
    ensureBuild();
  }
  module.enableCompileCache(checkout ? inRoot('node_modules/.cache/framejudge') : inTools('compiled'));
  const { main } = await import(pathToFileURL(inRoot('out/main/cli.js')).href);
  return main(process.argv.slice(2), { installFfmpeg, findElectron });
});
