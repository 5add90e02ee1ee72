export const packs = `
CREATE TABLE studies (
  arena_id INTEGER PRIMARY KEY REFERENCES datasets,
  study TEXT NOT NULL
) STRICT;

-- Answers to attention checks. They are apart from the votes, so that no rating can count them.
CREATE TABLE attention_checks (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  arena_id INTEGER NOT NULL REFERENCES datasets,
  uid TEXT NOT NULL,
  judge TEXT NOT NULL,
  -- The id under which it was shown: below 0 in the app, and an entry's in a pack.
  card INTEGER NOT NULL,
  -- Null for a skip.
  passed INTEGER,
  undone INTEGER NOT NULL,
  time INTEGER NOT NULL,
  UNIQUE (arena_id, uid)
) STRICT;

-- One row serves all the packs of one kind that a person gets of an arena or a dataset.
CREATE TABLE packs (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  dataset_id INTEGER NOT NULL REFERENCES datasets,
  uid TEXT NOT NULL UNIQUE,
  kind TEXT NOT NULL,
  person TEXT NOT NULL
) STRICT;

CREATE TABLE pack_entries (
  pack_id INTEGER NOT NULL REFERENCES packs,
  -- Random, and all that the pack calls it by.
  id INTEGER NOT NULL,
  -- A battle's uid or an item's id.
  subject TEXT NOT NULL,
  -- How it was shown: a battle's sides, the answer that an attention check asks for, or an item's revision.
  variant TEXT NOT NULL,
  -- 0 for an attention check, and once it has been withdrawn.
  assigned INTEGER NOT NULL,
  PRIMARY KEY (pack_id, id),
  UNIQUE (pack_id, subject, variant)
) STRICT, WITHOUT ROWID;

-- Reviews that were undone in a pack. They count nowhere for as long as the merge that said so stands.
CREATE TABLE withdrawn_reviews (
  dataset_id INTEGER NOT NULL REFERENCES datasets,
  item_id TEXT NOT NULL,
  author TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  change_id INTEGER NOT NULL REFERENCES changes,
  PRIMARY KEY (dataset_id, item_id, author, created_at, change_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX withdrawn_reviews_change ON withdrawn_reviews (change_id);
`;
