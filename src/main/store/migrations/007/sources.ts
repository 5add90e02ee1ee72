export const sources = `
-- The encoding that the user named for a file, by the digest of its bytes. A file that is saved again is asked about again.
CREATE TABLE text_encodings (digest TEXT PRIMARY KEY, encoding TEXT NOT NULL) STRICT, WITHOUT ROWID;

-- Format 6 read text that was not UTF-8 as Windows-1252. These files were in use then, and keep that reading
-- for as long as they are unchanged, since requests were made from it. A relative path is within the workspace.
CREATE TABLE format6_paths (path TEXT PRIMARY KEY, upgraded_at REAL NOT NULL) STRICT, WITHOUT ROWID;
WITH errors AS MATERIALIZED (SELECT DISTINCT error FROM calls WHERE error LIKE '%Save it as UTF-8%')
INSERT INTO format6_paths SELECT path, unixepoch('subsec') * 1000 FROM (
  SELECT source AS path FROM datasets
  UNION SELECT info ->> '$.subtitles' FROM media WHERE dataset_id IN (SELECT dataset_id FROM runs)
  UNION SELECT info ->> '$.gaze.path' FROM media
  UNION SELECT 'models.yaml' FROM datasets
  UNION SELECT 'prompts' FROM datasets
) WHERE path IS NOT NULL AND NOT EXISTS (SELECT 1 FROM errors WHERE instr(error, path || ', line '));

-- The votes that each imported vote table holds, in its order. A vote may be in several.
CREATE TABLE vote_tables (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  arena_id INTEGER NOT NULL REFERENCES datasets,
  path TEXT NOT NULL
) STRICT;
CREATE TABLE vote_rows (
  table_id INTEGER NOT NULL REFERENCES vote_tables,
  position INTEGER NOT NULL,
  vote_id INTEGER NOT NULL REFERENCES votes,
  PRIMARY KEY (table_id, position)
) STRICT, WITHOUT ROWID;
CREATE INDEX vote_rows_vote ON vote_rows (vote_id);

-- The weights that have been seen behind a model's settings. A model's newest row is the one in use.
CREATE TABLE model_revisions (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  model TEXT NOT NULL,
  revision TEXT NOT NULL,
  facts TEXT NOT NULL,
  UNIQUE (model, revision)
) STRICT;

-- A medium is known by the content that models were shown, and a call by the content of its first medium.
ALTER TABLE media ADD COLUMN size INTEGER;
ALTER TABLE media ADD COLUMN fingerprint TEXT;
ALTER TABLE calls ADD COLUMN fingerprint TEXT;
UPDATE media SET fingerprint = sent.fingerprint FROM (
  SELECT dataset_id, c.media ->> '$[0].path' AS path, c.media ->> '$[0].fingerprint' AS fingerprint, max(c.id)
  FROM calls c JOIN runs r ON r.id = c.run_id WHERE c.media ->> '$[0].fingerprint' != '' GROUP BY 1, 2
) sent WHERE sent.dataset_id = media.dataset_id AND sent.path = media.path;

-- The digest of every byte of the first file over 32 MB that had each sample.
CREATE TABLE large_files (sample TEXT PRIMARY KEY, content TEXT NOT NULL) STRICT, WITHOUT ROWID;

-- A failed attempt may be billed too.
DROP INDEX calls_paid;
CREATE INDEX calls_billed ON calls (run_id, model, input_tokens, output_tokens, cost)
  WHERE attempts > 0 AND (reply IS NOT NULL OR input_tokens IS NOT NULL);

-- Two marks in vote tables that format 6 did not read.
UPDATE votes SET winner = 'tie', detail = '{}' WHERE winner IS NULL AND lower(detail ->> '$.response') = 'tie (inconsistent)';
UPDATE votes SET blind = 0 WHERE time = 0 AND battle_id IN (
  SELECT id FROM battles WHERE lower(extra ->> '$.anony') IN ('0', 'false', 'no')
  AND (SELECT count(*) FROM votes WHERE battle_id = battles.id AND time = 0) = 1
);
`;
