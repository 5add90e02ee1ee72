// What is typed or added on the Make tab is stored as it was meant, and can be taken back.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { Input } from '../../src/shared/api';
import type { Format } from '../../src/shared/benchmarks/registry';
import { cli } from '../support/cli';
import { write } from '../support/files';
import { studio, twoReviewers } from '../support/reviewing';
import { numberedVideo } from '../support/videos';
import { openWorkspace } from '../support/workspace';

const dataset = 'd';

/** With `a.mp4` and `b.mp4`, each of 6 s. */
async function making(benchmark: Format) {
  const opened = await openWorkspace();
  const { call, folder } = opened;
  await call('make.create', { name: dataset, benchmark });
  const paths = ['a', 'b'].map((name) => numberedVideo(join(folder, `${name}.mp4`), { frames: 60 }));
  await call('make.add', { dataset, paths });
  const ann = studio(call, dataset);
  const type = async (typed: Partial<Input<'make.item'>>) => {
    const base = { dataset, media: 'a.mp4', question: 'Which?', answer: 'cup', person: 'ann' };
    return ann.item((await call('make.item', { ...base, ...typed })).items[0] as string);
  };
  return { ...opened, paths, ann, type };
}

test('a removed video goes with its questions and notes, and undo brings all back in place', async () => {
  const { call, folder, workspace, paths, ann, type } = await making('streamgaze');
  const asked = { task: 'present_object_identification_easy', options: ['cup', 'pan'], end: 1 };
  for (const media of ['a.mp4', 'b.mp4', 'a.mp4']) await type({ ...asked, media });
  await call('make.action', { dataset, media: 'a.mp4', add: { start: 1, end: 2, text: 'pour' } });
  await call('curation.decide', { dataset, items: {}, decision: 'accept', reviewer: 'ann' });
  const page = { dataset, offset: 0, limit: 9 };
  const all = () =>
    Promise.all([call('make.media', page), call('curation.items', page), call('make.medium', { dataset, media: 'a' })]);
  const before = await all();

  const { stdout } = await cli(['--workspace', workspace, 'make', 'remove', dataset, 'a', '--person', 'ann']);
  expect(stdout).toContain('Removed a.mp4, with 2 items.');
  expect([(await call('make.media', page)).total, await ann.states(), existsSync(paths[0] as string)]).toEqual([
    1,
    ['accepted'],
    true,
  ]);
  await ann.undo();
  expect(await all()).toEqual(before);

  await ann.redo();
  await call('make.add', { dataset, paths: [numberedVideo(join(folder, 'other/a.mp4'), { frames: 5 })] });
  expect(await call('make.medium', { dataset, media: 'a' })).toMatchObject({ actions: [], items: [] });
  await expect(ann.undo()).rejects.toThrow('another file named a.mp4');
  await call('make.remove', { dataset, media: ['a.mp4'], person: 'bob' });
  await ann.undo();
  expect(await all()).toEqual(before);
});

test('a video whose questions came from a file is not removed', async () => {
  const { call, dataset: name } = await twoReviewers(1);
  await expect(call('make.remove', { dataset: name, media: ['clip.mp4'] })).rejects.toThrow('Reject them');
});

test.each<[Format, Partial<Input<'make.item'>>]>([
  ['custom', {}],
  ['tempcompass', { groups: ['action'] }],
  ['streamgaze', { task: 'present_object_identification_easy', end: 1 }],
])('of repeated options, the one that was marked is the key (%s)', async (format, more) => {
  const { type } = await making(format);
  expect((await type({ options: ['cup', 'pan', 'cup'], right: 2, ...more })).key).toBe('C');
});

test('an open question stays open whatever its answer and its lines, and its answer lists can be edited', async () => {
  const { call, ann, type } = await making('custom');
  const question = 'What is on the sign?\nA. at the top\nB. at the bottom';
  expect(await type({ kind: 'open', answer: 'No', question })).toMatchObject({ kind: 'open', key: 'No', question });
  expect(await type({ kind: 'yes-no', answer: 'No' })).toMatchObject({ kind: 'yes-no', key: 'no' });
  const { id } = await type({ kind: 'open', alsoRight: ['mug'] });
  expect((await call('curation.item', { dataset, item: id })).fields).toContain('alsoRight');
  await ann.edit(id, { key: 'No', alsoRight: ['Nope'], alwaysWrong: ['Yes'] });
  expect(await ann.item(id)).toMatchObject({ kind: 'open', key: 'No', alsoRight: ['Nope'], alwaysWrong: ['Yes'] });
});

test('actions and episodes lie within their video, typed or imported', async () => {
  const { call, folder } = await making('streamgaze');
  const place = { dataset, media: 'a.mp4' };
  const late = 'a.mp4 ends at 6.00 s, before 900 s.';
  await expect(call('make.action', { ...place, add: { start: 900, end: 900, text: 'pour' } })).rejects.toThrow(late);
  const path = write(join(folder, 'actions.csv'), 'start,end,text\n1,2,stir\n5,900,pour\n');
  expect(await call('make.import', { ...place, path })).toMatchObject({
    rows: 1,
    faults: [expect.stringContaining(late)],
  });
  const episode = { start: 5, end: 7.5, inside: [], outside: [] };
  const { id } = await call('make.episode', { ...place, episode });
  await expect(call('make.episode', { ...place, id: id as number, episode: { ...episode, end: 900 } })).rejects.toThrow(
    late,
  );
  expect(await call('make.medium', place)).toMatchObject({ actions: [{ text: 'stir' }], episodes: [{ end: 6 }] });
});

test('finding no episode names the shortest fixation that is kept, and the longest that there is', async () => {
  const { call, folder, paths } = await making('streamgaze');
  const rows = Array.from({ length: 60 }, (_, n) => `${n / 10},${Math.floor(n / 16) % 2 ? 0.2 : 0.8},0.5`);
  const gaze = { path: write(join(folder, 'eyes.csv'), `time,x,y\n${rows.join('\n')}\n`) };
  await call('make.add', { dataset, paths: paths.slice(0, 1), gaze });
  expect((await call('make.fixations', { dataset })).warnings).toEqual([
    expect.stringContaining('is 2.5 s, and the longest here is 1.50 s'),
  ]);
});
