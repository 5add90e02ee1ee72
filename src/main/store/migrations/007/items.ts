export const items = `
-- For a dataset that was read from a table: what the user said of its columns and answers, as JSON.
CREATE TABLE table_choices (dataset_id INTEGER PRIMARY KEY REFERENCES datasets (id), choices TEXT NOT NULL) STRICT;
`;
