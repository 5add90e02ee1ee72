// What an import says before it stores a table, second imports, and mappings saved as benchmark files.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import type { Call } from '../../src/shared/api';
import { withRole } from '../../src/shared/import-preview';
import { cli, cliJson } from '../support/cli';
import { jsonLines, scratch, write } from '../support/files';
import { canvas } from '../support/pictures';
import { zipOf } from '../support/saving';
import { numberedVideo, numbersOn } from '../support/videos';
import { openWorkspace } from '../support/workspace';

const ODD =
  'Key,Film,The Prompt,x,y,z,truth,other\n7,a,Which way?,left,right,up,2,1\n8,b,What colour?,red,blue,green,1,2\n';
const MAP = { id: 'Key', media: 'Film', question: 'The Prompt', options: ['x', 'y', 'z'], answer: 'truth' };
const READ = { map: MAP, answerIs: 'index1' } as const;

async function itemsOf(call: Call, dataset: string) {
  const { rows } = await call('datasets.items', { dataset, offset: 0, limit: 100 });
  return Promise.all(rows.map(async ({ id }) => (await call('datasets.item', { dataset, item: id })).item));
}
const keysOf = async (call: Call, dataset: string) => (await itemsOf(call, dataset)).map(({ key }) => key).join('');

test('a table that cannot be read yet gives its columns and rows, and says what it needs next', async () => {
  const { call, folder } = await openWorkspace();
  const path = write(join(folder, 'odd.csv'), `Made in May,,,\n\n${ODD}`);
  const needs = async (choices: object) => {
    const preview = await call('datasets.preview', { path, ...choices });
    expect(preview.rows[1]).toEqual(['8', 'b', 'What colour?', 'red', 'blue', 'green', '1', '2']);
    return preview.needs;
  };
  expect(await needs({})).toBe('question');
  expect(await needs({ map: { question: 'the prompt' } })).toBe('media');
  expect(await needs({ map: { ...MAP, question: 'nothing' } })).toBe('correction');
  expect(await needs({ map: { ...MAP, media: '{flim}.mp4' } })).toBe('correction');
  expect(await needs({ map: { ...MAP, options: 'x' } })).toBe('correction');
  expect(await needs({ map: MAP })).toBe('answerIs');
  expect(await needs(READ)).toBe(null);
  expect(await call('datasets.list', {})).toEqual([]);
});

test('the app is shown a table first, and results and releases are taken at once', async () => {
  const { call, folder } = await openWorkspace();
  const bring = (name: string, text: string) =>
    call('import', { path: write(join(folder, name), text), confirm: true });
  expect(await bring('set.csv', 'media,question,answer\na.mp4,Is it?,yes\n')).toMatchObject({
    dry_run: true,
    items: 1,
  });
  expect(await bring('m.csv', 'media,question,gold,prediction\na.mp4,Is it?,yes,no\n')).toMatchObject({
    dry_run: true,
  });
  expect(await call('datasets.list', {})).toEqual([]);
  expect(await bring('m.csv', 'media,question,answer,prediction\na.mp4,Is it?,yes,no\n')).toMatchObject({
    onlyResults: true,
  });
  const [{ name: dataset = '' } = {}] = await call('datasets.list', {});
  numberedVideo(join(folder, 'a.mp4'), { frames: 5 });
  await call('release.freeze', { dataset, version: '1' });
  const { path } = await call('release.export', { dataset, version: '1', out: join(scratch(), 'out') });
  expect(await call('import', { path, confirm: true })).toMatchObject({ dataset: { items: 1 } });
});

test('a folder of videos with a table that is not understood says so', async () => {
  const { call } = await openWorkspace();
  const path = scratch();
  numberedVideo(join(path, 'a.mp4'), { frames: 5 });
  write(join(path, 'odd.csv'), ODD);
  expect(await call('import', { path, confirm: true })).toMatchObject({ needs: 'question', has_videos: true });
  expect(await call('import', { path })).toMatchObject({ arena: {}, findings: [{ rule: 'unread-table' }] });
  expect(await call('import', { path, ...READ })).toMatchObject({ dataset: { items: 2, missing: 1 } });
});

