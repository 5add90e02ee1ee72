export const batches = `
-- A batch at a provider. Its state goes from building to submitting, submitted, ended and closed: see store/batches.ts.
CREATE TABLE batches (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  run_id INTEGER NOT NULL REFERENCES runs,
  model TEXT NOT NULL,
  label TEXT NOT NULL,
  endpoint TEXT NOT NULL,
  server TEXT NOT NULL,
  account TEXT NOT NULL,
  state TEXT NOT NULL,
  remote_id TEXT,
  requests INTEGER NOT NULL DEFAULT 0,
  finished INTEGER,
  -- The run's requests that were at the provider once this batch was, and whether that was too many.
  queued INTEGER NOT NULL DEFAULT 0,
  is_queue_full INTEGER NOT NULL DEFAULT 0,
  submitted_at INTEGER
) STRICT;
CREATE INDEX batches_run ON batches (run_id);

-- A request stays here, and then its result, until it is saved as a call.
CREATE TABLE batch_requests (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  batch_id INTEGER NOT NULL REFERENCES batches,
  job TEXT NOT NULL,
  step TEXT NOT NULL,
  input_hash TEXT NOT NULL,
  request_key TEXT NOT NULL,
  tries INTEGER NOT NULL,
  turn INTEGER NOT NULL,
  reserved REAL NOT NULL,
  cost REAL,
  fingerprint TEXT,
  result TEXT,
  warnings TEXT NOT NULL,
  media TEXT NOT NULL,
  prompt TEXT NOT NULL
) STRICT;
CREATE INDEX batch_requests_key ON batch_requests (request_key);
CREATE INDEX batch_requests_batch ON batch_requests (batch_id);

-- Other runs' batches that a run waits for.
CREATE TABLE batch_waits (
  run_id INTEGER NOT NULL REFERENCES runs,
  batch_id INTEGER NOT NULL REFERENCES batches,
  PRIMARY KEY (run_id, batch_id)
) STRICT, WITHOUT ROWID;

-- A run that waits goes on by itself. It then asks again only for failed calls up to this one, and after a cancel for nothing.
ALTER TABLE runs ADD COLUMN retry_up_to INTEGER NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN collect_only INTEGER NOT NULL DEFAULT 0;
`;
