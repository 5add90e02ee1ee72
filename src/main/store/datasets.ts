import { AppError } from '../../shared/errors';
import type { Finding, Item } from '../../shared/items';
import type { GazeSource } from '../../shared/requests';
import { some } from '../../shared/text';
import { faultOf } from '../formats/faults';
import { Memo } from '../formats/memo';
import { finish, SharedSteps, type Steps } from '../formats/slices';
import { statOf } from '../formats/source';
import { type Database, freeName } from './database';
import { ItemStore, inOrder, itemOf } from './items';
import { type MediaInfo, parseColumn } from './json-columns';
import { type KeptEdits, takeFromSource } from './reimport';

export interface Dataset {
  id: number;
  name: string;
  benchmark: string;
  source: string;
  /** Goes up whenever an item is added, changed or dropped. */
  revision: number;
  /** For a benchmark that a user's file defines: that file's content, as JSON. */
  definition: string | null;
}

export type { MediaInfo };

export interface MediaFile {
  id: number;
  name: string;
  path: string;
  info: MediaInfo;
  /** Of the content that models were last shown, or else of the file when it was linked. Null if it was never at hand. */
  size: number | null;
  /** Of the content that models were last shown. */
  fingerprint: string | null;
}

export interface DatasetItems {
  revision: number;
  list: Item[];
  byId: Map<string, Item>;
}

interface LoadedItems {
  items?: DatasetItems;
  shared: SharedSteps;
  /** What was read inside a transaction that then rolled back may never have been so. */
  rollbacks: number;
  placed: Map<string, { position: number | null; item: Item }>;
}

type MediaRow = Omit<MediaFile, 'info'> & { info: string };
const toMedia = (row: MediaRow): MediaFile => ({ ...row, info: parseColumn('media.info', row.id, row.info) });

const SELECT_MEDIA = 'SELECT id, name, path, info, size, fingerprint FROM media';
const SELECT = 'SELECT id, name, benchmark, source, revision, definition FROM datasets';

export class DatasetStore {
  private readonly loaded = new Memo<number, LoadedItems>(8);
  private readonly rows: ItemStore;

  constructor(private readonly db: Database) {
    this.rows = new ItemStore(db);
  }

  list(): Dataset[] {
    return this.db.all(`${SELECT} WHERE kind = 'dataset' AND removed_at IS NULL ORDER BY id DESC`);
  }

  /** Datasets and arenas share one set of names. */
  isTaken(name: string): boolean {
    return this.idNamed(name) !== undefined;
  }

  private idNamed(name: string): number | undefined {
    return this.db.get<{ id: number }>('SELECT id FROM datasets WHERE name = ? AND removed_at IS NULL', name)?.id;
  }

  /** Of a dataset or an arena. */
  idOf(name: string): number {
    return this.idNamed(name) ?? this.named(name).id;
  }

  /** Refuses an arena's name. */
  find(name: string): Dataset | undefined {
    const dataset = this.db.get<Dataset>(`${SELECT} WHERE kind = 'dataset' AND name = ? AND removed_at IS NULL`, name);
    if (!dataset && this.isTaken(name))
      throw new AppError('input', `"${name}" is an arena, not a dataset. See "framejudge arena --help".`);
    return dataset;
  }

  named(name: string): Dataset {
    const dataset = this.find(name);
    if (dataset) return dataset;
    const names = this.list().map((other) => other.name);
    throw new AppError(
      'not-found',
      `There is no dataset named "${name}". ${names.length ? `This workspace has: ${some(names)}.` : 'Import one first.'}`,
    );
  }

  byId(id: number): Dataset {
    return this.db.get(`${SELECT} WHERE id = ?`, id) as Dataset;
  }

  create(name: string, benchmark: string, source: string, kind: 'dataset' | 'arena' = 'dataset'): Dataset {
    const sql =
      "INSERT INTO datasets (kind, name, benchmark, source, revision, findings, created_at) VALUES (?, ?, ?, ?, 0, '[]', ?)";
    return this.byId(this.db.run(sql, kind, this.freeName(name), benchmark, source, Date.now()));
  }

  /** The id of the dataset, never listed, that holds the media which belong to no other. Call it inside a transaction. */
  looseMediaHolder(): number {
    const holder = this.db.get<{ id: number }>("SELECT id FROM datasets WHERE source = '' AND removed_at IS NOT NULL");
    const id = holder?.id ?? this.create('clips', 'custom', '').id;
    if (!holder) this.remove(id);
    return id;
  }

  /** Another definition may score the same items differently, so it is a new revision. */
  setDefinition(id: number, definition: string | null): void {
    const sql =
      'UPDATE datasets SET definition = @definition, revision = revision + 1 WHERE id = @id AND definition IS NOT @definition';
    this.db.run(sql, { id, definition });
  }

  private freeName(name: string): string {
    return freeName(name, (candidate) => this.isTaken(candidate));
  }

  /** Takes `items` from the source. A changed item gains a revision, one that is gone keeps its history, and edits stay. */
  setItems(id: number, items: Item[]): KeptEdits {
    return this.db.write(() => takeFromSource(this.rows, id, items));
  }

  /** In the source's order. After an edit, only what it changed is read again. */
  items(id: number): DatasetItems {
    return finish(this.loading(id));
  }

  *loading(id: number): Steps<DatasetItems> {
    const { rollbacks } = this.db;
    const loaded = this.loaded.get(
      id,
      () => ({ rollbacks, placed: new Map(), shared: new SharedSteps() }),
      (known) => known.rollbacks === rollbacks,
    );
    // An edit may come between two steps.
    while (loaded.items?.revision !== this.byId(id).revision) yield* loaded.shared.run(() => this.catchUp(id, loaded));
    return loaded.items;
  }

