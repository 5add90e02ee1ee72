// An item without an id is known by its content, at every later import and in every file that refers to it.
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { jsonLines, readJson, scratch, write } from '../support/files';
import { numberedVideo } from '../support/videos';
import { coreOn, openWorkspace } from '../support/workspace';

const csv = (rows: string[], header = 'media,question,answer') => [header, ...rows].join('\n');
const asks = (thing: string) => `Is there a ${thing}?`;
const THINGS = ['lamp', 'kettle', 'bicycle', 'window', 'spoon', 'tractor'];
const rowsOf = (things: string[]) => things.map((thing) => `a.mp4,${asks(thing)},yes`);

function open() {
  const folder = scratch();
  const { call } = coreOn(join(folder, 'workspace'));
  const bring = async (name: string, content: unknown, dataset = 'quiz') => {
    await call('datasets.import', { path: write(join(folder, name), content), name: dataset });
    return (await call('curation.items', { dataset, offset: 0, limit: 99 })).rows;
  };
  const reject = (item: string) =>
    call('curation.decide', { dataset: 'quiz', items: [item], decision: 'reject', reviewer: 'ann' });
  return { folder, call, bring, reject };
}

const streamEntry = (thing: string) => ({
  video_path: `${thing}.mp4`,
  questions: [{ question: asks(thing), time_stamp: '00:05', options: ['A. yes', 'B. no'], answer: 'A' }],
});

describe.each<[string, string, (things: string[]) => unknown, firstId: string]>([
  ['own questions', 'quiz.csv', (things) => csv(rowsOf(things)), '0'],
  [
    'one id on every row',
    'quiz.csv',
    (things) =>
      csv(
        rowsOf(things).map((row) => `q,${row}`),
        'id,media,question,answer',
      ),
    'q',
  ],
  [
    'VisualNeedle',
    'quiz.jsonl',
    (things) => jsonLines(things.map((own) => ({ image: 'a.jpg', question: asks(own), answer: 'yes' }))),
    '0',
  ],
  [
    'TempCompass',
    'yes_no.json',
    (things) => ({ 7: { speed: things.map((own) => ({ question: asks(own), answer: 'yes' })) } }),
    'yes_no/7/speed/0',
  ],
  ['StreamGaze', 'past_scene_recall.json', (things) => things.map(streamEntry), 'past_scene_recall/0/0'],
  [
    'VideoAutoBench as a list',
    'bench.json',
    (things) =>
      things.map((own) => ({ video_id: 'v', persona: 'A cook', question: asks(own), 'selected answer': 'Yes.' })),
    'selected/0',
  ],
])('%s', (_, name, contentOf, firstId) => {
  test('through any inserts, deletions, repeats and reorderings, an id names one question and no more ids are made than needed', async () => {
    const { bring } = open();
    const first = await bring(name, contentOf(THINGS.slice(0, 2)));
    expect(first[0]?.id).toBe(firstId);
    const questions = new Map(first.map(({ id, question }) => [id, question]));
    const most = new Map(first.map(({ question }) => [question, first.length / 2]));
    await fc.assert(
      fc.asyncProperty(fc.array(fc.constantFrom(...THINGS), { minLength: 2, maxLength: 8 }), async (things) => {
        const rows = await bring(name, contentOf(things));
        expect(rows.slice(0, things.length).map(({ question }) => question)).toEqual(things.map(asks));
        for (const { id, question } of rows) {
          expect(questions.get(id) ?? question).toBe(question);
          questions.set(id, question);
        }
        for (const [question, own] of Map.groupBy(rows, (row) => row.question))
          most.set(question, Math.max(own.length, most.get(question) ?? 0));
        expect(questions.size).toBe([...most.values()].reduce((sum, own) => sum + own));
      }),
      { numRuns: 25 },
    );
  });
});

test.each([
  ['a corrected key', 'a.mp4,Is the man walking?,,no,4', true],
  ['a typo', 'a.mp4,Is teh man walkng,,yes,4', true],
  ['a corrected time', 'a.mp4,Is the man walking?,,yes,5', true],
  ['a moved file', 'clips/a.mp4,Is the man walking?,,yes,4', true],
  ['options that were added', 'a.mp4,Is the man walking?,yes|no,A,4', true],
  ['another word', 'a.mp4,Is the man running?,,yes,4', false],
  ['a denial', 'a.mp4,Is the man not walking?,,yes,4', false],
  ['a like word with another key', 'a.mp4,Is the man talking?,,no,4', false],
  ['another video', 'b.mp4,Is the man walking?,,yes,4', false],
])('%s, with a row inserted above', async (_, row, same) => {
  const { bring, reject } = open();
  const [lamp = '', spoon = '', kettle = ''] = ['lamp', 'spoon', 'kettle'].map((own) => `a.mp4,${asks(own)},,yes,`);
  const table = (...rows: string[]) => csv(rows, 'media,question,options,answer,end');
  await bring('quiz.csv', table(lamp, 'a.mp4,Is the man walking?,,yes,4', spoon));
  await reject('1');
  const rows = await bring('quiz.csv', table(kettle, lamp, row, spoon));
  expect(rows.map(({ id }) => id)).toEqual(['3', '0', same ? '1' : '4', '2']);
  expect(rows.filter(({ state }) => state === 'rejected')).toHaveLength(Number(same));
});

