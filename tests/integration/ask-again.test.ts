import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cli, cliJson } from '../support/cli';
import { choiceDataset, tempCompassFolder } from '../support/datasets';
import { startHub } from '../support/downloads';
import { readJson, write } from '../support/files';
import type { ModelServer } from '../support/model-server';
import { needleSet, ON_TARGET, turnOf, zoom } from '../support/pictures';
import { numberedVideo, numbersOn } from '../support/videos';
import { coreOn, openWorkspace } from '../support/workspace';

const MODELS = { m: { system_prompt: 'Be brief.' }, better: { price: { input: 1, output: 0 } }, judge: {} };

async function wrongRun(answer: ModelServer['answer'] = (seen) => (seen.model === 'better' ? 'A' : 'B')) {
  const space = await openWorkspace(answer, MODELS);
  const dataset = await space.bring(choiceDataset(space.folder, 3));
  const { id: run } = await space.run({ dataset, frames: 2, limit: 2 });
  const ask = async (changes = {}, of = run) =>
    space.call('trials.wait', await space.call('trials.start', { run: of, item: 'q1', ...changes }));
  return { ...space, dataset, id: run, ask };
}

test('a trial sends what was changed and is graded, counts toward no run, and outlasts a restart', async () => {
  const { call, ask, server, id, workspace } = await wrongRun();
  const state = () => Promise.all([call('runs.list', {}), call('compare.overview', {}), call('runs.going', {})]);
  const before = await state();
  const changes = { model: 'better', frames: 3, start: 1, end: 2, template: 'Look: {question}' };
  expect((await call('trials.plan', { run: id, item: 'q1', ...changes })).estimate).toMatchObject({
    requests: 1,
    cost: expect.toSatisfy((cost) => cost > 0),
  });
  const trial = await ask(changes);
  expect([server.seen.length, server.seen[2].text, await numbersOn(server.seen[2].pictures)]).toEqual([
    3,
    'Look: Question 1?\nA. left\nB. right',
    [10, 15, 20],
  ]);
  expect(trial).toMatchObject({
    status: 'done',
    about: expect.stringMatching(/3 frames.*1 s to 2 s/),
    result: { score: { outcome: 'correct' } },
  });
  expect(await state()).toEqual(before);
  expect((await call('runs.activity', { before: [trial.id] })).ended).toEqual([]);
  await expect(call('compare.runs', { runs: [id, trial.id] })).rejects.toThrow('asked one item again');

  const list = (item: string) => coreOn(workspace).call('trials.list', { run: id, item });
  expect(await list('q1')).toMatchObject({
    original: { result: { score: { outcome: 'wrong' } } },
    trials: [trial],
    usual: { model: 'm', frames: 2, system: 'Be brief.' },
  });
  expect((await list('q0')).trials).toEqual([]);
  await call('runs.remove', { run: trial.id });
  expect((await list('q1')).trials).toEqual([]);
});

test('no reply is bought twice, by a trial or by the run that it starts, unless it is asked afresh', async () => {
  const { call, id, ask, server, run } = await wrongRun();
  const cost = async (fresh: boolean) => (await call('trials.plan', { run: id, item: 'q1', fresh })).estimate.requests;
  expect([await cost(false), await cost(true)]).toEqual([0, 1]);
  expect((await ask()).result.answer.cached).toBe(true);
  const changes = { model: 'better', template: 'Look: {question}' };
  const trial = await ask(changes);
  expect([(await ask(changes)).id, server.seen.length]).toEqual([trial.id, 3]);
  expect(await run(trial.record.request)).toMatchObject({
    model: 'better',
    total: 2,
    copied: 1,
    overall: { correct: 2 },
  });
  expect([(await ask({ ...changes, fresh: true })).id > trial.id, server.seen.length]).toEqual([true, 5]);
});

test("a run's own prompts go to another model, and its model's do not", async () => {
  const { ask, server, run, dataset } = await wrongRun();
  const sent = async (changes: object, of?: number) =>
    (await ask({ fresh: true, ...changes }, of)) && server.seen.at(-1).text;
  expect(await sent({})).toMatch(/^Be brief/);
  expect(await sent({ model: 'better' })).not.toMatch(/^Be brief/);
  const own = await run({ dataset, system: 'Think.', template: 'Q: {question}' });
  expect(await sent({ model: 'better' }, own.id)).toMatch(/^Think.\nQ: Question 1/);
  const bare = await run({ dataset, system: '', mode: 'text-only' });
  await expect(ask({ frames: 4 }, bare.id)).rejects.toThrow('sends text only');
  expect(await sent({}, bare.id)).not.toMatch(/^Be brief/);
});

