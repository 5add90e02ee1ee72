export const review = `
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

-- A revision with no change came from the source. One that replaces nothing added its item.
ALTER TABLE item_revisions ADD COLUMN change_id INTEGER REFERENCES changes;
ALTER TABLE item_revisions ADD COLUMN replaces INTEGER;
CREATE INDEX item_revisions_change ON item_revisions (change_id) WHERE change_id IS NOT NULL;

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

-- The rest is derived, and kept so that opening a list or making an edit never reads a whole dataset.
ALTER TABLE items ADD COLUMN state TEXT NOT NULL DEFAULT 'unreviewed';
ALTER TABLE items ADD COLUMN media TEXT;
ALTER TABLE items ADD COLUMN conflict_set TEXT;
ALTER TABLE items ADD COLUMN dataset_revision INTEGER NOT NULL DEFAULT 0;
UPDATE items SET (media, conflict_set) = (
  SELECT data ->> '$.media.name', data ->> '$.conflict.set' FROM item_revisions r
  WHERE r.dataset_id = items.dataset_id AND r.item_id = items.id AND r.revision = items.revision
);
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
WITH present AS (
  SELECT i.dataset_id, i.position, r.data FROM items i
  JOIN item_revisions r ON r.dataset_id = i.dataset_id AND r.item_id = i.id AND r.revision = i.revision
  WHERE i.position IS NOT NULL
), facets AS (
  SELECT dataset_id, position, 'state' AS facet, 'unreviewed' AS value FROM present
  UNION ALL SELECT dataset_id, position, 'task', data ->> '$.task' FROM present
  UNION ALL SELECT dataset_id, position, 'group', own.value FROM present, json_each(data, '$.groups') own
)
INSERT INTO item_counts SELECT dataset_id, facet, value, count(*) FROM facets WHERE value IS NOT NULL
GROUP BY dataset_id, facet, value ORDER BY min(position);
`;
