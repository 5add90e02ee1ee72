export const arena = `
-- An arena is a dataset with no items. Its videos are media, whose info holds subtitles, length group and topic.
ALTER TABLE media ADD info TEXT NOT NULL DEFAULT '{}';

CREATE TABLE questions (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  arena_id INTEGER NOT NULL REFERENCES datasets,
  digest TEXT NOT NULL,
  video_id TEXT NOT NULL,
  qid TEXT NOT NULL,
  round INTEGER NOT NULL,
  author TEXT,
  persona TEXT NOT NULL,
  question TEXT NOT NULL,
  UNIQUE (arena_id, digest)
) STRICT;

CREATE TABLE battles (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  arena_id INTEGER NOT NULL REFERENCES datasets,
  uid TEXT NOT NULL,
  parent TEXT,
  question_id INTEGER NOT NULL REFERENCES questions,
  model_a TEXT NOT NULL,
  model_b TEXT NOT NULL,
  -- Null exactly where the answer is.
  style_a TEXT,
  style_b TEXT,
  evolution_status TEXT,
  evolution TEXT,
  extra TEXT NOT NULL,
  answer_a TEXT,
  answer_b TEXT,
  UNIQUE (arena_id, uid)
) STRICT;
CREATE INDEX battles_question ON battles (question_id);
CREATE INDEX battles_parent ON battles (arena_id, parent);

-- Append-only, except that a vote can be marked as undone. A skip is kept here too, so that one undo serves both.
CREATE TABLE votes (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  battle_id INTEGER NOT NULL REFERENCES battles,
  uid TEXT NOT NULL,
  judge TEXT NOT NULL,
  kind TEXT NOT NULL,
  winner TEXT,
  skipped INTEGER NOT NULL,
  swapped INTEGER NOT NULL,
  blind INTEGER NOT NULL,
  undone INTEGER NOT NULL,
  time INTEGER NOT NULL,
  detail TEXT NOT NULL,
  UNIQUE (battle_id, uid)
) STRICT;

-- Who has seen a battle's names.
CREATE TABLE reveals (
  battle_id INTEGER NOT NULL REFERENCES battles,
  judge TEXT NOT NULL,
  PRIMARY KEY (judge, battle_id)
) STRICT, WITHOUT ROWID;
`;
