// Tables with any columns, richer items, and replies that were made elsewhere.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cli, cliJson } from '../support/cli';
import { jsonLines, scratch, write } from '../support/files';
import { releasedWorkspace, rowsOf, withDatabase } from '../support/fixtures';
import { canvas } from '../support/pictures';
import { numberedVideo, numbersOn } from '../support/videos';
import { coreOn, openWorkspace } from '../support/workspace';

const ODD =
  'key,film,prompt,x,y,z,truth,answer,when\n7,a,Which way?,left,right,up,2,because,2-3\n8,b,What colour?,red,blue,,1,since,\n';
const MAP = {
  id: 'key',
  media: '{film}.mp4',
  question: 'prompt',
  options: ['x', 'y', 'z'],
  answer: 'truth',
  evidence: 'when',
};
const FLAGS = Object.entries(MAP).flatMap(([field, columns]) => ['--map', `${field}=${columns}`]);

test('a dry run says what it understood and stores nothing, and an import remembers the mapping', async () => {
  const { call, folder, workspace } = await openWorkspace();
  const path = write(join(folder, 'odd.csv'), ODD);
  const importing = (...more: string[]) => ['import', path, ...more, '--workspace', workspace];
  await call('datasets.list', {});
  const before = rowsOf(workspace);
  expect((await cli(importing(...FLAGS))).stderr).toMatch(/line 2: the answer 2 may be .* --answer-is/);
  const { json } = await cliJson(importing(...FLAGS, '--answer-is', 'index1', '--dry-run'));
  expect(json).toMatchObject({ benchmark: 'custom', items: 2, mapping: MAP, unused: ['answer'], findings: [] });
  expect(rowsOf(workspace)).toEqual(before);

  await cli(importing(...FLAGS, '--answer-is', 'index1'));
  expect((await call('datasets.import', { path })).dataset).toMatchObject({ name: 'odd', revision: 1 });
  expect((await call('datasets.item', { dataset: 'odd', item: '7' })).item).toMatchObject({
    ...{ key: 'B', media: { name: 'a.mp4' }, evidence: { spans: [[2, 3]] } },
    extra: { source_answer: 'because', film: 'a' },
  });
});

test.each([
  ['media,question,gold\na.mp4,Is it?,yes\n', /no column holds the answers.*--map answer=COLUMN.*gold/],
  [
    'media,question,left,right,answer\na.mp4,Which?,x,y,B\n',
    /1 of 1 item have a letter for an answer, and no options.*left, right/,
  ],
  ['media,question,A,B,answer\na.mp4,Which?,x,y,z\n', /1 of 1 item cannot be graded/],
])('%j does not import silently', async (table, message) => {
  const { call, folder } = await openWorkspace();
  const { findings } = await call('datasets.import', { path: write(join(folder, 'set.csv'), table) });
  expect(findings[0]).toMatchObject({
    rule: 'mostly-ungradable',
    severity: 'error',
    message: expect.stringMatching(message),
  });
});

