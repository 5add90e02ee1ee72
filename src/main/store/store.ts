import { join } from 'node:path';
import { AppError, messageOf } from '../../shared/errors';
import { makeBackup, pruneBackups } from './backup/make';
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

function backUpForUpgrade(folder: string): void {
  try {
    pruneBackups(folder, atOnce(makeBackup(folder, 'upgrade')));
  } catch (error) {
    throw new AppError(
      'input',
      `${folder} needs an upgrade, which waits until it can be backed up. ${messageOf(error)}`,
    );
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
    this.cache = new FileCache(join(folder, 'cache'), (megabytes > 0 ? megabytes : DEFAULT_CACHE_MB) * 2 ** 20);
  }
}
