export const contestants = `
-- The runs whose replies an arena holds. A run keeps the name that it first had there.
CREATE TABLE contestants (
  arena_id INTEGER NOT NULL REFERENCES datasets,
  run_id INTEGER NOT NULL REFERENCES runs,
  name TEXT NOT NULL,
  PRIMARY KEY (arena_id, run_id)
) STRICT;
`;
