export const core = `
ALTER TABLE calls RENAME COLUMN basis TO input_hash;
ALTER TABLE reviews RENAME COLUMN basis TO item_hash;

-- For a dataset whose benchmark a user's file defines: that file's content, as JSON.
ALTER TABLE datasets ADD COLUMN definition TEXT;

UPDATE item_revisions SET data = format7_item(data) WHERE data != format7_item(data);
UPDATE release_items SET data = format7_item(data) WHERE data != format7_item(data);

UPDATE runs SET identity = with_options(identity, '{"alert":"now"}'),
  settings = json_set(json_remove(settings, '$.alert'), '$.options', json('{"alert":"now"}'))
WHERE settings ->> 'alert' = 'now';
`;
