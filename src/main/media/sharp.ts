import { createRequire } from 'node:module';
import type Sharp from 'sharp';

const load = createRequire(import.meta.url);
let loaded: typeof Sharp | undefined;

/**
 * On Linux, Electron's GLib clashes with the one inside native sharp, which floods stderr and can crash. sharp turns to
 * its WebAssembly build when the native one yields nothing, so that is what the native one is made to yield.
 */
function hideNativeBuild(): void {
  try {
    const id = load.resolve(`@img/sharp-linux-${process.arch}/sharp.node`);
    load.cache[id] = { id, filename: id, loaded: true, exports: undefined } as NodeJS.Module;
  } catch {
    // Not installed, so there is nothing to hide.
  }
}

/** Loaded on first use: scoring files needs no pictures. */
export function loadSharp(): typeof Sharp {
  if (!loaded && process.versions.electron && process.platform === 'linux') hideNativeBuild();
  if (!loaded) {
    loaded = load('sharp') as typeof Sharp;
    // Its cache goes by file name, so it would hold on to large pictures and serve a replaced file's old pixels.
    loaded.cache(false);
  }
  return loaded;
}
