export const labels = `
-- A run's versions count up with each change. A label that is cleared stays, as {}, so that readers see the change.
CREATE TABLE result_labels (
  run_id INTEGER NOT NULL REFERENCES runs,
  item_id TEXT NOT NULL,
  version INTEGER NOT NULL,
  label TEXT NOT NULL,
  PRIMARY KEY (run_id, item_id)
) STRICT;
CREATE INDEX result_labels_version ON result_labels (run_id, version);

-- Empty until the user changes the starting set.
CREATE TABLE failure_types (position INTEGER PRIMARY KEY, name TEXT NOT NULL, description TEXT NOT NULL) STRICT;
`;
