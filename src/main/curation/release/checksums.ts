// SHA256SUMS, in the form that `sha256sum --check` reads.
import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Outputs } from '../../../shared/api';
import { AppError, messageOf } from '../../../shared/errors';
import { staysInside } from '../../datasets/writing';
import { cannotWrite, faultOf } from '../../formats/faults';
import { diskFile, isFile, walk } from '../../formats/source';
import { makeFolder } from '../../formats/write';

export const SUMS_FILE = 'SHA256SUMS';

/** Reads the file as a stream, and with `copy` also writes it there. */
export async function sha256Of(path: string, copy?: string): Promise<string> {
  const hash = createHash('sha256');
  try {
    const bytes = createReadStream(path, { highWaterMark: 2 ** 20 });
    if (copy === undefined) {
      for await (const chunk of bytes) hash.update(chunk);
    } else {
      makeFolder(dirname(copy));
      await pipeline(
        bytes.on('data', (chunk) => hash.update(chunk)),
        createWriteStream(copy, { flags: 'wx', flush: true }),
      );
    }
  } catch (error) {
    if (copy && faultOf(error) === 'full') throw cannotWrite(copy, error);
    throw new AppError(
      'input',
      `${path} cannot be ${copy ? 'copied' : 'read'} (${messageOf(error)}). Check its drive and the permissions.`,
    );
  }
  return hash.digest('hex');
}

export function sumsText(sums: Map<string, string>): string {
  return [...sums.keys()]
    .sort()
    .map((name) => `${sums.get(name)}  ${name}\n`)
    .join('');
}

export async function verifyFolder(path: string): Promise<Outputs['release.verify']> {
  const folder = resolve(path);
  const list = join(folder, SUMS_FILE);
  if (!isFile(list)) throw new AppError('not-found', `${folder} has no ${SUMS_FILE}. Choose the folder of a release.`);
  const sums = new Map<string, string>();
  for (const [index, line] of diskFile(list).text().split('\n').entries()) {
    const [, sum, name] = /^([\da-f]{64}) [ *](?:\.\/)?(.+)$/i.exec(line) ?? [];
    if (sum && name && staysInside(name)) sums.set(name, sum.toLowerCase());
    else if (line.trim())
      throw new AppError(
        'input',
        `${list}, line ${index + 1}: not a checksum and a file of this folder. Get it again.`,
      );
  }
  if (sums.size === 0) throw new AppError('input', `${list} is empty. Get it again.`);
  const missing = [...sums.keys()].filter((name) => !isFile(join(folder, name)));
  const changed: string[] = [];
  for (const [name, sum] of sums)
    if (isFile(join(folder, name)) && (await sha256Of(join(folder, name))) !== sum) changed.push(name);
  const unlisted = walk(folder).filter((name) => name !== SUMS_FILE && !sums.has(name));
  return { files: sums.size, changed, missing, unlisted };
}
