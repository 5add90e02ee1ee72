// NExT-QA, OVO-Bench and QVHighlights, on small files in their authors' layouts.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { reportSheet } from '../../src/shared/stats/sheet';
import { cliJson } from '../support/cli';
import { jsonLines, scratch, write } from '../support/files';
import type { Seen } from '../support/model-server';
import { numberedVideo, numbersOn } from '../support/videos';
import { openWorkspace } from '../support/workspace';

const OVO = [
  {
    id: 0,
    task: 'EPM',
    video: 'set/v.mp4',
    realtime: 2,
    question: 'Where is it?',
    answer: 'up',
    options: ['up', 'down'],
    gt: 1,
  },
  {
    id: 1,
    task: 'OCR',
    video: 'set/v.mp4',
    realtime: 3,
    question: 'What is written?',
    answer: 'x',
    options: ['x', 'y'],
    gt: 0,
  },
  {
    id: 2,
    task: 'REC',
    video: 'set/v.mp4',
    activity: 'clapping',
    test_info: [
      { realtime: 1, count: 1 },
      { realtime: 3, count: 2 },
    ],
  },
  { id: 3, task: 'SSR', video: 'set/v.mp4', tutorial: 'Tea', test_info: [{ realtime: 1, step: 'pour', type: 1 }] },
];

const BENCHMARKS = [
  {
    id: 'nextqa',
    video: 'NExTVideo/17.mp4',
    file: [
      'val.csv',
      'video,frame_count,question,answer,qid,type,a0,a1,a2,a3,a4\n17,40,why,1,0,CW,1,2,3,4,5\n17,40,when,0,1,TP,p,q,r,s,t\n',
    ],
    sheet: { headline: 50, metrics: { causal: 100, temporal: 0, TN: 0 } },
    format: 'predictions',
  },
  {
    id: 'ovo-bench',
    video: 'src_videos/set/v.mp4',
    file: ['ovo_bench_new.json', JSON.stringify(OVO, null, 2)],
    sheet: { headline: 58.33, metrics: { backward: 100, realtime: 0, forward: 75 } },
    format: 'offline',
  },
  {
    id: 'qvhighlights',
    video: 'videos/v_0.0_4.0.mp4',
    file: [
      'highlight_val_release.jsonl',
      jsonLines([
        {
          qid: 5,
          query: 'A door opens.',
          duration: 4,
          vid: 'v_0.0_4.0',
          relevant_windows: [
            [0, 2],
            [3, 4],
          ],
        },
      ]),
    ],
    sheet: { headline: 50, metrics: { 'r1@0.5': 100, 'r1@0.7': 100, map: 50 } },
    format: 'submission',
  },
];

const answer = ({ text }: Seen) =>
  text.includes('How many') ? '2' : text.includes('yes or no') ? 'Yes' : text.includes('pairs') ? '[[0, 2]]' : 'B';

async function bringIn({ video, file: [name = '', text = ''] }: (typeof BENCHMARKS)[number]) {
  const space = await openWorkspace(answer);
  const folder = scratch();
  numberedVideo(join(folder, video), { frames: 40 });
  const path = write(join(folder, name), text);
  return { ...space, path, dataset: await space.bring(folder) };
}

test.each(BENCHMARKS)('$id is recognised, run, exported and released', async (given) => {
  const { call, run, bring, dataset, path } = await bringIn(given);
  const sheet = { ...given.sheet, benchmark: given.id };
  const { id, total } = await run({ dataset, frames: 2 });
  expect(reportSheet(await call('runs.report', { run: id }))).toMatchObject(sheet);
  const { files } = await call('runs.export', { run: id, format: given.format, out: scratch() });
  expect((await cliJson(['score', files[0] ?? '', '--dataset', path, '--reader', 'official'])).json).toMatchObject(
    sheet,
  );

  await call('release.freeze', { dataset, version: '1' });
  const release = await call('release.export', { dataset, version: '1', out: join(scratch(), 'out') });
  const again = await run({ dataset: await bring(release.path), frames: 2 });
  expect([release.warnings, again.copied]).toEqual([[], total]);
  expect(reportSheet(await call('runs.report', { run: again.id }))).toMatchObject(sheet);
});

test('OVO-Bench shows nothing after a question’s moment', async () => {
  const { run, dataset, server } = await bringIn(BENCHMARKS[1] as (typeof BENCHMARKS)[number]);
  await run({ dataset });
  const lastFrames = await numbersOn(server.seen.map(({ pictures }) => pictures.at(-1) as Buffer));
  expect(lastFrames.sort()).toEqual([10, 10, 20, 30, 30]);
});
