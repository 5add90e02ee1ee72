export const releases = `
-- What release.json said of a dataset that was imported from an export. The prompts are texts by name, as JSON.
CREATE TABLE manifests (
  dataset_id INTEGER PRIMARY KEY REFERENCES datasets,
  name TEXT NOT NULL,
  version TEXT,
  licence TEXT,
  prompts TEXT NOT NULL
) STRICT;

-- The changes that merged a reviewer's file.
CREATE TABLE merges (change_id INTEGER PRIMARY KEY REFERENCES changes, file TEXT NOT NULL) STRICT;
INSERT INTO merges SELECT id, substr(summary, 8) FROM changes WHERE summary GLOB 'Merged *';
`;
