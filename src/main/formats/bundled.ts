import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

function findRoot(folder: string): string {
  return existsSync(join(folder, 'configs', 'prompts')) || dirname(folder) === folder
    ? folder
    : findRoot(dirname(folder));
}

const root = findRoot(import.meta.dirname);

/** Whether this is the packaged app, whose files are in an archive that only Electron can read. */
export const isPackaged = root.endsWith('.asar');

/**
 * A file that ships with the app, found alike from the sources, the build and the packaged app. What is in `resources/`
 * is always a real file, so its path can go to another program.
 */
export function bundledPath(...parts: string[]): string {
  return join(isPackaged && /^resources\b/.test(parts[0] ?? '') ? `${root}.unpacked` : root, ...parts);
}

export const appVersion = (): string => JSON.parse(readFileSync(bundledPath('package.json'), 'utf8')).version;
