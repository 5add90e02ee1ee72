// What the core does with several media in a question, and with keys that are numbers, spans or boxes.
import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { accuracyTitle } from '../../src/shared/compare/headline';
import { parseSpans, spansText, withSpanEdge } from '../../src/shared/targets';
import { jsonLines, scratch, write } from '../support/files';
import { RICH_ROWS, richDataset } from '../support/rich-items';
import { numberedVideo } from '../support/videos';
import { openWorkspace } from '../support/workspace';

const dataset = 'rich';
const [TWO, , SPAN] = RICH_ROWS;
const page = { dataset, offset: 0, limit: 10 };

test("a question's second video is estimated, searched, missed, relinked and watched for changes", async () => {
  const { call, folder, bring, run, server } = await openWorkspace(() => 'B', { m: { max_pictures: 8 } });
  await bring(await richDataset(folder, [TWO ?? {}]));
  const request = { dataset, frames: 4 };
  expect((await call('runs.plan', request)).warnings).toEqual([expect.stringContaining('this run sends 9')]);
  expect((await call('datasets.items', { ...page, search: 'b.mp4' })).total).toBe(1);
  const { id } = await run(request);

  const elsewhere = scratch();
  renameSync(join(folder, 'b.mp4'), join(elsewhere, 'renamed.mp4'));
  expect((await call('runs.plan', { ...request, frames: 2 })).missingNames).toEqual(['b.mp4']);
  expect((await call('curation.validate', { dataset })).findings).toMatchObject([
    { item: 'two', rule: 'missing-media' },
  ]);
  expect(await call('datasets.relink', { dataset, path: elsewhere })).toMatchObject({ found: 1, missing: 0 });
  expect(await call('runs.changedMedia', { run: id })).toBe(null);

  numberedVideo(join(elsewhere, 'renamed.mp4'), { frames: 20, from: 500 });
  expect(await call('runs.changedMedia', { run: id })).toMatch(/^b\.mp4 has changed/);
  await run(request);
  expect([server.seen.length, await call('runs.changedMedia', { run: id })]).toEqual([2, null]);
});

test('spans and further windows that do not fit their videos are found', async () => {
  const { call, folder, bring } = await openWorkspace();
  const span = (id: string, answer: number[][], more = {}) => ({
    ...SPAN,
    id,
    question: id,
    answer,
    framejudge: {},
    ...more,
  });
  const rows = [
    span('rounded', [[5, 6.4]]),
    span('overruns', [[5, 8]]),
    span('after', [[7, 8]]),
    span('unseen', [[0, 1]], { start: 2 }),
    span('point', [[2, 2]]),
    span('evidence', [[1, 2]], { framejudge: { evidenceSpans: [[7, 9]] } }),
    { ...TWO, framejudge: { moreMedia: [{ kind: 'video', end: 9 }, { kind: 'image' }] } },
  ];
  await bring(await richDataset(folder, rows));
  const { findings } = await call('curation.validate', { dataset });
  expect(findings.map(({ item, severity }) => `${item} ${severity}`)).toEqual([
    ...['overruns warning', 'after error', 'unseen error', 'point error', 'evidence warning', 'two error'],
  ]);
});

test('rows that differ only in their second video are different items', async () => {
  const { call, folder, bring } = await openWorkspace();
  const pair = (second: string) => ({ media: ['a.mp4', second], question: 'Same?', answer: 'yes' });
  const path = await richDataset(folder, [pair('b.mp4'), pair('p.png')]);
  await bring(path);
  await call('curation.shown', { dataset, item: '0', reviewer: 'ann' });
  expect((await call('quiz.next', { dataset, person: 'ann' })).next).toMatchObject({
    item: { id: '1' },
    moreMediaIds: [3],
  });
  await bring(write(path, jsonLines([pair('c.mp4'), pair('p.png')])));
  expect((await call('datasets.items', page)).rows.map(({ id }) => id)).toEqual(['2', '1']);
});

test("a blind pass hides keys and evidence, and its answers are held to the benchmark's own measure", async () => {
  const { call, folder } = await openWorkspace();
  const benchmark = write(join(folder, 'mine.yaml'), 'id: mine\nscorer: {kind: auto, tolerance: 0.1}');
  await call('datasets.import', { path: await richDataset(folder), benchmark });
  const hidden = await Promise.all(
    RICH_ROWS.map(({ id: item }) => call('curation.item', { dataset, item, blindFor: 'ann' })),
  );
  expect(hidden.map(({ item }) => [item.key, item.evidence, item.moreMedia?.length])).toEqual([
    [null, undefined, 2],
    ...Array(3).fill([null, undefined, 0]),
  ]);

  const answer = (reviewer: string, item: string, given: string) =>
    call('curation.answer', { dataset, reviewer, item, answer: given });
  await expect(answer('ann', 'span', 'at the start')).rejects.toThrow('must be time spans');
  await expect(call('quiz.answer', { dataset, person: 'ann', item: 'box', reply: 'left', seconds: 1 })).rejects.toThrow(
    'must be a box',
  );
  const answers = { ann: ['21.0', '0:01.2 to 0:03', '110 100 300 210'], bob: ['23', '2.5-5', '0, 0, 150, 150'] };
  for (const [name, given] of Object.entries(answers))
    for (const [index, item] of ['count', 'span', 'box'].entries()) await answer(name, item, given[index] ?? '');
  expect((await call('curation.agreement', { dataset })).reviewers).toMatchObject([
    { name: 'ann', blind: 3, blindMatches: 3 },
    { name: 'bob', blind: 3, blindMatches: 0 },
  ]);
});

test("a run's headline and its share of right spans are called by their names", async () => {
  const { call, folder, bring, run } = await openWorkspace(() => '[[1, 2.2], [4, 5]]');
  await richDataset(folder);
  const rows = [{ qid: 1, vid: 'b', query: 'It turns', relevant_windows: [[1, 3]] }];
  const { id, measure, metrics } = await run({
    dataset: await bring(write(join(folder, 'val.jsonl'), jsonLines(rows))),
    frames: 1,
  });
  expect([measure, accuracyTitle(metrics, await call('runs.scores', { run: id }))]).toEqual(['mAP', 'R1 at IoU 0.5']);
  expect((await call('runs.results', { run: id, offset: 0, limit: 1 })).rows).toMatchObject([
    { read: '1-2.2 s +1', key: '1-3 s' },
  ]);
});

test.each([
  ['', 'start', 2, '2-3'],
  ['', 'end', 0, ''],
  ['2-3', 'end', 7.0004, '2-7'],
  ['2-4', 'start', 9, '9-11'],
  ['5-7', 'end', 1, '0-1'],
  ['8-10, 2-4', 'start', 6, '2-4, 6-10'],
  ['2-4, 8-10', 'end', 6, '2-6, 8-10'],
  ['8-10', 'new', 2, '2-3, 8-10'],
] as const)('in "%s", the %s at %d s gives "%s"', (spans, edge, time, result) =>
  expect(spansText(withSpanEdge(parseSpans(spans) ?? [], edge, time))).toBe(result),
);
