export const core7 = `
ALTER TABLE calls RENAME COLUMN basis TO input_hash;
ALTER TABLE reviews RENAME COLUMN basis TO item_hash;
`;
