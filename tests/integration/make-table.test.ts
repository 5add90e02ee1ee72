// A question can be typed into any table benchmark, and is stored as an import would store it.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { Input } from '../../src/shared/api';
import { cli } from '../support/cli';
import { write } from '../support/files';
import { canvas } from '../support/pictures';
import { numberedVideo } from '../support/videos';
import { openWorkspace } from '../support/workspace';

/** Imports `table` beside `1.mp4`, of 6 s. The model always replies `reply`. */
async function imported(table: string, definition?: string, reply = 'B') {
  const opened = await openWorkspace(() => reply);
  const { call, folder } = opened;
  numberedVideo(join(folder, 'set/1.mp4'), { frames: 60 });
  const path = write(join(folder, 'set/val.csv'), table);
  const benchmark = definition && write(join(folder, 'mine.yaml'), definition);
  const dataset = (await call('datasets.import', { path, benchmark })).dataset.name;
  const itemOf = async (item: string) => (await call('datasets.item', { dataset, item })).item;
  const type = async (typed: Partial<Input<'make.item'>>) => {
    const { items } = await call('make.item', { dataset, media: '1.mp4', question: 'Which?', answer: 'B', ...typed });
    return itemOf(items[0] as string);
  };
  return { ...opened, dataset, itemOf, type };
}

const NEXTQA = 'video,question,answer,qid,type,a0,a1,a2,a3,a4\n1,why,0,0,CW,v,w,x,y,z\n1,when,0,1,TP,v,w,x,y,z\n';
const options = ['cup', 'pan'];

test('a NExT-QA question gets the facets of an imported one, and counts in their figures', async () => {
  const { call, workspace, dataset, itemOf, type, run } = await imported(NEXTQA);
  expect((await call('make.about', { dataset })).table).toEqual({
    kinds: ['choice'],
    facets: [
      { name: 'kind', values: ['causal', 'temporal'] },
      { name: 'type', values: ['CW', 'TN'] },
    ],
  });
  const flags = '--question Which? --option cup --option pan --answer pan --facet type=TP'.split(' ');
  expect((await cli(['--workspace', workspace, 'make', 'item', dataset, '1', ...flags])).stdout).toContain('made-0');
  const { task, facets, groups, subgroup } = await itemOf('1_1');
  expect(await itemOf('made-0')).toMatchObject({ key: 'B', task, facets, groups, subgroup });
  expect((await type({ options, facets: { kind: 'descriptive' } })).facets).toEqual({ kind: 'descriptive' });

  const { metrics } = await call('runs.report', { run: (await run({ dataset, frames: 1 })).id });
  expect(Object.fromEntries(metrics.map(({ name, value }) => [name, value]))).toMatchObject({
    causal: 0,
    temporal: 50,
    descriptive: 100,
  });
});

test('a question that its benchmark could not score is refused, and nothing is stored', async () => {
  const { call, dataset, type } = await imported(NEXTQA);
  await expect(type({})).rejects.toThrow('Give from 2 to 26 options.');
  await expect(type({ kind: 'number', answer: '3' })).rejects.toThrow('only questions of the kind choice');
  await expect(type({ options, facets: { topic: 'x' } })).rejects.toThrow('no facet "topic". It has: kind, type.');
  await expect(type({ options, facets: { kind: 'causal', type: 'TP' } })).rejects.toThrow(
    'kind is temporal, not causal',
  );
  expect((await call('datasets.items', { dataset, offset: 0, limit: 9 })).total).toBe(2);
});

test("spans typed into a user's benchmark keep their task, are scored, and survive a release", async () => {
  const { call, folder, dataset, type, run } = await imported(
    'media,question,answer,part\n1.mp4,When?,0-1,early\n',
    'id: moments\nscorer: spans\nfacets: {task: part}\n',
    '2-5',
  );
  await expect(type({ answer: '2-5' })).rejects.toThrow('Name the task');
  await expect(type({ answer: 'soon', task: 'late' })).rejects.toThrow('must be time spans');
  await expect(type({ answer: '2-5, 5.5-9', task: 'late' })).rejects.toThrow('ends at 6.00 s, before 9 s');
  const typed = { kind: 'spans', key: '2-5', task: 'late' };
  expect(await type({ answer: '0:02-0:05', task: 'late' })).toMatchObject(typed);
  expect((await run({ dataset, frames: 1 })).overall).toMatchObject({ total: 2, correct: 1 });

  const out = join(folder, 'release');
  expect((await call('release.export', { dataset, format: 'all', out })).warnings).toEqual([]);
  const again = (await call('datasets.import', { path: out, name: 'again' })).dataset.name;
  expect((await call('datasets.item', { dataset: again, item: 'made-0' })).item).toMatchObject(typed);
});

test('own questions take a number, or a box that lies within its picture', async () => {
  const { call, folder, dataset, type } = await imported('media,question,answer\n1.mp4,What?,a cup\n');
  await canvas(200, 100, 'white').toFile(join(folder, 'shelf.png'));
  await call('make.add', { dataset, paths: [join(folder, 'shelf.png')] });
  expect(await type({ kind: 'number', answer: '12.50' })).toMatchObject({ kind: 'number', key: '12.5' });
  await expect(type({ kind: 'number', answer: 'many' })).rejects.toThrow('must be a number');
  const box = { media: 'shelf.png', kind: 'box' } as const;
  expect(await type({ ...box, answer: '10,20,50,60' })).toMatchObject({ kind: 'box', key: '10, 20, 50, 60' });
  await expect(type({ ...box, answer: '10,20,50,160' })).rejects.toThrow('200 x 100 pixels');
  await expect(type({ ...box, kind: 'spans', answer: '1-2' })).rejects.toThrow('A video takes times');
});
