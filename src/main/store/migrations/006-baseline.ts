/** The schema of format 6, the oldest that is read. */
export const baseline = `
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

-- An arena is a dataset with no items. Its videos are media, whose info holds subtitles, length group and topic.
CREATE TABLE media (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  dataset_id INTEGER NOT NULL REFERENCES datasets,
  name TEXT NOT NULL,
  path TEXT NOT NULL,
  info TEXT NOT NULL DEFAULT '{}',
  UNIQUE (dataset_id, name)
) STRICT;

-- An item that has left its source keeps its row and its revisions, with no position.
CREATE TABLE items (
  dataset_id INTEGER NOT NULL REFERENCES datasets,
  id TEXT NOT NULL,
  position INTEGER,
  revision INTEGER NOT NULL,
  -- The rest is derived, as is item_counts, so that opening a list or making an edit never reads a whole dataset.
  state TEXT NOT NULL DEFAULT 'unreviewed',
  media TEXT,
  conflict_set TEXT,
  dataset_revision INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (dataset_id, id)
) STRICT, WITHOUT ROWID;
CREATE INDEX items_position ON items (dataset_id, position);
CREATE INDEX items_state ON items (dataset_id, state, position);
CREATE INDEX items_media ON items (dataset_id, media);
CREATE INDEX items_set ON items (dataset_id, conflict_set) WHERE conflict_set IS NOT NULL;
CREATE INDEX items_changed ON items (dataset_id, dataset_revision);

CREATE TABLE item_counts (
  dataset_id INTEGER NOT NULL REFERENCES datasets,
  facet TEXT NOT NULL,
  value TEXT NOT NULL,
  items INTEGER NOT NULL,
  PRIMARY KEY (dataset_id, facet, value)
) STRICT;

-- A revision with no change came from the source. One that replaces nothing added its item.
CREATE TABLE item_revisions (
  dataset_id INTEGER NOT NULL,
  item_id TEXT NOT NULL,
  revision INTEGER NOT NULL,
  data TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  change_id INTEGER REFERENCES changes,
  replaces INTEGER,
  PRIMARY KEY (dataset_id, item_id, revision),
  FOREIGN KEY (dataset_id, item_id) REFERENCES items
) STRICT;
CREATE INDEX item_revisions_change ON item_revisions (change_id) WHERE change_id IS NOT NULL;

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
-- A run's spending and warnings are read several times a second while it goes on. With these, no reply is read for them.
CREATE INDEX calls_paid ON calls (run_id, input_tokens, output_tokens, cost) WHERE attempts > 0 AND reply IS NOT NULL;
CREATE INDEX calls_warned ON calls (run_id) WHERE warnings != '[]';

CREATE TABLE questions (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  arena_id INTEGER NOT NULL REFERENCES datasets,
  digest TEXT NOT NULL,
  video_id TEXT NOT NULL,
  qid TEXT NOT NULL,
  round INTEGER NOT NULL,
  author TEXT,
  persona TEXT NOT NULL,
  question TEXT NOT NULL,
  UNIQUE (arena_id, digest)
) STRICT;

CREATE TABLE battles (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  arena_id INTEGER NOT NULL REFERENCES datasets,
  uid TEXT NOT NULL,
  parent TEXT,
  question_id INTEGER NOT NULL REFERENCES questions,
  model_a TEXT NOT NULL,
  model_b TEXT NOT NULL,
  -- Null exactly where the answer is.
  style_a TEXT,
  style_b TEXT,
  evolution_status TEXT,
  evolution TEXT,
  extra TEXT NOT NULL,
  answer_a TEXT,
  answer_b TEXT,
  UNIQUE (arena_id, uid)
) STRICT;
CREATE INDEX battles_question ON battles (question_id);
CREATE INDEX battles_parent ON battles (arena_id, parent);

-- Append-only, except that a vote can be marked as undone. A skip is kept here too, so that one undo serves both.
CREATE TABLE votes (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  battle_id INTEGER NOT NULL REFERENCES battles,
  uid TEXT NOT NULL,
  judge TEXT NOT NULL,
  kind TEXT NOT NULL,
  winner TEXT,
  skipped INTEGER NOT NULL,
  swapped INTEGER NOT NULL,
  blind INTEGER NOT NULL,
  undone INTEGER NOT NULL,
  time INTEGER NOT NULL,
  detail TEXT NOT NULL,
  UNIQUE (battle_id, uid)
) STRICT;

-- Who has seen a battle's names.
CREATE TABLE reveals (
  battle_id INTEGER NOT NULL REFERENCES battles,
  judge TEXT NOT NULL,
  PRIMARY KEY (judge, battle_id)
) STRICT, WITHOUT ROWID;

-- One gesture, and so one step of undo.
CREATE TABLE changes (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  dataset_id INTEGER NOT NULL REFERENCES datasets,
  author_kind TEXT NOT NULL,
  author TEXT NOT NULL,
  summary TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  undoes INTEGER REFERENCES changes,
  undone INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX changes_standing ON changes (dataset_id) WHERE undone = 0 AND undoes IS NULL;

-- Append-only. A row is a decision or a blind answer, and stands unless its change is undone.
CREATE TABLE reviews (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  dataset_id INTEGER NOT NULL,
  item_id TEXT NOT NULL,
  change_id INTEGER NOT NULL REFERENCES changes,
  author_kind TEXT NOT NULL,
  author TEXT NOT NULL,
  decision TEXT,
  answer TEXT,
  note TEXT NOT NULL,
  settles INTEGER NOT NULL,
  basis TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  FOREIGN KEY (dataset_id, item_id) REFERENCES items
) STRICT;
CREATE INDEX reviews_item ON reviews (dataset_id, item_id);
CREATE INDEX reviews_change ON reviews (change_id);

-- What questions are made from, and what was made of it: a video's episodes, its actions, a generator's last output.
CREATE TABLE making_notes (
  dataset_id INTEGER NOT NULL REFERENCES datasets,
  media TEXT NOT NULL,
  kind TEXT NOT NULL,
  data TEXT NOT NULL,
  PRIMARY KEY (dataset_id, media, kind)
) STRICT;

-- Rows here are written once and never changed. Items are copied, so that no later edit can reach them.
CREATE TABLE releases (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  dataset_id INTEGER NOT NULL REFERENCES datasets,
  version TEXT NOT NULL COLLATE NOCASE,
  card TEXT NOT NULL,
  media TEXT NOT NULL,
  UNIQUE (dataset_id, version)
) STRICT;

CREATE TABLE release_items (
  release_id INTEGER NOT NULL REFERENCES releases,
  position INTEGER NOT NULL,
  data TEXT NOT NULL,
  PRIMARY KEY (release_id, position)
) STRICT;
`;
