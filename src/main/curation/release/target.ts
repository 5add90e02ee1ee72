// Where an export may go, and how a folder comes to be there whole or not at all.
import { readdirSync, rmdirSync, rmSync } from 'node:fs';
import { sep } from 'node:path';
import { AppError } from '../../../shared/errors';
import { cannotWrite, DiskError } from '../../formats/faults';
import { realPath } from '../../formats/outputs';
import { renamePatiently } from '../../formats/rename';
import { statOf } from '../../formats/source';
import { stagingFor } from '../../formats/write';
import type { Store } from '../../store/store';

/** Files added within a source would also be read by its next import. */
export function checkOutsideSources({ datasets }: Store, out: string): void {
  const target = realPath(out);
  const holder = datasets
    .list()
    .find(({ source }) => statOf(source) && `${target}${sep}`.startsWith(`${realPath(source)}${sep}`));
  if (holder)
    throw new AppError(
      'input',
      `${out} ${target === realPath(holder.source) ? 'is' : 'lies within'} the source of the dataset "${holder.name}", which an export leaves alone. Choose another place${statOf(out)?.isFile() ? ', or give --force' : ''}.`,
    );
}

/** Fills a folder beside `out`, and gives it that name only once it is complete. */
export async function writeFolder<T>(out: string, fill: (folder: string) => Promise<T>): Promise<T> {
  const target = realPath(out);
  const existing = statOf(target);
  if (existing && (!existing.isDirectory() || readdirSync(target).length > 0))
    throw new AppError('input', `${out} already exists, and nothing is overwritten. Name a new or an empty folder.`);
  let partial: string | undefined;
  try {
    partial = stagingFor(target);
    const result = await fill(partial);
    // Windows does not rename onto a folder, even an empty one.
    if (existing) rmdirSync(target);
    renamePatiently(partial, target);
    return result;
  } catch (error) {
    if (partial && statOf(partial)) rmSync(partial, { recursive: true, force: true });
    throw error instanceof DiskError ? new DiskError(error.fault, out) : cannotWrite(out, error);
  }
}
