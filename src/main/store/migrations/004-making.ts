export const making = `
-- What questions are made from, and what was made of it: a video's episodes, its actions, a generator's last output.
CREATE TABLE making_notes (
  dataset_id INTEGER NOT NULL REFERENCES datasets,
  media TEXT NOT NULL,
  kind TEXT NOT NULL,
  data TEXT NOT NULL,
  PRIMARY KEY (dataset_id, media, kind)
) STRICT;
`;
