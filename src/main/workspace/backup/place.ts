// Puts a backup's files into the workspace. None that is there is overwritten or deleted, since it may be the user's.
import { createHash } from 'node:crypto';
import { copyFileSync, createReadStream, readFileSync, rmSync } from 'node:fs';
import { dirname, extname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { AppError } from '../../../shared/errors';
import { some } from '../../../shared/text';
import { renamePatiently } from '../../formats/rename';
import { isFile, statOf } from '../../formats/source';
import { makeFolder, stagingFor, writeWhole } from '../../formats/write';
import { freeName } from '../../store/database';
import { entriesOf, filesUnder, isTaken } from '../../store/files';
import { CONFIG_FILE } from '../../store/location';
import { DEMO_FOLDER } from '../../store/stored-paths';
import { configToRestore } from './config';
import { promptFiles, timeName } from './make';

const EARLIER_CONFIG = /^models-\d{4}-[\d_-]+\.yaml$/;

const withSuffix = (name: string, suffix: string): string =>
  name.slice(0, name.length - extname(name).length) + suffix + extname(name);

const topsOf = (staging: string): string[] =>
  entriesOf(staging).flatMap((entry) => (entry.isDirectory() ? entry.name : []));

/** The unpacked files, but for the database, the config and the prompts. */
function mediaIn(staging: string): string[] {
  const prompts = promptFiles();
  return filesUnder(staging).filter((name) => name.includes('/') && !prompts.includes(name));
}

async function digestOf(path: string): Promise<string> {
  const hash = createHash('sha256');
  await pipeline(createReadStream(path), hash);
  return hash.digest('hex');
}

const isSame = async (a: string, b: string): Promise<boolean> =>
  isFile(b) && statOf(a)?.size === statOf(b)?.size && (await digestOf(a)) === (await digestOf(b));

/** Whether `to` is free, or is the same file, or the same folder but for some files that it lacks or adds. */
async function fits(from: string, to: string): Promise<boolean> {
  if (!isTaken(to)) return true;
  if (isFile(from)) return isSame(from, to);
  const shared = filesUnder(from).filter((name) => isTaken(join(to, name)));
  for (const name of shared) if (!(await isSame(join(from, name), join(to, name)))) return false;
  return shared.length > 0;
}

/**
 * Renames, within `staging`, each file or demo folder whose name is taken in the workspace by something else. Gives the
 * places for `relocate`, and a warning if any were renamed.
 */
export async function avoidClashes(staging: string, folder: string) {
  const places = new Map(topsOf(staging).map((top) => [top, top]));
  const demos = topsOf(staging).filter((top) => DEMO_FOLDER.test(top));
  const renamed: string[] = [];
  for (const name of [...demos, ...mediaIn(staging).filter((member) => !demos.includes(member.split('/')[0] ?? ''))]) {
    const from = join(staging, name);
    let free = name;
    for (let n = 2; (free !== name && isTaken(join(staging, free))) || !(await fits(from, join(folder, free))); n++)
      free = withSuffix(name, `-${n}`);
    if (free === name) continue;
    renamePatiently(from, join(staging, free));
    places.set(name, free);
    renamed.push(`${name} as ${free}`);
  }
  // Found now, while the restore can still be refused.
  for (const name of filesUnder(staging)) {
    let parent = dirname(join(folder, name));
    while (!isTaken(parent)) parent = dirname(parent);
    if (!statOf(parent)?.isDirectory())
      throw new AppError('input', `${parent} is in the way: the backup needs a folder there. Move it, then restore.`);
  }
  const warning = `Files of the same names in ${folder} differ and are left as they are, so these are restored under others: ${some(renamed)}.`;
  return { places, warnings: renamed.length ? [warning] : [] };
}

/** Fills the unpacked config in from the present one, and from those that earlier restores set aside. Gives warnings. */
export function fillConfig(staging: string, folder: string): string[] {
  const file = join(staging, CONFIG_FILE);
  if (!isFile(file)) return [];
  const earlier = entriesOf(folder).flatMap(({ name }) => (EARLIER_CONFIG.test(name) ? join(folder, name) : []));
  const changedAt = (path: string) => statOf(path)?.mtimeMs ?? 0;
  const present = join(folder, CONFIG_FILE);
  const { text, missing } = configToRestore(file, [present, ...earlier.sort((a, b) => changedAt(b) - changedAt(a))]);
  writeWhole(file, text, { flush: true, mode: statOf(present)?.mode });
  return missing.length ? [`A backup holds no secrets. Fill these in, in ${present}: ${missing.join(', ')}.`] : [];
}

function moveFile(from: string, to: string): void {
  makeFolder(dirname(to));
  try {
    renamePatiently(from, to);
  } catch (error) {
    // A folder of the workspace may be a link to another drive.
    if ((error as NodeJS.ErrnoException).code !== 'EXDEV') throw error;
    const copy = join(stagingFor(to), 'copy');
    copyFileSync(from, copy);
    renamePatiently(copy, to);
    rmSync(dirname(copy), { recursive: true });
  }
}

/** Can be repeated from any point. A config or a prompt that differs from the backup's is renamed. Gives warnings. */
export function placeFiles(staging: string, folder: string): string[] {
  const warnings: string[] = [];
  for (const name of [...(isFile(join(staging, CONFIG_FILE)) ? [CONFIG_FILE] : []), ...promptFiles()]) {
    const [from, to] = [join(staging, name), join(folder, name)];
    const content = isFile(from) && readFileSync(from);
    if (content ? isFile(to) && content.equals(readFileSync(to)) : !isFile(to)) continue;
    if (isTaken(to)) {
      const aside = withSuffix(
        to,
        freeName(`-${timeName(Date.now())}`, (suffix) => isTaken(withSuffix(to, suffix))),
      );
      renamePatiently(to, aside);
      warnings.push(`The earlier ${name} is kept as ${aside}.`);
    }
    if (content) writeWhole(to, content, { flush: true, mode: statOf(from)?.mode });
  }
  for (const name of mediaIn(staging))
    if (!isTaken(join(folder, name))) moveFile(join(staging, name), join(folder, name));
  return warnings;
}
