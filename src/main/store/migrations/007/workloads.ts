export const workloads = `
-- An arena has a row in datasets for what the two share: a name, media, runs, drafts and removal. It has no benchmark.
ALTER TABLE datasets ADD COLUMN kind TEXT NOT NULL DEFAULT 'dataset' CHECK (kind IN ('dataset', 'arena'));
UPDATE datasets SET kind = 'arena', benchmark = '' WHERE benchmark = 'videoautoarena';

ALTER TABLE runs ADD COLUMN kind TEXT NOT NULL DEFAULT 'evaluation';
UPDATE runs SET kind = 'arena' WHERE settings -> 'arena' IS NOT NULL;
UPDATE runs SET kind = 'making' WHERE settings -> 'making' IS NOT NULL;
`;
