export const runs = `
-- What a person has typed and not yet saved. Rows with no person are the workspace's preferences.
CREATE TABLE drafts (
  person TEXT NOT NULL,
  key TEXT NOT NULL,
  dataset_id INTEGER REFERENCES datasets,
  value TEXT NOT NULL
) STRICT;
CREATE UNIQUE INDEX drafts_key ON drafts (person, key, ifnull(dataset_id, 0));

-- The rows of media as they were before each relink, as JSON.
CREATE TABLE relinks (id INTEGER PRIMARY KEY, dataset_id INTEGER NOT NULL REFERENCES datasets, before TEXT NOT NULL) STRICT;

-- Runs that were started together have the same group.
ALTER TABLE runs ADD COLUMN group_id INTEGER;

-- Format 6 told these failures by their sentences.
ALTER TABLE runs ADD COLUMN error_code TEXT;
UPDATE runs SET error_code = 'budget-reached' WHERE error GLOB '*Raise the budget to go on.';
UPDATE runs SET error_code = 'cost-unknown' WHERE error GLOB '*Resume without one.';
ALTER TABLE calls ADD COLUMN error_code TEXT;
UPDATE calls SET error_code = 'media-missing' WHERE error GLOB '*it from the dataset''s page, or import again with --videos DIR.';
UPDATE calls SET error_code = 'not-asked' WHERE error = 'The results file has no entry for this item: its video was missing.';
`;