test('a like question elsewhere in the file, or with another number, is another item', async () => {
  const { bring } = open();
  const table = (...questions: string[]) => csv(questions.map((own) => `a.mp4,${own},yes`));
  await bring('quiz.csv', table('Is he walking?', 'Is it lit?', 'Is step 101 done?', 'Is it shut?'));
  const rows = await bring('quiz.csv', table('Is it lit?', 'Is step 102 done?', 'Is it shut?', 'Is he talking?'));
  expect(rows.map(({ id }) => id)).toEqual(['1', '4', '3', '5']);
});

test('only an inserted row is asked, and what the import says of it names its new id', async () => {
  const { folder, call, run, server } = await openWorkspace(() => 'yes');
  numberedVideo(join(folder, 'a.mp4'), { frames: 10 });
  const bring = (rows: string[]) => call('datasets.import', { path: write(join(folder, 'quiz.csv'), csv(rows)) });
  await bring(rowsOf(THINGS.slice(0, 3)));
  await run({ dataset: 'quiz', frames: 1 });
  const { findings } = await bring(['a.mp4,What is new?,', ...rowsOf(THINGS.slice(1, 3))]);
  expect(findings).toMatchObject([{ item: '3', rule: 'missing-answer' }]);
  expect(await run({ dataset: 'quiz', frames: 1 })).toMatchObject({ total: 3, overall: { correct: 2 } });
  expect(server.seen).toHaveLength(4);
});

test('ids in a column are obeyed, unless they have shifted under a review', async () => {
  const { bring, reject } = open();
  const numbered = (things: string[]) =>
    csv(
      rowsOf(things).map((row, id) => `${id},${row}`),
      'id,media,question,answer',
    );
  await bring('quiz.csv', numbered(['lamp', 'spoon']));
  await reject('1');
  expect((await bring('quiz.csv', numbered(['lamp', 'tractor'])))[1]).toMatchObject({
    id: '1',
    question: asks('tractor'),
  });
  await expect(bring('quiz.csv', numbered(['kettle', 'lamp', 'tractor']))).rejects.toThrow(
    /ids have shifted. "1" was reviewed/,
  );
});

test("StreamGaze's results keep each question under its own entry after entries are inserted", async () => {
  const { folder, call, bring } = open();
  const alert = (thing: string, times: number[]) => ({
    video_path: `${thing}.mp4`,
    questions: [{ question: asks(thing), test_info: times.map((realtime) => ({ realtime, type: 1 })) }],
  });
  const name = 'proactive_gaze_triggered_alert.json';
  await bring(name, [alert('lamp', [2, 4])]);
  const entries = [alert('spoon', [1, 3]), alert('lamp', [1, 2, 4])];
  const rows = await bring(name, entries);
  expect(rows.map(({ id }) => id.replace(/^\w+\//, ''))).toEqual(['1/0/0', '1/0/1', '0/0/2', '0/0/0', '0/0/1']);
  const { runs } = await call('datasets.import', {
    path: write(join(folder, 'm', name.replace('.', '_output.')), entries),
  });
  const { files } = await call('runs.export', { run: runs[0]?.id ?? 0, out: join(folder, 'out') });
  expect(readJson(files.find((file) => file.endsWith('_output.json')) ?? '')).toEqual(entries);
});

test('results with no ids join a dataset by their questions', async () => {
  const { folder, call, bring } = open();
  await bring('quiz.csv', csv(['a.mp4,Is it lit?,yes', 'a.mp4,Is it shut?,no']));
  const results = (question: string) =>
    write(join(folder, 'm.csv'), csv([`a.mp4,${question},yes`], 'media,question,prediction'));
  const scored = await call('score', { path: results('Is it shut?'), dataset: join(folder, 'quiz.csv') });
  expect(scored.items).toContainEqual(expect.objectContaining({ id: '1', outcome: 'wrong' }));
  const correctIn = async (question: string) => {
    const { runs } = await call('datasets.import', { path: results(question) });
    const { id, overall } = await call('runs.get', { run: runs[0]?.id ?? 0 });
    return [id, overall.correct];
  };
  expect([await correctIn('Is it lit?'), await correctIn('Is it shut?'), await correctIn('Is it shut?')]).toEqual([
    [1, 1],
    [2, 0],
    [2, 0],
  ]);
});

test("a reviewer's file lands on the same questions in a copy that numbers them differently", async () => {
  const [theirs, mine] = [open(), open()];
  await theirs.bring('quiz.csv', csv(rowsOf(['lamp', 'spoon', 'window'])));
  const table = csv([...rowsOf(['kettle', 'lamp']), `a.mp4,${asks('spoon')},no`, ...rowsOf(['tractor'])]);
  await mine.bring('quiz.csv', table);
  for (const item of ['0', '1', '2']) await theirs.reject(item);
  const { path } = await theirs.call('curation.export', { dataset: 'quiz', out: theirs.folder });
  const sheet = write(
    join(mine.folder, 'bob.csv'),
    `item,question,decision\n0,${asks('tractor')},flag\n1,${asks('cat')},accept`,
  );
  const merge = () => mine.call('curation.merge', { dataset: 'quiz', paths: [path, sheet] });
  expect(await merge()).toMatchObject({
    reviews: 3,
    warnings: [expect.stringContaining('no item 2'), expect.stringContaining('no item 1')],
  });
  expect((await mine.bring('quiz.csv', table)).map(({ state }) => state)).toEqual([
    'unreviewed',
    'rejected',
    'rejected',
    'flagged',
  ]);
  expect((await merge()).reviews).toBe(0);
});
