import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

function findRoot(folder: string): string {
  return existsSync(join(folder, 'configs', 'prompts')) || dirname(folder) === folder
    ? folder
    : findRoot(dirname(folder));
}

const root = findRoot(import.meta.dirname);

/** A file that ships with the app, found alike from the sources and from the build. */
export const bundledPath = (...parts: string[]): string => join(root, ...parts);

export const appVersion = (): string => JSON.parse(readFileSync(bundledPath('package.json'), 'utf8')).version;
