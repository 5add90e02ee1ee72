export const initial = `
CREATE TABLE datasets (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  name TEXT NOT NULL,
  benchmark TEXT NOT NULL,
  source TEXT NOT NULL,
  revision INTEGER NOT NULL,
  findings TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  removed_at INTEGER
) STRICT;
CREATE UNIQUE INDEX datasets_name ON datasets (name) WHERE removed_at IS NULL;

CREATE TABLE media (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  dataset_id INTEGER NOT NULL REFERENCES datasets,
  name TEXT NOT NULL,
  path TEXT NOT NULL,
  UNIQUE (dataset_id, name)
) STRICT;

-- An item that has left its source keeps its row and its revisions, with no position.
CREATE TABLE items (
  dataset_id INTEGER NOT NULL REFERENCES datasets,
  id TEXT NOT NULL,
  position INTEGER,
  revision INTEGER NOT NULL,
  PRIMARY KEY (dataset_id, id)
) STRICT, WITHOUT ROWID;

CREATE TABLE item_revisions (
  dataset_id INTEGER NOT NULL,
  item_id TEXT NOT NULL,
  revision INTEGER NOT NULL,
  data TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  PRIMARY KEY (dataset_id, item_id, revision),
  FOREIGN KEY (dataset_id, item_id) REFERENCES items
) STRICT;

CREATE TABLE runs (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  name TEXT NOT NULL UNIQUE,
  dataset_id INTEGER NOT NULL REFERENCES datasets,
  dataset_revision INTEGER NOT NULL,
  identity TEXT NOT NULL,
  model TEXT NOT NULL,
  settings TEXT NOT NULL,
  judge TEXT,
  reader TEXT NOT NULL,
  concurrency INTEGER,
  fresh INTEGER NOT NULL,
  imported INTEGER NOT NULL,
  status TEXT NOT NULL,
  -- 'pause' or 'cancel', left here by any process for the one that drives the run.
  control TEXT,
  error TEXT,
  created_at INTEGER NOT NULL,
  removed_at INTEGER
) STRICT;
CREATE INDEX runs_identity ON runs (identity);

CREATE TABLE run_items (
  run_id INTEGER NOT NULL REFERENCES runs,
  item_id TEXT NOT NULL,
  PRIMARY KEY (run_id, item_id)
) STRICT, WITHOUT ROWID;

-- Append-only. A step's newest row is the one that stands; usable rows are also the reply cache.
CREATE TABLE calls (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  run_id INTEGER NOT NULL REFERENCES runs,
  job TEXT NOT NULL,
  step TEXT NOT NULL,
  basis TEXT NOT NULL,
  request_key TEXT,
  usable INTEGER NOT NULL,
  cached INTEGER NOT NULL,
  attempts INTEGER NOT NULL,
  seconds REAL NOT NULL,
  input_tokens INTEGER,
  output_tokens INTEGER,
  cost REAL,
  created_at INTEGER NOT NULL,
  model TEXT NOT NULL,
  warnings TEXT NOT NULL,
  error TEXT,
  recorded TEXT,
  media TEXT NOT NULL,
  prompt TEXT NOT NULL,
  reply TEXT
) STRICT;
CREATE INDEX calls_step ON calls (run_id, job, step);
CREATE INDEX calls_run ON calls (run_id);
CREATE INDEX calls_cache ON calls (request_key) WHERE usable = 1;
`;
