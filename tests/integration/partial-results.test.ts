import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cliJson } from '../support/cli';
import { jsonLines, scratch, write } from '../support/files';
import { streamGazeFolder } from '../support/gaze';
import { canvas } from '../support/pictures';
import { openWorkspace } from '../support/workspace';

const ROWS = Array.from({ length: 30 }, (_, index) => ({
  media: `${index}.mp4`,
  question: `Is ${index} red?`,
  answer: 'yes',
}));

test.each([[[]], [['--reader', 'official']]])(
  'the rows that a crashed inference never wrote count as failed %j',
  async (flags) => {
    const folder = scratch();
    const dataset = write(join(folder, 'questions.jsonl'), jsonLines(ROWS));
    const results = write(
      join(folder, 'results.jsonl'),
      jsonLines(ROWS.slice(0, 6).map((row) => ({ ...row, prediction: 'Yes' }))),
    );
    const { status, json } = await cliJson(['score', results, '--dataset', dataset, ...flags]);
    expect([status, json]).toMatchObject([
      1,
      {
        missing: 24,
        tasks: { custom: { total: 30, correct: 6, failed: 24, accuracy: 20, accuracy_answered: 100 } },
        warnings: [expect.stringMatching(/^24 items of .* have no row in the results: counted as failed/)],
      },
    ]);
  },
);

test("the list of runs shows each run's own headline", async () => {
  const { folder, call, bring, run } = await openWorkspace(() => 'A. Yes');
  const dataset = await bring(streamGazeFolder(join(folder, 'gaze')));
  for (const reader of ['robust', 'official'] as const) {
    const { id } = await run({ dataset, reader, frames: 1 });
    const [{ headline }, [listed]] = [await call('runs.report', { run: id }), await call('runs.list', {})];
    expect(listed?.overall.accuracy).toBeCloseTo(headline.value, 1);
    expect(headline.value).not.toBeCloseTo((100 * (listed?.overall.correct ?? 0)) / (listed?.overall.total ?? 1), 0);
  }
});

test('a judge who calls a reply partially correct has not called it correct', async () => {
  const { folder, bring, run } = await openWorkspace((seen) =>
    seen.model === 'judge' ? 'Partially correct.' : 'A red car',
  );
  write(join(folder, 'a.png'), await canvas(32, 32, 'red').png().toBuffer());
  const dataset = await bring(write(join(folder, 'set.csv'), 'media,question,answer\na.png,What is it?,a red bus\n'));
  expect((await run({ dataset, judge: 'judge' })).overall).toMatchObject({ total: 1, correct: 0, unread: 0 });
});
