// The web host's stand-in for a native file dialog.
import { readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import type { FolderListing } from '../../../shared/bridge';
import { AppError, messageOf } from '../../../shared/errors';
import { statOf } from '../../formats/source';

export function listFolder(given: string): FolderListing {
  const path = resolve(given.replace(/^~(?=$|[\\/])/, homedir()));
  let names: string[];
  try {
    names = readdirSync(path).filter((name) => !name.startsWith('.'));
  } catch (error) {
    throw new AppError('not-found', `${path} cannot be listed (${messageOf(error)}).`);
  }
  const entries = names.map((name) => ({
    name,
    path: join(path, name),
    folder: statOf(join(path, name))?.isDirectory() ?? false,
  }));
  entries.sort((a, b) => Number(b.folder) - Number(a.folder) || a.name.localeCompare(b.name));
  return { path, parent: dirname(path) === path ? null : dirname(path), entries };
}
