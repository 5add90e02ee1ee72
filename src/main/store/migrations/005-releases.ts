export const releases = `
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
