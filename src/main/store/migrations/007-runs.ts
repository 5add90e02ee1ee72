export const runs7 = `
-- What a person has typed and not yet saved. Rows with no person are the workspace's preferences.
CREATE TABLE drafts (
  person TEXT NOT NULL,
  key TEXT NOT NULL,
  dataset_id INTEGER REFERENCES datasets,
  value TEXT NOT NULL
) STRICT;
CREATE UNIQUE INDEX drafts_key ON drafts (person, key, ifnull(dataset_id, 0));
`;
