/** A run's spending and warnings are read several times a second while it goes on. With these, no reply is read for them. */
export const indexes = `
CREATE INDEX calls_paid ON calls (run_id, input_tokens, output_tokens, cost) WHERE attempts > 0 AND reply IS NOT NULL;
CREATE INDEX calls_warned ON calls (run_id) WHERE warnings != '[]';
`;
