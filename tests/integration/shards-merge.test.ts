import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { numberOf } from '../support/datasets';
import { startHub } from '../support/downloads';
import { write } from '../support/files';
import { canvas, needleSet, ON_TARGET, turnOf, zoom } from '../support/pictures';
import { NEXTQA, nextQaOf } from '../support/published';
import { filesOf, machine, quizRows, resultsOf, TEXT_ONLY, usualAnswer, writeQuiz } from '../support/transfer';
import { numberedVideo } from '../support/videos';
import { openWorkspace } from '../support/workspace';

const REQUEST = { dataset: 'quiz', model: 'm', judge: 'judge', frames: 1 };

async function twoShards(request = {}, second: object = request) {
  const [a, b] = [await machine(), await machine(quizRows().toReversed())];
  await Promise.all([a.run({ shard: '1/2', ...request }), b.run({ shard: '2/2', ...second })]);
  return { a, b, paths: [a.workspace, b.workspace] };
}

describe('merged shards', () => {
  test.each([{}, { repeats: 2, circular: true, step: 7, label: 'ours', fps: 1, seed: 5 }])(
    'equal the whole run item by item, from other servers, folders and orders, under %j',
    async (request) => {
      const { a, b } = await twoShards(request);
      const shard = await a.call('runs.report', { run: 1 });
      expect([shard.shard, shard.items.length, (await a.call('runs.get', { run: 1 })).name]).toEqual([
        '1/2',
        4,
        expect.stringContaining('shard-1-of-2'),
      ]);
      const whole = await machine();
      const expected = await resultsOf(whole.call, (await whole.run(request)).id);
      expect(a.server.seen.length + b.server.seen.length).toBe(whole.server.seen.length);

      const { path: backup } = await b.call('workspace.backup', {});
      await a.core.close();
      const before = [filesOf(a.workspace), filesOf(b.workspace)];
      const home = await openWorkspace();
      const { runs } = await home.call('shards.merge', { paths: [a.workspace, backup] });
      expect(runs).toMatchObject([{ shards: 2, isNew: true }]);
      expect(await resultsOf(home.call, runs[0].id)).toEqual(expected);
      expect(await home.call('runs.get', { run: runs[0].id })).toMatchObject({
        status: 'done',
        sample: null,
        spent: { calls: whole.server.seen.length },
      });

      const again = await home.call('shards.merge', { paths: [backup, b.workspace, a.workspace] });
      expect(again.runs).toEqual([{ ...runs[0], isNew: false, calls: 0 }]);
      expect(again.warnings).toEqual([expect.stringMatching(/^Shard 2\/2 of .* is in both/)]);
      expect([filesOf(a.workspace), filesOf(b.workspace)]).toEqual(before);

      // The whole command, with the questions in yet another folder, at the address of either shard.
      expect(await home.bring(whole.quiz)).toBe('quiz');
      const bought = a.server.seen.length + b.server.seen.length;
      for (const { server } of [b, a]) {
        write(home.config, server.config({ m: {}, judge: {} }));
        expect((await home.call('runs.plan', { ...REQUEST, ...request })).estimate.requests).toBe(0);
        expect((await home.run({ ...REQUEST, ...request })).id).toBe(runs[0].id);
        await home.call('runs.wait', { run: (await home.call('runs.resume', { run: runs[0].id })).id });
      }
      expect(a.server.seen.length + b.server.seen.length).toBe(bought);
      expect(await home.call('runs.list', {})).toHaveLength(1);
      expect(await resultsOf(home.call, runs[0].id)).toEqual(expected);
    },
  );

  test('ask at an unknown address whether it is the same model, and buy only what has changed', async () => {
    const { a, paths } = await twoShards();
    const home = await openWorkspace(usualAnswer);
    const [{ id }] = (await home.call('shards.merge', { paths })).runs;
    await expect(home.run(REQUEST)).rejects.toThrow('--same-model');
    expect((await home.run({ ...REQUEST, sameModel: true })).id).toBe(id);
    expect(home.server.seen).toEqual([]);
    numberedVideo(join(a.folder, 'data', 'v0.mp4'), { frames: 20, from: 900 });
    expect((await home.run(REQUEST)).id).toBe(id);
    expect(home.server.seen.map(numberOf).sort()).toEqual([0, 1]);
  });

  test('come from this workspace too, keep rejections and scores by hand, and gain a retry', async () => {
    const [a, b] = [await machine(), await machine()];
    for (const { call } of [a, b])
      await call('curation.decide', { dataset: 'quiz', items: ['q1'], decision: 'reject', reviewer: 'Ann' });
    b.server.answer = (seen) => (b.server.seen.length === 1 ? { status: 400 } : usualAnswer(seen));
    await Promise.all([a.run({ ...TEXT_ONLY, shard: '1/2' }), b.run({ ...TEXT_ONLY, shard: '2/2' })]);
    const [{ id: item }] = (await a.call('runs.report', { run: 1 })).items;
    await a.call('labels.set', { run: 1, item, change: { overrule: 'wrong' } });
    const [{ id }] = (await a.call('shards.merge', { paths: [b.workspace] })).runs;
    expect((await a.call('runs.get', { run: id })).overall).toMatchObject({ total: 7, failed: 1, byHand: 1 });
    await b.run({ ...TEXT_ONLY, shard: '2/2' });
    expect((await a.call('shards.merge', { paths: [b.workspace] })).runs).toMatchObject([{ id, isNew: false }]);
    expect((await a.call('runs.get', { run: id })).overall).toMatchObject({ total: 7, failed: 0 });

    await a.run({ ...TEXT_ONLY, shard: '2/2' });
    const own = await a.call('shards.merge', { paths: [] });
    const home = await openWorkspace();
    await home.call('shards.merge', { paths: [a.workspace] });
    write(home.config, a.server.config({ m: {}, judge: {} }));
    const bought = a.server.seen.length;
    expect([(await home.run({ ...REQUEST, ...TEXT_ONLY })).total, (await a.run(TEXT_ONLY)).id]).toEqual([
      7,
      own.runs[0].id,
    ]);
    expect(a.server.seen).toHaveLength(bought);
  });

  test('keep a conversation of several turns, though its calls get other ids', async () => {
    const source = await openWorkspace((seen) => (turnOf(seen) ? '<answer>red</answer>' : zoom(ON_TARGET)));
    const rows = [{}, { image_path: 'other.png' }];
    write(join(source.folder, 'other.png'), await canvas(800, 600, 'green').png().toBuffer());
    const dataset = await source.bring(await needleSet(source.folder, rows));
    for (const shard of ['2/2', '1/2']) await source.run({ dataset, shard });
    const [{ id }] = (await source.call('shards.merge', { paths: [] })).runs;
    expect(await source.run({ dataset })).toMatchObject({ id, overall: { total: 2, correct: 2 } });
    expect(source.server.seen).toHaveLength(4);
  });
});

