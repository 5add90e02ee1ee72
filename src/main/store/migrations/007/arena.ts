export const arena = `
-- Names that differ only in letter case, Unicode form or spacing are one person, under the earliest spelling.
WITH spellings AS MATERIALIZED (SELECT judge, min(id) AS first FROM votes WHERE kind = 'person' GROUP BY judge),
  renamed AS MATERIALIZED (
    SELECT judge, first_value(judge) OVER (PARTITION BY person_key(judge) ORDER BY first) AS name FROM spellings
  )
UPDATE votes SET judge = name FROM renamed WHERE kind = 'person' AND votes.judge = renamed.judge AND name != renamed.judge;

-- When a person was first shown which model wrote an answer. One answer serves many battles, so the row names none.
CREATE TABLE shown_authors (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  arena_id INTEGER NOT NULL REFERENCES datasets,
  person TEXT NOT NULL,
  video_id TEXT NOT NULL,
  question TEXT NOT NULL,
  model TEXT NOT NULL,
  time INTEGER NOT NULL,
  -- 0 while only a merged file says so.
  shown_here INTEGER NOT NULL DEFAULT 1,
  UNIQUE (person, video_id, question, model, arena_id)
) STRICT;
CREATE INDEX questions_text ON questions (video_id, question);

-- The same, for every question with that text on that video: under another persona, or in another arena.
CREATE VIEW known_authors AS
SELECT person, q.arena_id, q.id AS question_id, model, time
FROM shown_authors s JOIN questions q ON q.video_id = s.video_id AND q.question = s.question
WHERE q.arena_id = s.arena_id OR (SELECT path FROM media WHERE dataset_id = q.arena_id AND name = q.video_id)
  = (SELECT path FROM media WHERE dataset_id = s.arena_id AND name = s.video_id);

-- Format 6 showed the names after every vote. It kept no time for names that were asked for, so those count from now.
WITH shown AS (
  SELECT battle_id, judge, time FROM votes WHERE kind = 'person' AND skipped = 0
  UNION ALL SELECT battle_id, judge, CAST(unixepoch('subsec') * 1000 AS INTEGER) FROM reveals
)
INSERT INTO shown_authors (arena_id, person, video_id, question, model, time)
SELECT b.arena_id, person_key(judge), video_id, question, iif(side.key = 0, model_a, model_b), min(time)
FROM shown JOIN battles b ON b.id = battle_id JOIN questions q ON q.id = question_id, json_each('[0, 1]') side
WHERE video_id != '' OR coalesce(style_a, style_b) IS NOT NULL GROUP BY 1, 2, 3, 4, 5;
DROP TABLE reveals;

UPDATE votes SET blind = 0 WHERE kind = 'person' AND blind = 1 AND time > 0 AND EXISTS (
  SELECT 1 FROM battles b JOIN known_authors k ON k.question_id = b.question_id AND k.model IN (model_a, model_b)
  WHERE b.id = battle_id AND k.person = person_key(judge) AND k.time < votes.time
);

-- The sides whose answers ended at the token limit, as a JSON list.
ALTER TABLE battles ADD COLUMN cut_off TEXT NOT NULL DEFAULT '[]';
UPDATE battles SET cut_off = sides FROM (
  SELECT b.id, json_group_array(DISTINCT side.value) AS sides
  FROM runs r JOIN calls c ON c.run_id = r.id JOIN battles b ON b.question_id = CAST(job AS INTEGER), json_each('["a", "b"]') side
  WHERE r.settings ->> '$.arena.step' = 'answer' AND reply ->> '$.finishReason' = 'length'
    AND r.model = iif(side.value = 'a', model_a, model_b)
    AND instr(reply ->> '$.text', iif(side.value = 'a', answer_a, answer_b))
  GROUP BY b.id
) cut WHERE cut.id = battles.id;

-- Each import into an arena that was already there, and the rows that it changed, so that it can be undone.
CREATE TABLE arena_merges (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  arena_id INTEGER NOT NULL REFERENCES datasets,
  path TEXT NOT NULL,
  time INTEGER NOT NULL,
  changes TEXT NOT NULL,
  -- Votes with higher ids came after it.
  last_vote INTEGER NOT NULL
) STRICT;
CREATE TABLE arena_merge_rows (
  merge_id INTEGER NOT NULL REFERENCES arena_merges,
  table_name TEXT NOT NULL,
  -- The row's primary key, as a JSON list.
  row_key TEXT NOT NULL,
  -- The row as it was, as a JSON object. Null for one that the merge added.
  old_row TEXT,
  -- What later work would change in the row, as the merge left it. Null for one that the merge deleted.
  new_state TEXT,
  PRIMARY KEY (merge_id, table_name, row_key)
) STRICT, WITHOUT ROWID;
`;
