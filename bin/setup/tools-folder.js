import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

/** A checkout has the sources. A copy that npm installed, and the packaged app, have only the build. */
export const isCheckout = (root) => existsSync(join(root, 'src'));

export function cacheFolder() {
  const usual = { darwin: join(homedir(), 'Library/Caches'), win32: process.env.LOCALAPPDATA }[process.platform];
  return process.env.XDG_CACHE_HOME || usual || join(homedir(), '.cache');
}

/** Where fetched tools go. An installed copy's own folder may be read-only, and an upgrade replaces it. */
export function toolsFolder(root) {
  return isCheckout(root) ? join(root, '.tools') : join(cacheFolder(), 'framejudge-tools');
}