  private *catchUp(id: number, loaded: LoadedItems): Steps {
    const { revision } = this.byId(id);
    if (revision === loaded.items?.revision) return;
    for (const rows of this.rows.inBatches(id, loaded.items?.revision)) {
      for (const row of rows) loaded.placed.set(row.id, { position: row.position, item: itemOf(row) });
      yield;
    }
    const list = inOrder(loaded.placed.values()).map(({ item }) => item);
    yield;
    loaded.items = { revision, list, byId: new Map(list.map((item) => [item.id, item])) };
  }

  findings(id: number): Finding[] {
    const row = this.db.get<{ findings: string }>('SELECT findings FROM datasets WHERE id = ?', id);
    return parseColumn('datasets.findings', id, row?.findings ?? '[]');
  }

  setFindings(id: number, findings: Finding[]): void {
    this.db.run('UPDATE datasets SET findings = ? WHERE id = ?', JSON.stringify(findings), id);
  }

  /** By the name that items use. */
  media(id: number): Map<string, MediaFile> {
    const rows = this.db.all<MediaRow>(`${SELECT_MEDIA} WHERE dataset_id = ? ORDER BY id`, id);
    return new Map(rows.map((row) => [row.name, toMedia(row)]));
  }

  mediaNamed(id: number, name: string): MediaFile | undefined {
    const file = this.db.get<MediaRow>(`${SELECT_MEDIA} WHERE dataset_id = ? AND name = ?`, id, name);
    return file && toMedia(file);
  }

  mediaById(id: number): MediaFile {
    const file = this.db.get<MediaRow>(`${SELECT_MEDIA} WHERE id = ?`, id);
    if (!file) throw new AppError('not-found', `This workspace has no media with id ${id}.`);
    return toMedia(file);
  }

  linkMedia(id: number, paths: Map<string, string>): void {
    const sql = `INSERT INTO media (dataset_id, name, path, size) VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE
      SET path = excluded.path, size = iif(fingerprint IS NULL, coalesce(excluded.size, size), size)`;
    this.db.write(() => {
      for (const [name, path] of paths) this.db.run(sql, id, name, path, statOf(path)?.size ?? null);
    });
  }

  /** Keeps these media's present links for `undoRelink`. */
  beforeRelink(id: number, names: string[]): void {
    const sql = `INSERT INTO relinks (dataset_id, before)
      SELECT dataset_id, json_group_array(json_object('id', id, 'path', path, 'size', size, 'fingerprint', fingerprint))
      FROM media WHERE dataset_id = ? AND name IN (SELECT value FROM json_each(?)) GROUP BY dataset_id`;
    this.db.run(sql, id, JSON.stringify(names));
  }

  /** Takes back the latest relink. Returns how many links it had changed, or 0 if there is none. */
  undoRelink(id: number): number {
    return this.db.write(() => {
      const sql =
        'DELETE FROM relinks WHERE id = (SELECT max(id) FROM relinks WHERE dataset_id = ?) RETURNING id, before';
      const relink = this.db.get<{ id: number; before: string }>(sql, id);
      const rows = relink ? parseColumn('relinks.before', relink.id, relink.before) : [];
      for (const row of rows)
        this.db.run('UPDATE media SET path = @path, size = @size, fingerprint = @fingerprint WHERE id = @id', row);
      return rows.length;
    });
  }

  /** Notes the content that a model is being shown. */
  setContent({ id, path }: MediaFile, fingerprint: string): void {
    this.db.run('UPDATE media SET fingerprint = ?, size = ? WHERE id = ?', fingerprint, statOf(path)?.size ?? null, id);
  }

  forgetContent(id: number, names: string[]): void {
    for (const name of names)
      this.db.run('UPDATE media SET fingerprint = NULL, size = NULL WHERE dataset_id = ? AND name = ?', id, name);
  }

  /** The digest of the first large file that had this sample. A read-only workspace takes no note of a new one. */
  async firstContent(sample: string, content: string): Promise<string> {
    const first = () =>
      this.db.get<{ content: string }>('SELECT content FROM large_files WHERE sample = ?', sample)?.content;
    try {
      if (!first()) await this.db.writable();
      if (!first()) this.db.run('INSERT OR IGNORE INTO large_files VALUES (?, ?)', sample, content);
    } catch (error) {
      if (faultOf(error) !== 'read-only') throw error;
    }
    return first() ?? content;
  }

  /** Adds to what is known of a medium. */
  describeMedia(id: number, name: string, info: MediaInfo): void {
    this.db.run(
      'UPDATE media SET info = json_patch(info, ?) WHERE dataset_id = ? AND name = ?',
      JSON.stringify(info),
      id,
      name,
    );
  }

  setGaze(id: number, name: string, gaze: GazeSource | undefined): void {
    const sql = "UPDATE media SET info = json_patch(json_remove(info, '$.gaze'), ?) WHERE dataset_id = ? AND name = ?";
    this.db.run(sql, JSON.stringify({ gaze }), id, name);
  }

  /** Hides the dataset and its runs. Nothing is erased, so it can be undone and the replies still serve as cache. */
  remove(id: number): void {
    this.db.run('UPDATE datasets SET removed_at = ? WHERE id = ?', Date.now(), id);
  }

  restore(id: number): void {
    const hidden = this.db.get<Dataset>(`${SELECT} WHERE id = ? AND removed_at IS NOT NULL`, id);
    if (hidden)
      this.db.run('UPDATE datasets SET removed_at = NULL, name = ? WHERE id = ?', this.freeName(hidden.name), id);
  }
}
