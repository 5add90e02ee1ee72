export const transfer = `
-- A digest of all that was sent, without the model and its address.
ALTER TABLE calls ADD COLUMN content_key TEXT;
-- For a call that a merge or a bundle brought: the id that it had where it was made.
ALTER TABLE calls ADD COLUMN original_id INTEGER;

-- The datasets that a merge or a bundle made, until their own files are imported.
CREATE TABLE copied_datasets (
  dataset_id INTEGER PRIMARY KEY REFERENCES datasets,
  origin TEXT NOT NULL CHECK (origin IN ('merge', 'bundle'))
) STRICT;
`;