test('each dataset keeps its own choices, until others are imported', async () => {
  const { call, folder } = await openWorkspace();
  const path = write(join(folder, 'odd.csv'), ODD);
  const bring = (input: object = {}) => call('datasets.import', { path, ...input });
  await bring({ ...READ, name: 'first' });
  // What was said of one answer column is not taken for another.
  const other = { name: 'second', map: { ...MAP, answer: 'other' } };
  await expect(bring(other)).rejects.toThrow('--answer-is');
  await bring({ ...other, answerIs: 'index0' });
  await expect(bring({ name: 'first', map: { ...MAP, options: 'x' } })).rejects.toThrow('No row could be read');
  for (const name of ['first', 'second']) expect((await bring({ name })).dataset.revision).toBe(1);
  expect([await keysOf(call, 'first'), await keysOf(call, 'second')]).toEqual(['BA', 'BC']);

  await expect(bring({ name: 'first', answerIs: 'auto' })).rejects.toThrow('--answer-is');
  const withoutIds = { path, name: 'first', map: { ...MAP, id: 'x' } };
  expect((await call('datasets.preview', withoutIds)).updates).toEqual({ dataset: 'first', added: 2, removed: 2 });
  write(path, ODD.replace('up,2', 'up,0'));
  await expect(bring({ name: 'first' })).rejects.toThrow('may be a position from 1 or a position from 0');
});

test("a benchmark's mapping can be corrected, and that is not carried over to another benchmark", async () => {
  const { call, folder } = await openWorkspace();
  const path = write(
    join(folder, 'test.csv'),
    'video_id,question,answer,qid,type,a0,a1,a2,a3,a4\n12,Why?,1,8,TN,p,q,r,s,t\n',
  );
  await expect(call('datasets.import', { path, benchmark: 'nextqa' })).rejects.toThrow('no column "video"');
  const map = { id: '{video_id}_{qid}', media: '{video_id}.mp4' };
  await call('datasets.import', { path, benchmark: 'nextqa', map, answerIs: 'index1' });
  expect((await call('datasets.import', { path })).dataset).toMatchObject({ benchmark: 'nextqa', revision: 1 });
  expect(await itemsOf(call, 'nextqa-test')).toMatchObject([{ id: '12_8', key: 'A', groups: ['temporal'] }]);
  expect(await call('datasets.preview', { path, benchmark: 'custom' })).toMatchObject({ needs: 'media' });
});

test('a column is given no role, two roles, or kept from giving the answer away', async () => {
  const { call, folder } = await openWorkspace();
  const path = write(join(folder, 'set.csv'), 'video,question,start,end,choices\nTalk | TV.mp4,When?,2,5,x|y\n');
  const first = async (choices: object) => (await call('datasets.preview', { path, ...choices })).sample[0]?.item;
  expect(await first({ map: { answer: '{start}-{end}' }, answerIs: 'spans' })).toMatchObject({
    key: '2-5',
    media: { start: undefined, end: undefined },
  });
  expect(await first({ map: { group: 'video', start: null, options: null } })).toMatchObject({
    ...{ kind: 'open', conflict: { set: 'Talk | TV.mp4' }, moreMedia: undefined },
    media: { name: 'Talk | TV.mp4', start: undefined, end: 5 },
  });
  const table = { columns: ['a', 'b', 'c', 'v'], mapping: { options: ['a', 'c'], media: '{v}.mp4', id: '{v}{a}' } };
  expect(withRole(table, 'b', 'options')).toEqual({ options: ['a', 'b', 'c'] });
  expect(withRole(table, 'a', 'question')).toEqual({ options: 'c', question: 'a' });
  expect(withRole(table, 'v')).toEqual({ media: null });
});

