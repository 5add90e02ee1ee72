import { AppError } from '../../shared/errors';
import type { Finding, Item } from '../../shared/items';
import type { GazeSource } from '../../shared/requests';
import { some } from '../../shared/text';
import { type Database, freeName } from './database';
import { Memo } from './memo';

export interface Dataset {
  id: number;
  name: string;
  benchmark: string;
  source: string;
  /** Goes up whenever an item is added, changed or dropped. */
  revision: number;
}

export interface MediaInfo {
  /** A subtitle file, and the seconds to take off its times. */
  subtitles?: string;
  subtitleOffset?: number;
  /** The video's length group, in seconds. */
  length?: number;
  topic?: string;
  gaze?: GazeSource;
  /** Where the dataset keeps this video with the overlay drawn on it, if it has one. */
  overlayVideo?: string;
}

export interface MediaFile {
  id: number;
  name: string;
  path: string;
  info: MediaInfo;
}

export interface DatasetItems {
  revision: number;
  list: Item[];
  byId: Map<string, Item>;
}

/** An arena is stored as a dataset of this kind, and so shares media, relinking, runs and removal. */
export const ARENA = 'videoautoarena';

type MediaRow = Omit<MediaFile, 'info'> & { info: string };
const toMedia = (row: MediaRow): MediaFile => ({ ...row, info: JSON.parse(row.info) });

const SELECT = 'SELECT id, name, benchmark, source, revision FROM datasets';
const CURRENT_ITEMS = `FROM items i JOIN item_revisions r ON r.dataset_id = i.dataset_id AND r.item_id = i.id AND r.revision = i.revision
  WHERE i.dataset_id = ?`;

export class DatasetStore {
  private readonly loaded = new Memo<number, DatasetItems>(8);

  constructor(private readonly db: Database) {}

  list(kind: 'questions' | 'arenas' = 'questions'): Dataset[] {
    const all = this.db.all<Dataset>(`${SELECT} WHERE removed_at IS NULL ORDER BY id DESC`);
    return all.filter((dataset) => (dataset.benchmark === ARENA) === (kind === 'arenas'));
  }

  find(name: string): Dataset | undefined {
    return this.db.get(`${SELECT} WHERE name = ? AND removed_at IS NULL`, name);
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

  create(name: string, benchmark: string, source: string): Dataset {
    const sql =
      "INSERT INTO datasets (name, benchmark, source, revision, findings, created_at) VALUES (?, ?, ?, 0, '[]', ?)";
    return this.byId(this.db.run(sql, this.freeName(name), benchmark, source, Date.now()));
  }

  private freeName(name: string): string {
    return freeName(name, (candidate) => this.find(candidate) !== undefined);
  }

  /** Makes `items` the dataset's content. A changed item gains a revision; one that is gone keeps its history. */
  setItems(id: number, items: Item[]): void {
    type Stored = { id: string; position: number | null; revision: number; data: string };
    this.db.write(() => {
      const stored = new Map(
        this.db
          .all<Stored>(`SELECT i.id, i.position, i.revision, r.data ${CURRENT_ITEMS}`, id)
          .map((row) => [row.id, row]),
      );
      let changed = false;
      items.forEach((item, position) => {
        const before = stored.get(item.id);
        stored.delete(item.id);
        const data = JSON.stringify(item);
        if (before?.data === data && before.position === position) return;
        changed = true;
        const revision = (before?.revision ?? 0) + Number(before?.data !== data);
        this.db.run(
          'INSERT INTO items VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET position = excluded.position, revision = excluded.revision',
          id,
          item.id,
          position,
          revision,
        );
        if (before?.data !== data)
          this.db.run('INSERT INTO item_revisions VALUES (?, ?, ?, ?, ?)', id, item.id, revision, data, Date.now());
      });
      for (const gone of stored.values()) {
        changed ||= gone.position !== null;
        this.db.run('UPDATE items SET position = NULL WHERE dataset_id = ? AND id = ?', id, gone.id);
      }
      if (changed) this.db.run('UPDATE datasets SET revision = revision + 1 WHERE id = ?', id);
    });
  }

  /** In the source's order. */
  items(id: number): DatasetItems {
    const { revision } = this.byId(id);
    const load = (): DatasetItems => {
      const rows = this.db.all<{ data: string }>(
        `SELECT r.data ${CURRENT_ITEMS} AND i.position IS NOT NULL ORDER BY i.position`,
        id,
      );
      const list = rows.map((row): Item => JSON.parse(row.data));
      return { revision, list, byId: new Map(list.map((item) => [item.id, item])) };
    };
    return this.loaded.get(id, load, (known) => known.revision === revision);
  }

  findings(id: number): Finding[] {
    return JSON.parse(
      this.db.get<{ findings: string }>('SELECT findings FROM datasets WHERE id = ?', id)?.findings ?? '[]',
    );
  }

  setFindings(id: number, findings: Finding[]): void {
    this.db.run('UPDATE datasets SET findings = ? WHERE id = ?', JSON.stringify(findings), id);
  }

  /** By the name that items use. */
  media(id: number): Map<string, MediaFile> {
    const rows = this.db.all<MediaRow>('SELECT id, name, path, info FROM media WHERE dataset_id = ? ORDER BY id', id);
    return new Map(rows.map((row) => [row.name, toMedia(row)]));
  }

  mediaById(id: number): MediaFile {
    const file = this.db.get<MediaRow>('SELECT id, name, path, info FROM media WHERE id = ?', id);
    if (!file) throw new AppError('not-found', `This workspace has no media with id ${id}.`);
    return toMedia(file);
  }

  linkMedia(id: number, paths: Map<string, string>): void {
    this.db.write(() => {
      for (const [name, path] of paths) {
        this.db.run(
          'INSERT INTO media (dataset_id, name, path) VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET path = excluded.path',
          id,
          name,
          path,
        );
      }
    });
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
