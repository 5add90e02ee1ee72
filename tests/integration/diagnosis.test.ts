// Findings on real and scripted replies, and the way from each to its results.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { MediaService } from '../../src/main/media/service';
import { cli, cliJson } from '../support/cli';
import { numberOf } from '../support/datasets';
import { jsonLines, REFERENCE, write } from '../support/files';
import { numberedVideo } from '../support/videos';
import { openWorkspace } from '../support/workspace';

test.skipIf(!REFERENCE)("Video-LLaVA's published replies show its two biases", async () => {
  const { call, workspace } = await openWorkspace();
  await call('datasets.import', { path: join(REFERENCE, 'tempcompass/predictions/video-llava') });
  const { findings } = (await cliJson(['diagnose', '1', '--workspace', workspace])).json;
  expect(findings.filter(({ kind }) => kind === 'answer-bias')).toMatchObject([
    { task: 'yes_no', count: 2208, total: 2453, message: expect.stringContaining('yes is the key of 50%') },
    { task: 'multi-choice', count: 1102, total: 1580, message: expect.stringContaining('A is the key of 29%') },
  ]);
});

/** Forty questions on a short video and a long one. The evidence of the first eight is a moment between two frames. */
async function quiz() {
  const opened = await openWorkspace();
  numberedVideo(join(opened.folder, 'short.mp4'), { frames: 40 });
  numberedVideo(join(opened.folder, 'long.mp4'), { frames: 200 });
  const rows = Array.from({ length: 40 }, (_, n) => ({
    ...{
      id: `q${n}`,
      media: n < 30 ? 'short.mp4' : 'long.mp4',
      question: `Question ${n}?`,
      options: ['left', 'right'],
    },
    ...{ answer: 'AB'[n % 2], evidence: n < 8 ? '0.01-0.02' : '0-100', light: n < 10 ? 'dark' : 'bright' },
  }));
  const path = write(join(opened.folder, 'quiz.jsonl'), jsonLines(rows));
  const { dataset } = await opened.call('datasets.import', { path, map: { evidence: 'evidence' } });
  return { ...opened, dataset: dataset.name };
}

test('a model that always says A and one that is cut off get different findings, and each leads to its results', async () => {
  const { call, run, server, dataset, workspace, folder } = await quiz();
  server.answer = () => 'A';
  const always = await run({ dataset, model: 'm', frames: 2, judge: null });
  const endings = [
    { message: { content: 'Let me' }, finish: 'length' },
    "I'm sorry, I can't help.",
    { message: { content: '' } },
    'Perhaps.',
  ];
  server.answer = (seen) => endings[numberOf(seen) < 30 ? 0 : 1 + (numberOf(seen) % 3)];
  const broken = await run({ dataset, model: 'judge', frames: 2, judge: null });

  const found = [];
  for (const { id } of [always, broken])
    for (const { kind, count, where } of (await call('runs.diagnose', { run: id })).findings) {
      found.push([id, kind, count]);
      expect((await call('runs.results', { run: id, where, offset: 0, limit: 100 })).total).toBe(count);
    }
  expect(found).toEqual([
    [always.id, 'answer-bias', 40],
    [always.id, 'missed-evidence', 8],
    [broken.id, 'cut-off', 30],
    [broken.id, 'missed-evidence', 8],
    [broken.id, 'refused', 4],
    [broken.id, 'empty', 3],
    [broken.id, 'unread', 3],
  ]);
  expect((await call('runs.diagnose', { run: always.id })).confusion).toEqual([
    {
      task: 'custom',
      keys: ['A', 'B'],
      answers: ['A', 'B', 'none'],
      counts: [
        [20, 0, 0],
        [20, 0, 0],
      ],
    },
  ]);

  await call('runs.export', { run: broken.id, format: 'log', out: join(folder, 'log') });
  for (const source of [broken.id, join(folder, 'log')]) {
    const { index } = await call('report', { run: source, limit: 1 });
    expect(readFileSync(index, 'utf8')).toMatch(/30 of 40 replies were cut off.*On 8 of 40 questions the evidence/s);
  }

  const lengths = vi.spyOn(MediaService.prototype, 'seconds');
  expect(await call('compare.dimensions', { dataset })).toEqual(['video length', 'evidence', 'light']);
  expect(lengths).not.toHaveBeenCalled();
  lengths.mockRestore();
  const compare = ['compare', always.name, broken.name, '--workspace', workspace, '--by'];
  const sizes = async (by: string) =>
    Object.entries((await cliJson([...compare, by])).json.slices).map(([name, { items }]) => [name, items]);
  expect(await sizes('Video-Length')).toEqual([
    ['under 5 s', 30],
    ['10 s to 30 s', 10],
  ]);
  const pair = { a: always.id, b: broken.id, offset: 0, limit: 100 };
  expect((await call('compare.flips', { ...pair, where: { light: 'dark' } })).total).toBe(5);
  expect((await cli([...compare, 'colour'])).stderr).toContain('They do in: video length, evidence, light.');
});