test.each([
  ['media,question,opt_1,opt_2,opt_3,answer\na.mp4,Which?,x,y,z,2\n', '--map options=opt_1,opt_2,opt_3'],
  ['media,question,answer\na.mp4,When?,"[[1, 3]]"\n', '--answer-is spans'],
])('%j is not taken for open questions silently', async (table, fix) => {
  const { call, folder } = await openWorkspace();
  expect(
    (await call('datasets.preview', { path: write(join(folder, 'set.csv'), table) })).findings[0]?.message,
  ).toContain(fix);
});

test('media named without an extension are found, shown, run, relinked and released', async () => {
  const { call, folder, run, server } = await openWorkspace();
  numberedVideo(join(folder, '401_2.0.mp4'), { frames: 30 });
  const picture = await canvas(64, 48, 'red').png().toBuffer();
  for (const name of ['401_2.0.png', 'still.PNG', 'twice.png', 'twice.jpg']) write(join(folder, name), picture);
  const rows = ['401_2.0', 'still', 'twice', 'later'].map((video) => ({ video, question: 'Is it?', answer: 'yes' }));
  const path = write(join(folder, 'set.jsonl'), jsonLines(rows));
  const { sample, findings } = await call('datasets.preview', { path });
  expect(sample.map(({ item, found }) => [item.media.kind, ...found])).toEqual([
    ['video', true],
    ['image', true],
    ['video', false],
    ['video', false],
  ]);
  expect(findings).toMatchObject([{ rule: 'ambiguous-media' }]);
  const thumbnail = async (index: number, time?: number) =>
    Buffer.from(
      await call('files.thumbnail', { path: sample[index]?.paths[0] ?? '', kind: index ? 'image' : 'video', time }),
      'base64',
    );
  expect(await numbersOn([await thumbnail(0, 2)])).toEqual([20]);
  expect((await sharp(await thumbnail(1)).metadata()).width).toBe(64);
  await expect(thumbnail(0, 60)).rejects.toThrow('no frame at 60 s');

  write(path, jsonLines([rows[0], rows[1], { ...rows[3], video: 'clips/later' }]));
  await call('datasets.import', { path });
  const elsewhere = scratch();
  numberedVideo(join(elsewhere, 'later.mkv'), { frames: 5, from: 50 });
  expect(await call('datasets.relink', { dataset: 'set', path: elsewhere })).toMatchObject({ found: 1, missing: 0 });
  await run({ dataset: 'set', frames: 2, concurrency: 1 });
  expect(server.seen.map(({ pictures }) => pictures.length)).toEqual([2, 1, 2]);
  await call('release.freeze', { dataset: 'set', version: '1' });
  const released = await call('release.export', { dataset: 'set', version: '1', out: join(scratch(), 'out') });
  expect((await call('datasets.import', { path: released.path })).dataset).toMatchObject({ items: 3, missing: 0 });
});

test.each<[string, string | Uint8Array, object]>([
  ['odd.csv', ODD, { map: { ...MAP, media: '{Film}.mp4', tags: 'other' }, answerIs: 'index1' }],
  ['odd.zip', zipOf({ 'in/odd.csv': ODD }), READ],
  ['spans.csv', 'video,question,start,end\na,When?,2,5\n', { map: { answer: '{start}-{end}' }, answerIs: 'spans' }],
  ['mixed.csv', 'video,image,question,options,A,B,answer\na.mp4,,One?,p|q,,,0\n,b.png,Two?,,r,s,1\n', {}],
  ['nextqa.csv', 'video,question,answer,qid,type,a0,a1,a2,a3,a4\n12,Why?,1,8,TN,p,q,r,s,t\n', {}],
])('the saved mapping of %s imports the same items elsewhere', async (name, content, choices) => {
  const [here, there] = [await openWorkspace(), await openWorkspace()];
  const input = { path: write(join(here.folder, 'data', name), content), ...choices };
  const saved = await here.call('datasets.saveBenchmark', { ...input, out: join(here.folder, 'My Set.yaml') });
  const before = await itemsOf(here.call, (await here.call('datasets.import', input)).dataset.name);
  expect(await itemsOf(there.call, await there.bring(saved.path))).toEqual(
    before.map((item) => ({ ...item, task: 'my-set' })),
  );
});

