import { join } from 'node:path';
import { DiskError, freeBytes } from '../formats/faults';
import { ArenaStore } from './arenas';
import { BatchRequestStore } from './batch-requests';
import { BatchStore } from './batches';
import { BattleStore } from './battles';
import { CallStore } from './calls';
import { ChangeStore } from './changes';
import { CopyStore } from './copies';
import { Database } from './database';
import { DatasetStore } from './datasets';
import { DownloadStore } from './downloads';
import { DraftStore } from './drafts';
import { ExperimentStore } from './experiments';
import { FileCache } from './file-cache';
import { ItemStore } from './items';
import { LabelStore } from './labels';
import { databasePath } from './location';
import { MakingNoteStore } from './making-notes';
import { ManifestStore } from './manifests';
import { FORMAT, MIGRATIONS } from './migrations/index';
import { ModelRevisionStore } from './model-revisions';
import { PackStore } from './packs';
import { isReadOnly } from './read-only';
import { ReviewStore } from './reviews';
import { RunStore } from './runs';
import { ShownAuthorStore } from './shown-authors';
import { ShownKeyStore } from './shown-keys';
import { StudyStore } from './studies';
import { VoteStore } from './votes';
import { ensureDatabase, formatOf, markWorkspace } from './workspace';

const DEFAULT_CACHE_MB = 4096;
/** Room for the replies to calls that are under way, and for SQLite to fold its log into the file. */
const SPARE_MB = 16;

/** A workspace on disk: one SQLite file, and a cache that may be deleted. */
export class Store {
  readonly db: Database;
  readonly datasets: DatasetStore;
  readonly downloads: DownloadStore;
  readonly arenas: ArenaStore;
  readonly items: ItemStore;
  readonly manifests: ManifestStore;
  readonly reviews: ReviewStore;
  readonly changes: ChangeStore;
  readonly shownKeys: ShownKeyStore;
  readonly runs: RunStore;
  readonly experiments: ExperimentStore;
  readonly calls: CallStore;
  readonly copies: CopyStore;
  readonly batches: BatchStore;
  readonly batchRequests: BatchRequestStore;
  readonly labels: LabelStore;
  readonly battles: BattleStore;
  readonly votes: VoteStore;
  readonly studies: StudyStore;
  readonly packs: PackStore;
  readonly shown: ShownAuthorStore;
  readonly revisions: ModelRevisionStore;
  readonly drafts: DraftStore;
  readonly notes: MakingNoteStore;
  readonly cache: FileCache;

  /** A database of an earlier format is migrated with no backup, unless `onOutdated` stops that by throwing. */
  constructor(
    readonly folder: string,
    onOutdated?: () => void,
  ) {
    ensureDatabase(folder);
    const file = databasePath(folder);
    this.db = new Database(file, MIGRATIONS, (sqlite) => {
      const format = formatOf(folder, sqlite);
      if (format > 0 && format < FORMAT && !isReadOnly(file)) onOutdated?.();
    });
    this.datasets = new DatasetStore(this.db);
    this.downloads = new DownloadStore(this.db);
    this.arenas = new ArenaStore(this.db, this.datasets);
    this.items = new ItemStore(this.db);
    this.manifests = new ManifestStore(this.db);
    this.reviews = new ReviewStore(this.db);
    this.changes = new ChangeStore(this.db);
    this.shownKeys = new ShownKeyStore(this.db);
    this.runs = new RunStore(this.db);
    this.experiments = new ExperimentStore(this.db);
    this.calls = new CallStore(this.db);
    this.copies = new CopyStore(this.db);
    this.batches = new BatchStore(this.db);
    this.batchRequests = new BatchRequestStore(this.db);
    this.labels = new LabelStore(this.db);
    this.battles = new BattleStore(this.db);
    this.votes = new VoteStore(this.db);
    this.studies = new StudyStore(this.db);
    this.packs = new PackStore(this.db);
    this.shown = new ShownAuthorStore(this.db);
    this.revisions = new ModelRevisionStore(this.db);
    this.drafts = new DraftStore(this.db);
    this.notes = new MakingNoteStore(this.db);
    const megabytes = Number(process.env.FRAMEJUDGE_CACHE_MB);
    // The id keeps the folder apart from the user's own. A read-only workspace needs one too, for playback copies.
    const cache = join(this.db.scratch ?? folder, 'cache', `framejudge-${markWorkspace(folder)}`);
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