test('a merge names what keeps the shards from being one run, and changes nothing', async () => {
  const { a, b, paths } = await twoShards(TEXT_ONLY, { ...TEXT_ONLY, frames: 2, system: 'Be brief.' });
  const home = await openWorkspace();
  const fault = (given: string[]) => home.call('shards.merge', { paths: given }).then(String, ({ message }) => message);
  expect(await fault([a.workspace])).toMatch(/"m" on "quiz" is missing shard 2\/2/);
  expect(await fault(paths)).toMatch(
    /shard 2\/2 in .* differs from shard 1\/2 in .*: frames is 2, not 1; system is "Be brief.", not unset/,
  );
  expect(await fault([join(a.folder, 'data')])).toMatch(/is no workspace and no backup/);
  expect(await fault([])).toMatch(/There is no shard in this workspace/);

  const edited = await machine(quizRows().map((row) => (row.id === 'q5' ? { ...row, answer: 'B' } : row)));
  await edited.run({ ...TEXT_ONLY, shard: '2/2' });
  expect(await fault([a.workspace, edited.workspace])).toMatch(/1 question differs \(q5\)/);

  b.server.answer = () => ({ status: 401 });
  await b.run({ ...TEXT_ONLY, shard: '2/2' });
  expect(await fault(paths)).toMatch(/shard 2\/2 in .* is unfinished, with 4 items left/);

  b.server.answer = usualAnswer;
  await b.run({ ...TEXT_ONLY, shard: '2/2' });
  await edited.bring(writeQuiz(join(edited.folder, 'data')));
  await edited.run({ ...TEXT_ONLY, shard: '2/2' });
  expect(await fault([...paths, edited.workspace])).toMatch(
    /Shard 2\/2 of "m" on "quiz" is in both .*, and was run twice/,
  );
  expect([await home.call('runs.list', {}), await home.call('datasets.list', {})]).toEqual([[], []]);

  expect(await home.call('shards.merge', { paths })).toMatchObject({
    runs: [{ shards: 2 }],
    warnings: [expect.stringContaining('other settings')],
    unmerged: [],
  });
});

