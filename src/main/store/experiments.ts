import { AppError } from '../../shared/errors';
import type { Cell } from '../../shared/experiments/types';
import { some } from '../../shared/text';
import { type Database, freeName } from './database';
import { parseColumn } from './json-columns';

export interface StoredCell extends Cell {
  datasetId: number;
  runId: number | null;
  error: string | null;
  spentBefore: number;
}

export interface StoredExperiment {
  name: string;
  startedAt: number;
  cells: StoredCell[];
}

type Row = Pick<StoredCell, 'dataset' | 'datasetId' | 'runId' | 'error' | 'spentBefore'> &
  Omit<StoredExperiment, 'cells'> & { id: number; cell: string };

export class ExperimentStore {
  constructor(private readonly db: Database) {}

  /** Last started first. The cells of a removed dataset are left out. */
  list(name?: string): StoredExperiment[] {
    const rows = this.db.all<Row>(
      `SELECT c.rowid AS id, experiment AS name, started_at AS startedAt, d.name AS dataset, d.id AS datasetId, run_id AS runId,
         error, cell, spent_before AS spentBefore
       FROM experiment_cells c JOIN datasets d ON d.id = dataset_id
       WHERE c.removed_at IS NULL AND d.removed_at IS NULL AND (@name IS NULL OR experiment = @name)
       ORDER BY started_at DESC, experiment, position`,
      { name: name ?? null },
    );
    return [...Map.groupBy(rows, (row) => row.name)].map(([name, own]) => ({
      name,
      startedAt: (own[0] as Row).startedAt,
      cells: own.map(({ id, cell, dataset, datasetId, runId, error, spentBefore }) => ({
        ...parseColumn('experiment_cells.cell', id, cell),
        ...{ dataset, datasetId, runId, error, spentBefore },
      })),
    }));
  }

  named(name: string): StoredExperiment {
    const [found] = this.list(name);
    if (found) return found;
    const names = this.list().map((experiment) => experiment.name);
    throw new AppError(
      'not-found',
      `There is no experiment "${name}". ${names.length ? `This workspace has: ${some(names)}.` : 'This workspace has none yet.'}`,
    );
  }

  freeName(wanted: string): string {
    return freeName(
      wanted,
      (name) => this.db.get('SELECT 1 FROM experiment_cells WHERE experiment = ?', name) !== undefined,
    );
  }

  /** In place of the cells that it had. */
  save(name: string, cells: StoredCell[]): void {
    const now = Date.now();
    this.db.write(() => {
      this.db.run('DELETE FROM experiment_cells WHERE experiment = ?', name);
      for (const [position, { dataset, datasetId, runId, error, spentBefore, ...cell }] of cells.entries())
        this.db.run(
          `INSERT INTO experiment_cells (experiment, position, dataset_id, run_id, error, cell, spent_before, started_at)
           VALUES (@name, @position, @datasetId, @runId, @error, @cell, @spentBefore, @now)`,
          { name, position, datasetId, runId, error, cell: JSON.stringify(cell), spentBefore, now },
        );
    });
  }

  setRemoved(name: string, removed: boolean): void {
    this.db.run('UPDATE experiment_cells SET removed_at = ? WHERE experiment = ?', removed ? Date.now() : null, name);
  }
}
