export const experiments = `
-- An experiment is the cells that share a name. It has no row of its own, so a purge of its datasets leaves nothing of it.
CREATE TABLE experiment_cells (
  experiment TEXT NOT NULL,
  position INTEGER NOT NULL,
  dataset_id INTEGER NOT NULL REFERENCES datasets,
  -- Null where it could not start, and then error says why.
  run_id INTEGER REFERENCES runs,
  error TEXT,
  cell TEXT NOT NULL,
  -- What its run had cost before it joined the experiment, in dollars.
  spent_before REAL NOT NULL,
  started_at INTEGER NOT NULL,
  removed_at INTEGER,
  PRIMARY KEY (experiment, position)
) STRICT;
`;
