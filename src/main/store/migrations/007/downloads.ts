export const downloads = `
-- The download that a dataset was made of: its folder, its source, and the commit of each of its repositories.
CREATE TABLE downloads (
  dataset_id INTEGER PRIMARY KEY REFERENCES datasets,
  name TEXT NOT NULL,
  folder TEXT NOT NULL,
  record TEXT NOT NULL
) STRICT;
`;
