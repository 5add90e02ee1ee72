// Where the private Python environment is, and whether it is whole.
import { join } from 'node:path';
import { cacheFolder } from '../../../../bin/setup/tools-folder.js';
import { bundledPath } from '../../formats/bundled';
import { hashOf } from '../../formats/hash';
import { diskFile, isFile } from '../../formats/source';
import { startOf } from '../../store/files';

export const REQUIREMENTS = bundledPath('resources/python/requirements.txt');

export function environmentPaths() {
  const home = join(cacheFolder(), 'framejudge-python');
  const venv = join(home, 'venv');
  return {
    home,
    venv,
    python: join(venv, process.platform === 'win32' ? 'Scripts/python.exe' : 'bin/python'),
    /** Written last, with the digest of what was installed. */
    marker: join(venv, 'installed'),
    bytecode: join(home, 'bytecode'),
  };
}

export const requirementsDigest = (): string =>
  hashOf(
    diskFile(REQUIREMENTS)
      .text()
      .match(/^[^#\s].*/gm),
  );

export function isEnvironmentReady(): boolean {
  const { python, marker } = environmentPaths();
  return isFile(python) && startOf(marker, 128) === requirementsDigest();
}
