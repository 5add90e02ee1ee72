import { join } from 'node:path';
import { AppError, messageOf } from '../../shared/errors';
import { DiskError, freeBytes } from '../formats/faults';
import { makeBackup, pruneUpgrades } from './backup/make';
import { settleRestore } from './backup/restore';
import { atOnce } from './backup/steps';
import { BattleStore } from './battles';
import { CallStore } from './calls';
import { Database } from './database';
import { DatasetStore } from './datasets';
import { FileCache } from './file-cache';
import { ItemStore } from './items';
import { databasePath } from './location';
import { MIGRATIONS } from './migrations/index';
import { ReviewStore } from './reviews';
import { RunStore } from './runs';
import { VoteStore } from './votes';

const DEFAULT_CACHE_MB = 4096;
/** Room for the replies to calls that are under way, and for SQLite to fold its log into the file. */
const SPARE_MB = 16;

function backUpForUpgrade(folder: string): void {
  try {
    pruneUpgrades(folder, atOnce(makeBackup(folder, 'upgrade')));
  } catch (error) {
    const message = `${folder} needs an upgrade, which waits until it can be backed up. ${messageOf(error)}`;
    throw error instanceof DiskError ? new DiskError(error.fault, folder, message) : new AppError('input', message);
  }
}

/** A workspace on disk: one SQLite file, and a cache that may be deleted. */
export class Store {
  readonly db: Database;
  readonly datasets: DatasetStore;
  readonly items: ItemStore;
  readonly reviews: ReviewStore;
  readonly runs: RunStore;
  readonly calls: CallStore;
  readonly battles: BattleStore;
  readonly votes: VoteStore;
  readonly cache: FileCache;

  constructor(readonly folder: string) {
    atOnce(settleRestore(folder));
    this.db = new Database(databasePath(folder), MIGRATIONS, () => backUpForUpgrade(folder));
    this.datasets = new DatasetStore(this.db);
    this.items = new ItemStore(this.db);
    this.reviews = new ReviewStore(this.db);
    this.runs = new RunStore(this.db);
    this.calls = new CallStore(this.db);
    this.battles = new BattleStore(this.db);
    this.votes = new VoteStore(this.db);
    const megabytes = Number(process.env.FRAMEJUDGE_CACHE_MB);
    // Even in a read-only workspace, playback needs somewhere to write its copies.
    const cache = join(this.db.scratch ?? folder, 'cache');
    this.cache = new FileCache(cache, (megabytes > 0 ? megabytes : DEFAULT_CACHE_MB) * 2 ** 20);
  }

  /** Nothing is bought that might not be saved. */
  checkRoom(): void {
    if (freeBytes(this.folder) >= SPARE_MB * 2 ** 20) return;
    const fix = `Free some space, then resume. ${this.cache.folder} can be deleted.`;
    throw new DiskError(
      'full',
      this.folder,
      `The disk of ${this.folder} is full (under ${SPARE_MB} MB are left). ${fix}`,
    );
  }
}