test("the command line previews, saves a benchmark file, and spares someone else's", async () => {
  const folder = scratch();
  const [path, out] = [write(join(folder, 'odd.csv'), ODD), write(join(folder, 'mine.yaml'), 'id: kept')];
  const args = ['import', path, '--dry-run', '--workspace', join(folder, 'workspace')];
  expect(await cliJson(args)).toMatchObject({
    status: 2,
    json: { items: 0, needs: 'question', unused: expect.arrayContaining(['Film']) },
  });
  args.push(...Object.entries({ ...MAP, id: '' }).flatMap(([field, columns]) => ['--map', `${field}=${columns}`]));
  args.push('--answer-is', 'index1', '--save-benchmark', out);
  expect((await cli(args)).stderr).toContain('would be replaced');
  expect((await cli([...args, '--force'])).stdout).toMatch(
    /2 choice questions, all with a key.*Key +\(unused\) +7 \| 8.*Key: B. right/s,
  );
  expect(readFileSync(out, 'utf8')).toContain('source:\n  questions: odd.csv\n');
});

test('what is in doubt about a folder, a benchmark file or predictions comes back as a question', async () => {
  const { call, folder } = await openWorkspace();
  const table = 'id,media,question,A,B,C,answer\nx,a.mp4,One?,p,q,r,B\n';
  const tables = ['one', 'two'].map((name) => write(join(folder, `sets/${name}.csv`), table));
  const answersTo = (input: { path: string }) =>
    call('import', input).catch(({ confirmation }) =>
      confirmation.answers.map(({ input }: { input: object }) => input),
    );
  expect(await answersTo({ path: join(folder, 'sets') })).toEqual(tables.map((path) => ({ path })));
  for (const text of ['id: mine', 'id: mine\nsource: {questions: gone.csv}', 'id: mine\nfields: {question: ask}'])
    await expect(call('import', { path: write(join(scratch(), 'mine.yaml'), text) })).rejects.toMatchObject({
      code: 'needs-table',
    });

  for (const path of tables) await call('import', { path });
  const predictions = { path: write(join(folder, 'm.csv'), 'id,prediction\nx,1\n') };
  const names = await answersTo(predictions);
  expect(names).toEqual([{ name: 'two' }, { name: 'one' }]);
  const [fromZero] = await answersTo({ ...predictions, ...names[0] });
  const { runs } = await call('datasets.import', { ...predictions, ...names[0], ...fromZero });
  expect(await call('runs.get', { run: runs[0]?.id ?? 0 })).toMatchObject({ dataset: 'two', overall: { correct: 1 } });

  write(join(folder, 'sets/benchmark.yaml'), '\uFEFFid: mine\r\nsource: {questions: ./two.csv}\r\n');
  expect(await call('datasets.preview', { path: join(folder, 'sets') })).toMatchObject({
    benchmark: 'mine',
    file: tables[1],
  });
});

test.each([
  ['m.json', '{"7": "B", "8": "B"}'],
  ['m.csv', 'Key,prediction\n7,B\n8,B\n'],
  [
    'm.csv',
    'media,question,A,B,C,answer,prediction\na,Which way?,left,right,up,B,B\nb,What colour?,red,blue,green,A,B\n',
  ],
])('%s is scored against a mapped table', async (name, text) => {
  const { call, folder } = await openWorkspace();
  const [path, dataset] = [write(join(folder, name), text), write(join(folder, 'odd.csv'), ODD)];
  expect(await call('score', { path, dataset, ...READ })).toMatchObject({ headline: { value: 50 }, warnings: [] });
});
