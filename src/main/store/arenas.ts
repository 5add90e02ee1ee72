// An arena's row is in `datasets`, so its id serves for its media, its runs, its drafts and its removal.
import { AppError } from '../../shared/errors';
import { some } from '../../shared/text';
import type { Database } from './database';
import type { DatasetStore } from './datasets';

export interface Arena {
  id: number;
  name: string;
  source: string;
}

export class ArenaStore {
  constructor(
    private readonly db: Database,
    private readonly datasets: DatasetStore,
  ) {}

  /** Newest first. */
  list(): Arena[] {
    return this.db.all(
      "SELECT id, name, source FROM datasets WHERE kind = 'arena' AND removed_at IS NULL ORDER BY id DESC",
    );
  }

  named(name: string): Arena {
    const all = this.list();
    const found = all.find((arena) => arena.name === name);
    if (found) return found;
    const hint = all.length
      ? `This workspace has: ${some(all.map((arena) => arena.name))}.`
      : 'Import a folder of videos or a battle file first.';
    throw new AppError('not-found', `There is no arena named "${name}". ${hint}`);
  }

  create(name: string, source: string): Arena {
    return this.datasets.create(name, '', source, 'arena');
  }
}
