// Whatever has been edited or rejected, a release scores a model elsewhere as the dataset does at home.
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import type { FieldName, ItemEdit } from '../../src/shared/curation/edit';
import { toResult } from '../../src/shared/errors';
import { write } from '../support/files';
import { replyByContent, SOURCES, scoresOf } from '../support/releases';
import { openWorkspace } from '../support/workspace';

const ROUNDS = Number(process.env.FRAMEJUDGE_ROUNDS ?? 3);

const phrase = fc
  .array(fc.constantFrom('left', 'right', 'yes', 'A.', 'B', '2', '"', '|', ',', '猫', '\nA. up\nB. down'), {
    minLength: 1,
    maxLength: 3,
  })
  .map((words) => words.join(' '));
const phrases = (minLength: number) => fc.uniqueArray(phrase, { minLength, maxLength: 3 });
const values = fc.record({
  question: phrase,
  options: phrases(2),
  key: fc.oneof(fc.constantFrom('A', 'B', '1', '2', 'yes', 'no', null), phrase),
  start: fc.constantFrom(null, 1),
  end: fc.constantFrom(null, 2, 4),
  target: fc.constantFrom<ItemEdit['target']>(null, [3, 3, 20, 20]),
  alsoRight: phrases(0),
  alwaysWrong: phrases(0),
  persona: phrase,
  tags: phrases(0),
});
const gestures = fc.array(fc.record({ item: fc.nat(), field: fc.nat(), rejects: fc.boolean(), values }), {
  minLength: 4,
  maxLength: 10,
});

test.each(Object.entries(SOURCES))(
  '%s',
  async (benchmark, build) => {
    const [home, elsewhere] = [await openWorkspace(replyByContent), await openWorkspace(replyByContent)];
    const { call, folder } = home;
    const source = await build(join(folder, 'source'));
    write(join(home.workspace, 'prompts/judge-verdict.txt'), 'Is {reply} the same as {answer}, for {question}?');
    for (const name of [
      'tempcompass-multi-choice',
      'streamgaze-choice',
      'arena-answer',
      'visualneedle-no-tools',
      'custom-choice',
    ])
      write(join(home.workspace, `prompts/${name}.txt`), 'Look closely. {question}');
    let [round, released, read] = [0, 0, 0];

    const property = fc.asyncProperty(gestures, fc.boolean(), async (made, relinks) => {
      const dataset = `set${round++}`;
      expect((await call('datasets.import', { ...source, name: dataset })).dataset.benchmark).toBe(benchmark);
      const { rows } = await call('curation.items', { dataset, offset: 0, limit: 100 });
      for (const gesture of made) {
        const item = rows[gesture.item % rows.length]?.id as string;
        const { fields } = await call('curation.item', { dataset, item });
        const field = fields[gesture.field % fields.length] as FieldName;
        if (gesture.rejects) await call('curation.decide', { dataset, items: [item], decision: 'reject' });
        // The editor refuses some, such as a key that is not an option.
        else await toResult(() => call('curation.edit', { dataset, item, edit: { [field]: gesture.values[field] } }));
      }
      if (relinks) await call('curation.fix', { dataset, fix: 'relink-captions' });
      const { card } = await call('release.card', { dataset });
      const waivers = card.errors.map(({ rule }) => ({ rule, reason: 'On purpose' }));
      const frozen = await toResult(() => call('release.freeze', { dataset, version: 'v1', waivers }));
      if (!frozen.ok) {
        expect(frozen.error.message).toMatch(/would differ|no item to release/);
        return;
      }
      released += 1;
      const { path, warnings } = await call('release.export', { dataset, version: 'v1', out: join(folder, dataset) });
      expect(warnings.filter((warning) => !/rejected items? left out/.test(warning))).toEqual([]);
      const scores = await scoresOf(call, dataset);
      expect(await scoresOf(elsewhere.call, await elsewhere.bring(path))).toEqual(scores);
      expect(scores.tasks.filter(({ failed }) => failed)).toEqual([]);
      read += Number(scores.tasks.some(({ correct }) => correct > 0));
    });
    await fc.assert(property, { seed: 1, numRuns: ROUNDS, endOnFailure: true });
    expect(Math.min(released, read)).toBeGreaterThan(ROUNDS / 2);
  },
  300_000,
);
