export const hiddenSplits = `
-- The random text from which a hidden split's ids, file names and option orders are made. No export holds it.
CREATE TABLE split_secrets (dataset_id INTEGER PRIMARY KEY REFERENCES datasets, secret TEXT NOT NULL) STRICT;

-- The items and files whose keys went out for another tool without being frozen.
CREATE TABLE exported_keys (
  dataset_id INTEGER NOT NULL REFERENCES datasets,
  mark TEXT NOT NULL,
  PRIMARY KEY (dataset_id, mark)
) STRICT;
`;
