// Opens a workspace, after tidying what an interrupted backup or restore left. One of an earlier format is upgraded, and one
// whose folder has moved is pointed at its media.
import { AppError, messageOf, toErrorData } from '../../shared/errors';
import { DiskError } from '../formats/faults';
import { upgradeDatabase } from '../store/database';
import { databasePath } from '../store/location';
import { followMove, movedFrom, recordPlace } from '../store/moves';
import { isReadOnly } from '../store/read-only';
import { withConnection } from '../store/snapshot';
import { Store } from '../store/store';
import { makeBackup, pruneUpgrades } from './backup/make';
import { removePartialBackups } from './backup/partial';
import { settleRestore } from './backup/restore';

/** `onOutdated` throws, so that its caller can `upgradeWorkspace` and open it again. */
export function openStore(folder: string, onOutdated: () => never): Store {
  settleRestore(folder);
  removePartialBackups(folder);
  const store = new Store(folder, onOutdated);
  if (isReadOnly(databasePath(folder))) return store;
  try {
    if (movedFrom(folder, store.db).length) onOutdated();
  } catch (error) {
    store.db.close();
    throw error;
  }
  try {
    recordPlace(folder);
  } catch {
    // A workspace on a full disk can still be read.
  }
  return store;
}

async function backUpForUpgrade(folder: string): Promise<void> {
  try {
    await pruneUpgrades(folder, await makeBackup(folder, 'upgrade'));
  } catch (error) {
    if (toErrorData(error).kind === 'cancelled') throw error;
    const message = `${folder} needs an upgrade, which waits until it can be backed up. ${messageOf(error)}`;
    throw error instanceof DiskError ? new DiskError(error.fault, folder, message) : new AppError('input', message);
  }
}

export async function upgradeWorkspace(folder: string): Promise<void> {
  await upgradeDatabase(databasePath(folder), () => backUpForUpgrade(folder));
  await withConnection(databasePath(folder), (db) => followMove(folder, db));
}