test('shards of other weights are not merged without the user’s word, nor continued by them', async () => {
  const [a, b, home] = [await machine(), await machine(), await openWorkspace(usualAnswer)];
  const serve = ({ server }: typeof home, root: string) => {
    server.routes['/v1/models'] = { data: [{ id: 'm', root, owned_by: 'vllm' }] };
  };
  serve(a, 'org/step-100');
  serve(b, 'org/step-200');
  await Promise.all([
    a.run({ ...TEXT_ONLY, shard: '1/2', judge: null }),
    b.run({ ...TEXT_ONLY, shard: '2/2', judge: null }),
  ]);
  const paths = [a.workspace, b.workspace];
  await expect(home.call('shards.merge', { paths })).rejects.toThrow(/"m" had other weights.*--same-model/);
  const [{ id }] = (await home.call('shards.merge', { paths, sameModel: true })).runs;
  serve(home, 'org/step-200');
  expect([(await home.run({ ...REQUEST, ...TEXT_ONLY, judge: null })).id, home.server.seen]).toEqual([id, []]);
  serve(home, 'org/step-300');
  await expect(home.call('runs.resume', { run: id })).rejects.toThrow('never mixes two');
  expect((await home.call('runs.plan', { ...REQUEST, ...TEXT_ONLY, judge: null })).resumes).toBeNull();
});

test('a shard downloads only its own media, and after the merge nothing is downloaded or bought', async () => {
  const hub = await startHub();
  hub.serve(NEXTQA.id, nextQaOf(4).files);
  const [source, home] = [await openWorkspace(), await openWorkspace()];
  await source.call('downloads.questions', { benchmark: 'nextqa', download: true });
  const request = { dataset: 'nextqa', frames: 1 };
  for (const shard of [1, 2]) {
    await source.run({ ...request, shard: `${shard}/2`, download: true });
    expect(Object.keys(filesOf(join(source.workspace, 'downloads/nextqa/NExTVideo')))).toHaveLength(2 * shard);
  }
  const sent = hub.sent();
  const [{ id }] = (await home.call('shards.merge', { paths: [source.workspace] })).runs;
  write(home.config, source.server.config({ m: {} }, { active_model: 'm' }));
  expect(await home.run(request)).toMatchObject({ id, done: 4, overall: { failed: 0 } });
  expect([hub.sent(), source.server.seen.length]).toEqual([sent, 4]);
  expect(await home.call('datasets.list', {})).toMatchObject([{ missing: 4, downloadable: true }]);

  // A bundle of a part does not pass for the benchmark, and gets its media once that is downloaded.
  const { path } = await source.call('bundle.write', { runs: [1], out: join(source.folder, 'part') });
  const reader = await openWorkspace();
  expect(await reader.call('import', { path })).toMatchObject({ dataset: { name: 'nextqa-bundle', items: 2 } });
  expect((await reader.call('downloads.questions', { benchmark: 'nextqa', download: true })).dataset).toBe('nextqa');
  const [run] = (await reader.call('reproduce.start', { runs: [{ run: 1 }], download: true })).ids;
  await reader.call('runs.wait', { run });
  expect(await reader.call('reproduce.report', { run })).toMatchObject({ reproduced: true, total: 2, versions: [] });
  expect(await reader.call('datasets.list', {})).toMatchObject([{ items: 4, missing: 2 }]);
});
