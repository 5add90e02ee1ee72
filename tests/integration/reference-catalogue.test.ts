// The authors' own result files must give the authors' own figures.
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { reportSheet } from '../../src/shared/stats/sheet';
import { cliJson } from '../support/cli';
import { REFERENCE, readJson, scratch } from '../support/files';
import { openWorkspace } from '../support/workspace';

const at = (...parts: string[]) => join(REFERENCE ?? '', ...parts);
const official = async (...args: string[]) => (await cliJson(['score', ...args, '--reader', 'official'])).json;

/** Imports the folder, and checks that its run, and that run's export in the authors' format, score as `sheet` does. */
async function expectSameInWorkspace(folder: string, format: string, dataset: string, sheet: { metrics: object }) {
  const { call } = await openWorkspace();
  const { runs, findings } = await call('datasets.import', { path: folder });
  const run = runs[0]?.id ?? 0;
  expect([runs.length, findings]).toEqual([1, []]);
  expect(reportSheet(await call('runs.report', { run, reader: 'official' })).metrics).toEqual(sheet.metrics);
  const { files } = await call('runs.export', { run, format, out: scratch() });
  expect((await official(files[0] ?? '', '--dataset', dataset)).metrics).toEqual(sheet.metrics);
}

describe.skipIf(!REFERENCE)('with the official reader', () => {
  test('NExT-QA', async () => {
    const { overall, groups, types, results } = readJson(at('nextqa/expected.json'));
    const sheet = await official(at('nextqa', results), '--dataset', at('nextqa/val.csv'));
    const counts = ({ total, correct }: Record<string, number>) => ({ total, correct });
    const byType = <T>(pick: (figures: Record<string, number>) => T) =>
      Object.fromEntries(Object.keys(types).map((type) => [type, pick(types[type])]));
    expect(sheet).toMatchObject({
      benchmark: 'nextqa',
      headline: overall.accuracy,
      metrics: {
        causal: groups.C.accuracy,
        temporal: groups.T.accuracy,
        descriptive: groups.D.accuracy,
        ...byType(({ accuracy }) => accuracy),
      },
      tasks: {
        nextqa: {
          ...overall,
          groups: { causal: counts(groups.C), temporal: counts(groups.T) },
          subgroups: byType(counts),
        },
      },
    });
    await expectSameInWorkspace(at('nextqa'), 'predictions', at('nextqa/val.csv'), sheet);
  });

  test('OVO-Bench, by the results’ own keys and by the dataset’s', async () => {
    const { overall, categories, results } = readJson(at('ovo-bench/expected.json'));
    const all = Object.entries<{ mean: number; tasks: Record<string, Record<string, number>> }>(categories);
    const tasks = all.flatMap(([, category]) => Object.entries(category.tasks));
    const expected = {
      headline: overall,
      metrics: Object.fromEntries(all.map(([name, { mean }]) => [name, mean])),
      tasks: Object.fromEntries(
        tasks.map(([task, { null_replies: failed, ...figures }]) => [task, { ...figures, failed }]),
      ),
    };
    const dataset = at('ovo-bench/ovo_bench_new.json');
    const sheet = await official(at('ovo-bench', results));
    expect(sheet).toMatchObject(expected);
    expect(await official(at('ovo-bench', results), '--dataset', dataset)).toMatchObject({ ...expected, missing: 0 });
    await expectSameInWorkspace(at('ovo-bench'), 'offline', dataset, sheet);
  });

  test('QVHighlights, at every threshold, length and rating', async () => {
    const expected = readJson(at('qvhighlights/expected.json'));
    const dataset = at('qvhighlights/highlight_val_release.jsonl');
    const sheet = await official(at('qvhighlights', expected.results), '--dataset', dataset);
    const moments = ['full', 'short', 'middle', 'long'].flatMap((length) =>
      Object.entries({ map: 'MR-mAP', r1: 'MR-R1' }).flatMap(([ours, theirs]) =>
        Object.entries(expected[length][theirs]).map(([threshold, figure]) => [
          `${ours}${threshold === 'average' ? '' : `@${threshold}`}${length === 'full' ? '' : `/${length}`}`,
          figure,
        ]),
      ),
    );
    const highlights = Object.entries({ fair: 'Fair', good: 'Good', very_good: 'VeryGood' }).flatMap(
      ([ours, theirs]) => [
        [`highlight_map/${ours}`, expected[`HL-min-${theirs}`]['HL-mAP']],
        [`highlight_hit1/${ours}`, expected[`HL-min-${theirs}`]['HL-Hit1']],
      ],
    );
    expect(sheet.metrics).toEqual(Object.fromEntries([...moments, ...highlights]));
    expect(sheet.headline).toBe(expected.brief['MR-full-mAP']);
    await expectSameInWorkspace(at('qvhighlights'), 'submission', dataset, sheet);
  });
});
