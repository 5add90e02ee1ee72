import { randomBytes } from 'node:crypto';
import type { DataCard } from '../../shared/curation/release-api';
import { AppError } from '../../shared/errors';
import type { Item } from '../../shared/items';
import { some } from '../../shared/text';
import type { Database } from './database';
import type { Dataset } from './datasets';
import { parseColumn, type ReleasedMedium } from './json-columns';

export interface Content {
  card: Pick<DataCard, 'prompts'>;
  items: Item[];
  media: ReleasedMedium[];
}

export interface Release extends Content {
  card: DataCard;
}

export class ReleaseStore {
  constructor(
    private readonly db: Database,
    private readonly dataset: Dataset,
  ) {}

  /** Newest first. */
  cards(): DataCard[] {
    const sql = 'SELECT id, card FROM releases WHERE dataset_id = ? ORDER BY id DESC';
    return this.db
      .all<{ id: number; card: string }>(sql, this.dataset.id)
      .map(({ id, card }) => parseColumn('releases.card', id, card));
  }

  private row(version: string) {
    const sql = 'SELECT id, card, media FROM releases WHERE dataset_id = ? AND version = ?';
    return this.db.get<{ id: number; card: string; media: string }>(sql, this.dataset.id, version);
  }

  private required(version: string) {
    const row = this.row(version);
    if (row) return row;
    const names = this.cards().map((card) => String(card.version));
    throw new AppError(
      'not-found',
      `"${this.dataset.name}" has no version "${version}". ${names.length ? `It has: ${some(names)}.` : 'Freeze one first.'}`,
    );
  }

  card(version: string): DataCard {
    const { id, card } = this.required(version);
    return parseColumn('releases.card', id, card);
  }

  get(version: string): Release {
    const { id, card, media } = this.required(version);
    const rows = this.db.all<{ id: number; data: string }>(
      'SELECT rowid AS id, data FROM release_items WHERE release_id = ? ORDER BY position',
      id,
    );
    return {
      card: parseColumn('releases.card', id, card),
      media: parseColumn('releases.media', id, media),
      items: rows.map((row) => parseColumn('release_items.data', row.id, row.data)),
    };
  }

  /** The ids of each version's items. */
  itemIds(): Set<string>[] {
    const sql = `SELECT json_group_array(data ->> '$.id') AS ids FROM releases r
      JOIN release_items ON release_id = r.id WHERE dataset_id = ? GROUP BY r.id`;
    return this.db.all<{ ids: string }>(sql, this.dataset.id).map(({ ids }) => new Set(JSON.parse(ids)));
  }

  /** Made on first use. */
  secret(): string {
    const stored = () =>
      this.db.get<{ secret: string }>('SELECT secret FROM split_secrets WHERE dataset_id = ?', this.dataset.id);
    const sql = 'INSERT OR IGNORE INTO split_secrets VALUES (?, ?)';
    if (!stored()) this.db.write(() => this.db.run(sql, this.dataset.id, randomBytes(32).toString('hex')));
    return stored()?.secret as string;
  }

  exportedKeys(): string[] {
    const sql = 'SELECT mark FROM exported_keys WHERE dataset_id = ?';
    return this.db.all<{ mark: string }>(sql, this.dataset.id).map(({ mark }) => mark);
  }

  addExportedKeys(marks: Iterable<string>): void {
    this.db.write(() => {
      for (const mark of marks) this.db.run('INSERT OR IGNORE INTO exported_keys VALUES (?, ?)', this.dataset.id, mark);
    });
  }

  checkFree(version: string): void {
    if (this.row(version))
      throw new AppError(
        'input',
        `"${this.dataset.name}" already has a version "${version}", and a frozen version never changes. Choose another name.`,
      );
  }

  add(version: string, { card, media, items }: Release): void {
    this.db.write(() => {
      this.checkFree(version);
      const sql = 'INSERT INTO releases (dataset_id, version, card, media) VALUES (?, ?, ?, ?)';
      const id = this.db.run(sql, this.dataset.id, version, JSON.stringify(card), JSON.stringify(media));
      for (const [position, item] of items.entries())
        this.db.run('INSERT INTO release_items VALUES (?, ?, ?)', id, position, JSON.stringify(item));
    });
  }
}