test('several media, a number, spans and a box are run, scored, edited, released and imported again', async () => {
  const replies = { faster: 'B', many: 'Three.', When: '[[1, 2]]', Where: '[0, 0, 10, 20]' };
  const answer = ({ text }: { text: string }) =>
    Object.entries(replies).find(([word]) => text.includes(word))?.[1] ?? '';
  const { call, folder, bring, run, server } = await openWorkspace(answer);
  for (const [name, from] of [
    ['a', 0],
    ['b', 100],
  ] as const)
    numberedVideo(join(folder, `${name}.mp4`), { frames: 30, from });
  write(join(folder, 'p.png'), await canvas(64, 48, 'red').png().toBuffer());
  const rows = [
    {
      id: 'two',
      media: ['a.mp4', 'b.mp4', 'p.png'],
      question: 'Which is faster?',
      options: ['Video 1', 'Video 2'],
      answer: 'B',
    },
    { id: 'count', media: 'a.mp4', question: 'How many?', answer: 3, answer_type: 'number' },
    { id: 'span', media: 'a.mp4', question: 'When it turns', answer: [[1, 3]] },
    { id: 'box', media: 'p.png', question: 'Where is it?', answer: [0, 0, 40, 20] },
  ];
  const dataset = await bring(write(join(folder, 'rich.jsonl'), jsonLines(rows)));
  const { id } = await run({ dataset, frames: 2, concurrency: 1 });
  const asked = (word: string) => server.seen.find(({ text }) => text.includes(word));
  expect(asked('faster')?.text).toMatch(/^Video 1:\nVideo 2:\nPicture 1:\nWhich/);
  expect(await numbersOn(asked('faster')?.pictures.slice(0, 4) ?? [])).toEqual([0, 29, 100, 129]);
  expect(asked('Where')?.text).toContain('64 pixels wide and 48 high');
  const outcomes = async () => (await call('runs.report', { run: id })).items.map(({ outcome }) => outcome);
  expect(await outcomes()).toEqual(['correct', 'correct', 'correct', 'wrong']);

  const edit = (item: string, key: string) => call('curation.edit', { dataset, reviewer: 'ann', item, edit: { key } });
  await expect(edit('span', 'soon')).rejects.toThrow('the key must be time spans');
  await edit('box', '0 0 10 25');
  await edit('count', '4');
  expect(await outcomes()).toEqual(['correct', 'wrong', 'correct', 'correct']);

  await call('release.freeze', { dataset, version: '1' });
  const { path } = await call('release.export', { dataset, version: '1', out: join(scratch(), 'out') });
  expect(await run({ dataset: await bring(path), frames: 2 })).toMatchObject({ overall: { correct: 3 }, copied: 4 });
  const { files } = await call('runs.export', { run: id, out: scratch() });
  expect((await cliJson(['score', files[0] ?? '', '--reader', 'robust'])).json).toMatchObject({
    headline: 75,
    metrics: { iou: 65 },
  });
});

test('plain predictions are scored by id, and what is in doubt is asked', async () => {
  const folder = scratch();
  const dataset = write(
    join(folder, 'set.csv'),
    'id,media,question,A,B,answer\nx,a.mp4,One?,p,q,A\ny,a.mp4,Two?,p,q,B\nz,a.mp4,Three?,p,q,B\n',
  );
  const score = async (name: string, text: string, ...more: string[]) =>
    (await cliJson(['score', write(join(folder, name), text), '--dataset', dataset, ...more])).json;
  expect(await score('a.csv', 'ID;Prediction\ny;B\nx;The answer is A.\nw;A\n')).toMatchObject({
    ...{ headline: 66.67, missing: 1 },
    warnings: [expect.stringContaining('"w"'), expect.stringContaining('(z)')],
  });
  const positions = '{"x": 0, "y": 1, "z": 0}';
  expect((await score('b.json', positions)).error.message).toContain('--predictions-are');
  expect((await score('b.json', positions, '--predictions-are', 'index0')).headline).toBe(66.67);
  expect((await score('c.csv', 'id,prediction\nx,A\nx,B\n')).error.message).toContain(
    'line 3: the id "x" has two predictions',
  );
  expect((await score('d.csv', 'id,prediction\n1,A\n')).error.message).toContain('none of its ids');
});

test('a format 6 item keeps its target, and its revision at the next import', async () => {
  const folder = scratch();
  const workspace = releasedWorkspace('format-6', folder, false);
  const stored = withDatabase(workspace, (db) =>
    db.prepare("SELECT data ->> 'target' FROM item_revisions WHERE item_id = 'tag'").pluck().get(),
  );
  const { call } = coreOn(workspace);
  const before = (await call('datasets.list', {})).find(({ name }) => name === 'needles');
  expect((await call('datasets.item', { dataset: 'needles', item: 'tag' })).item.evidence).toEqual({
    box: JSON.parse(stored as string),
  });
  expect((await call('datasets.import', { path: before?.source ?? '' })).dataset.revision).toBe(before?.revision);
});
