import { join } from 'node:path';
import { BattleStore } from './battles';
import { CallStore } from './calls';
import { Database } from './database';
import { DatasetStore } from './datasets';
import { FileCache } from './file-cache';
import { ItemStore } from './items';
import { ReviewStore } from './reviews';
import { RunStore } from './runs';
import { VoteStore } from './votes';

const DEFAULT_CACHE_MB = 4096;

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
    this.db = new Database(join(folder, 'framejudge.db'));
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
