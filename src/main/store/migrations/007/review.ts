/** Here and below, a `person` or an `owner` is a name as `personKey` gives it. */
const people = `
-- The one spelling of each name that a dataset's changes and reviews use.
CREATE TABLE reviewers (
  dataset_id INTEGER NOT NULL REFERENCES datasets,
  person TEXT NOT NULL,
  name TEXT NOT NULL,
  PRIMARY KEY (dataset_id, person)
) STRICT, WITHOUT ROWID;
INSERT OR IGNORE INTO reviewers SELECT dataset_id, person_key(author), author FROM (
  SELECT dataset_id, author, created_at FROM changes WHERE author_kind = 'person'
  UNION ALL SELECT dataset_id, author, created_at FROM reviews WHERE author_kind = 'person'
) ORDER BY created_at;
UPDATE changes SET author = p.name FROM reviewers p
  WHERE author_kind = 'person' AND p.dataset_id = changes.dataset_id AND p.person = person_key(author) AND p.name != author;
UPDATE reviews SET author = p.name FROM reviewers p
  WHERE author_kind = 'person' AND p.dataset_id = reviews.dataset_id AND p.person = person_key(author) AND p.name != author;

-- A dispute between two spellings of one name is over.
UPDATE items SET state = review_state(
  (SELECT data FROM item_revisions r WHERE r.dataset_id = items.dataset_id AND item_id = items.id AND r.revision = items.revision),
  (SELECT json_group_array(json_object(
     'author', json_object('kind', v.author_kind, 'name', v.author), 'decision', decision, 'settles', settles, 'itemHash', basis
   ) ORDER BY v.created_at, v.id)
   FROM reviews v JOIN changes c ON c.id = v.change_id WHERE v.dataset_id = items.dataset_id AND item_id = items.id AND undone = 0)
) WHERE state = 'disputed';
INSERT OR REPLACE INTO item_counts SELECT dataset_id, 'state', state, count(*) FROM items WHERE position IS NOT NULL GROUP BY 1, 3;
DELETE FROM item_counts WHERE facet = 'state' AND value = 'disputed'
  AND dataset_id NOT IN (SELECT dataset_id FROM items WHERE state = 'disputed' AND position IS NOT NULL);
`;

const undo = `
-- Whose undo takes it back. Null if it is anyone's, as a model's work is, and empty if it is nobody's.
ALTER TABLE changes ADD COLUMN owner TEXT;
UPDATE changes SET owner = person_key(author) WHERE author_kind = 'person' AND summary NOT GLOB 'Merged *';
UPDATE changes SET owner = '' WHERE undoes IS NOT NULL;
CREATE INDEX changes_owner ON changes (dataset_id, owner, undoes, undone);

-- What a gesture took away besides items, and the place in the list that an item had before each revision.
ALTER TABLE changes ADD COLUMN removed TEXT NOT NULL DEFAULT '{}';
ALTER TABLE item_revisions ADD COLUMN position_before INTEGER;
`;

const blindness = `
-- When each person was first shown each item's key. The person is empty where no name had been given yet.
CREATE TABLE shown_keys (
  dataset_id INTEGER NOT NULL,
  person TEXT NOT NULL,
  item_id TEXT NOT NULL,
  shown_at INTEGER NOT NULL,
  PRIMARY KEY (dataset_id, person, item_id),
  FOREIGN KEY (dataset_id, item_id) REFERENCES items
) STRICT, WITHOUT ROWID;
CREATE INDEX shown_keys_item ON shown_keys (dataset_id, item_id);

-- Format 6 kept no such record. Whoever answered an item, decided on it alone, wrote it or edited it had it on screen,
-- and so knew the key of every item that asks the same.
CREATE TEMP TABLE looks AS
  SELECT c.dataset_id, owner AS person, item_id, v.created_at AS at FROM changes c JOIN reviews v ON v.change_id = c.id
  WHERE owner != '' AND (answer IS NOT NULL OR summary IN ('Accepted ' || item_id, 'Rejected ' || item_id, 'Flagged ' || item_id))
  UNION ALL SELECT c.dataset_id, owner, item_id, c.created_at FROM changes c JOIN item_revisions r ON r.change_id = c.id
  WHERE owner != '';
CREATE TEMP TABLE asked AS
  SELECT i.dataset_id, i.id, asked_key(data) AS question FROM items i
  JOIN item_revisions r ON r.dataset_id = i.dataset_id AND r.item_id = i.id AND r.revision = i.revision
  WHERE (i.dataset_id, i.media) IN (SELECT dataset_id, media FROM items WHERE (dataset_id, id) IN (SELECT dataset_id, item_id FROM looks));
CREATE INDEX temp.asked_id ON asked (dataset_id, id);
CREATE INDEX temp.asked_question ON asked (dataset_id, question);
CREATE TEMP TABLE quiz_answers AS
  SELECT c.id, dataset_id, person_key(r.model) AS person, job AS item_id, c.created_at AS at
  FROM runs r JOIN calls c ON c.run_id = r.id WHERE settings ->> '$.model.type' = 'person' AND step = 'answer';
INSERT INTO shown_keys SELECT dataset_id, person, id, min(at) FROM (
  SELECT l.dataset_id, person, same.id, at FROM looks l
  JOIN asked own ON own.dataset_id = l.dataset_id AND own.id = l.item_id
  JOIN asked same ON same.dataset_id = l.dataset_id AND same.question = own.question
  UNION ALL SELECT dataset_id, person, item_id, at FROM quiz_answers WHERE (dataset_id, item_id) IN (SELECT dataset_id, id FROM items)
) GROUP BY 1, 2, 3;

-- Set on an answer that came after its author had been shown the key.
ALTER TABLE reviews ADD COLUMN key_shown INTEGER NOT NULL DEFAULT 0;
UPDATE reviews SET key_shown = 1 WHERE answer IS NOT NULL AND created_at > (
  SELECT shown_at FROM shown_keys k WHERE k.dataset_id = reviews.dataset_id AND person = person_key(author) AND k.item_id = reviews.item_id
);
UPDATE calls SET warnings = json_insert(warnings, '$[#]', 'Not blind: this person had answered the item, or been shown its key, before.')
  WHERE id IN (SELECT id FROM quiz_answers JOIN shown_keys USING (dataset_id, person, item_id) WHERE at > shown_at);

-- The first answer counts, even if it was undone.
UPDATE changes SET owner = '', undone = 0 WHERE owner != '' AND id IN (SELECT change_id FROM reviews WHERE answer IS NOT NULL);
DROP TABLE looks;
DROP TABLE asked;
DROP TABLE quiz_answers;
`;

export const review = people + undo + blindness;
