// Opens a workspace, after tidying what an interrupted backup or restore left, and upgrades one of an earlier format.
import { AppError, messageOf, toErrorData } from '../../shared/errors';
import { DiskError } from '../formats/faults';
import { upgradeDatabase } from '../store/database';
import { databasePath } from '../store/location';
import { Store } from '../store/store';
import { makeBackup, pruneUpgrades } from './backup/make';
import { removePartialBackups } from './backup/partial';
import { settleRestore } from './backup/restore';

export function openStore(folder: string, onOutdated?: () => void): Store {
  settleRestore(folder);
  removePartialBackups(folder);
  return new Store(folder, onOutdated);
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

export const upgradeWorkspace = (folder: string): Promise<void> =>
  upgradeDatabase(databasePath(folder), () => backUpForUpgrade(folder));