test('a faulty request stores nothing, and a failed call is made again', async () => {
  let isDown = false;
  const { call, ask, id, folder } = await wrongRun(() => (isDown ? { status: 400 } : 'B'));
  await expect(ask({ start: 2, end: 1 })).rejects.toThrow('not after its start');
  await expect(ask({ template: 'No question' })).rejects.toThrow('has no place for the question');
  await expect(ask({ model: 'nobody' })).rejects.toThrow('There is no model "nobody"');
  await expect(ask({ item: 'q9' })).rejects.toThrow('has no item "q9"');
  expect((await call('trials.list', { run: id, item: 'q1' })).trials).toEqual([]);
  isDown = true;
  const failed = await ask({ frames: 3 });
  isDown = false;
  expect([failed.result.score.outcome, await ask({ frames: 3 })]).toMatchObject([
    'failed',
    { id: failed.id, result: { score: { outcome: 'wrong' } } },
  ]);
  rmSync(join(folder, 'clip.mp4'));
  await expect(ask({ frames: 4 })).rejects.toMatchObject({ code: 'media-missing' });
});

test('an imported caption is asked of the default model and judged, and a search keeps its tools', async () => {
  const { call, folder, bring, run } = await openWorkspace((seen) =>
    seen.body.tools
      ? turnOf(seen)
        ? '<answer>red</answer>'
        : zoom(ON_TARGET)
      : seen.model === 'judge'
        ? 'Answer: A'
        : 'It rolls left.',
  );
  const source = tempCompassFolder(join(folder, 'tc'));
  const [caption] = readJson(join(source, 'questions/captioning.json'))['900'].direction;
  write(join(source, 'predictions/theirs/captioning.json'), {
    900: { direction: [{ ...caption, prediction: 'A cart.' }] },
  });
  await call('import', { path: source });
  const ask = async (request) => call('trials.wait', await call('trials.start', request));
  expect(await ask({ run: 'theirs', item: 'captioning/900/direction/0', judge: 'judge' })).toMatchObject({
    model: 'm',
    result: { score: { outcome: 'correct', matched: false } },
  });

  const { id } = await run({ dataset: await bring(await needleSet(join(folder, 'needle'))) });
  expect((await ask({ run: id, item: '0', model: 'judge2' })).result.trace.turns[0].steps).toMatchObject([
    { found: true },
  ]);
  await expect(ask({ run: id, item: '0', end: 1 })).rejects.toThrow('has no window');
});

test('a video that is not downloaded yet is fetched for a trial, once the user agrees', async () => {
  const { call, run, folder } = await openWorkspace(() => 'yes');
  const videoFrom = (from: number) => readFileSync(numberedVideo(join(folder, `${from}.mp4`), { frames: 3, from }));
  const table = 'id,media,question,answer\na,a.mp4,Is it day?,yes\nb,b.mp4,Is it day?,yes\n';
  (await startHub()).serve('some/set', { 'q.csv': table, 'a.mp4': videoFrom(0), 'b.mp4': videoFrom(100) });
  const { dataset } = await call(
    'datasets.import',
    await call('downloads.address', { address: 'hf:some/set', download: true }),
  );
  const request = { run: (await run({ dataset: dataset.name, limit: 1, download: true })).id, item: 'b' };
  await expect(call('trials.start', request)).rejects.toMatchObject({ code: 'needs-download' });
  const trial = await call('trials.wait', await call('trials.start', { ...request, download: true }));
  expect(trial.result.score.outcome).toBe('correct');
});

test('the command shows both replies, and lists the trials', async () => {
  const { workspace } = await wrongRun();
  const args = ['ask', 'm', '--item', 'q1', '--workspace', workspace];
  const { stdout, stderr, status } = await cli([...args, '--model', 'better', '--window', '1-2']);
  expect([status, stderr]).toEqual([0, expect.stringContaining('Estimate: 1 request')]);
  expect(stdout).toMatch(/Run 1: m .*wrong.*> B.*Trial 2: better .*correct.*> A/s);
  expect((await cliJson([...args, '--list'])).json.trials).toMatchObject([{ outcome: 'correct', frames: [1, 2] }]);
});
