// Models on this computer, with a stand-in for their Python process. real-model.test.ts runs the real one.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { systemMemory } from '../../src/main/models/transformers/placement';
import { IDLE_MS } from '../../src/main/models/transformers/worker';
import { reportSheet } from '../../src/shared/stats/sheet';
import { videoFolder } from '../support/arena';
import { cli } from '../support/cli';
import { choiceDataset, tempCompassFolder } from '../support/datasets';
import { jsonLines, write } from '../support/files';
import {
  adapterFiles,
  checkpointFiles,
  isAlive,
  RUNS_SCRIPTS,
  safetensors,
  standInPython,
  writeFolder,
} from '../support/local-model';
import { needleSet } from '../support/pictures';
import { numberedVideo, numbersOn } from '../support/videos';
import { openWorkspace } from '../support/workspace';

async function withLocalModel(behaviour?: Parameters<typeof standInPython>[0], questions = 3) {
  const opened = await openWorkspace();
  const worker = standInPython(behaviour);
  const checkpoint = writeFolder(join(opened.folder, 'checkpoint'));
  const entry = { model_type: 'transformers', model: checkpoint, python: worker.python };
  const configure = (models: Record<string, object>) =>
    write(opened.config, {
      models: Object.fromEntries(Object.entries(models).map(([name, more]) => [name, { ...entry, ...more }])),
      defaults: { active_model: 'local' },
    });
  configure({ local: {} });
  const dataset = await opened.bring(choiceDataset(opened.folder, questions));
  return { ...opened, worker, checkpoint, configure, dataset };
}

describe.runIf(RUNS_SCRIPTS)('a model on this computer', () => {
  test('hf:FOLDER needs no entry, resumes from anywhere, and leaves no process', async () => {
    const { folder, workspace, worker, checkpoint, call, dataset } = await withLocalModel();
    const args = ['run', dataset, '--model', 'hf:checkpoint', '--frames', '2', '--workspace', workspace, '--json'];
    const { status, stdout } = await cli(args, { FRAMEJUDGE_PYTHON: worker.python }, folder);
    const sheet = JSON.parse(stdout);
    expect([status, sheet.headline, sheet.model]).toEqual([0, 100, `hf:${checkpoint}`]);
    expect((await call('runs.get', { run: sheet.run_id })).settings.model).toEqual({
      ...{ name: `hf:${checkpoint}`, type: 'transformers', model: checkpoint },
      parameters: { device: 'cpu', dtype: 'float32', temperature: 0, max_tokens: 1024 },
    });
    const [load, ...others] = worker.loads();
    expect([load.folder, load.trustRemoteCode, load.sharedPrefix, others]).toEqual([checkpoint, false, true, []]);
    await expect.poll(() => isAlive(load.pid)).toBe(false);
  });

  test('questions come video by video, with the frames and their true times', async () => {
    const { folder, worker, bring, run } = await withLocalModel();
    numberedVideo(join(folder, 'other.mp4'), { frames: 40, from: 100 });
    const rows = ['clip', 'other', 'clip', 'other'].map((name, id) => ({
      id,
      media: `${name}.mp4`,
      start: 1,
      end: 3,
      question: `What ${id}?`,
    }));
    const dataset = await bring(write(join(folder, 'mixed.jsonl'), jsonLines(rows)));
    const shown = (from: number) =>
      Promise.all(
        worker
          .questions()
          .slice(from)
          .map(
            async ({
              messages: [
                {
                  content: [video],
                },
              ],
            }) => [await numbersOn(video.jpegs.map((jpeg: string) => Buffer.from(jpeg, 'base64'))), video.times],
          ),
      );
    await run({ dataset, frames: 3 });
    const [first, second] = [
      [10, 20, 30],
      [110, 120, 130],
    ].map((numbers) => [numbers, [1, 2, 3]]);
    expect(await shown(0)).toEqual([first, first, second, second]);

    await run({ dataset, frames: 3, shuffle: true, limit: 1 });
    const [[numbers, times] = []] = await shown(4);
    expect(numbers).not.toEqual([10, 20, 30]);
    expect([times, worker.loads().length]).toEqual([[1, 2, 3], 1]);
  });

  test('another GPU, other weights or a new adapter make another run', async () => {
    const { folder, worker, checkpoint, configure, dataset, call, run } = await withLocalModel(
      {
        accelerators: [{ device: 'cuda:0', memory: 8e9, bfloat16: true }],
      },
      1,
    );
    const onGpu = await run({ dataset, frames: 1 });
    expect(onGpu.settings.model).toMatchObject({ parameters: { device: 'cuda', dtype: 'bfloat16' } });
    write(join(checkpoint, 'model.safetensors'), safetensors(1001));
    await expect(call('runs.resume', { run: onGpu.id })).rejects.toThrow('not those that this run began with');
    const retrained = await run({ dataset, frames: 1 });
    configure({ local: { device: 'cpu' } });
    const onCpu = await run({ dataset, frames: 1 });
    const adapter = writeFolder(join(folder, 'lora'), adapterFiles(checkpoint));
    configure({ local: { model: adapter } });
    const adapted = await run({ dataset, frames: 1 });
    expect(new Set([onGpu, retrained, onCpu, adapted].map(({ id }) => id)).size).toBe(4);
    expect(worker.loads().map((load) => [load.folder, load.adapter, load.device])).toEqual([
      [checkpoint, undefined, 'cuda:0'],
      [checkpoint, undefined, 'cuda:0'],
      [checkpoint, undefined, 'cpu'],
      [checkpoint, adapter, 'cuda:0'],
    ]);
  });

  test.each([
    ['ran out of memory', { error: 'CUDA out of memory', outOfMemory: true }],
    ['was ended', 'kill' as const],
  ])('a run stops when its model %s, and a resume loses nothing', async (cause, fault) => {
    const { worker, dataset, call, run } = await withLocalModel({ when: { 'Question 1': fault } });
    const stopped = await run({ dataset, frames: 1 });
    expect([stopped.status, stopped.done, stopped.overall.failed]).toEqual(['stopped', 1, 0]);
    expect(stopped.error).toMatch(new RegExp(`${cause}.*Close other programs and resume`));
    await expect.poll(() => isAlive(worker.loads()[0].pid)).toBe(false);
    worker.behave({});
    await call('runs.resume', { run: stopped.id });
    const { status, overall } = await call('runs.wait', { run: stopped.id });
    expect([status, overall.correct, worker.questions().length]).toEqual(['done', 3, 4]);
  });

  test('a fault of one question fails it alone, and a fallback is a warning on the run', async () => {
    const when = {
      'Question 0': { error: 'The prompt is too long.' },
      'Question 2': { obstacle: 'a check gave other logits' },
    };
    const { worker, dataset, run } = await withLocalModel({ when });
    const { status, overall, firstFailure, warnings } = await run({ dataset, frames: 1 });
    expect([status, overall.correct, firstFailure, worker.loads().length]).toEqual([
      'done',
      2,
      'The prompt is too long.',
      1,
    ]);
    expect(warnings).toEqual([{ message: expect.stringContaining('as a check gave other logits'), calls: 1 }]);
  });

  test('what cannot run is refused before a run exists, and before any weights are loaded', async () => {
    const { folder, worker, checkpoint, configure, dataset, call } = await withLocalModel();
    const bare = writeFolder(join(folder, 'bare'));
    rmSync(join(bare, 'preprocessor_config.json'));
    const faults: [object, RegExp][] = [
      [{ model: writeFolder(join(folder, 'huge'), checkpointFiles(systemMemory())) }, /will not fit/],
      [{ model: folder }, /is no transformers checkpoint/],
      [{ model: bare }, /lacks its processor's files/],
      [
        {
          model: writeFolder(join(folder, 'cut'), {
            ...checkpointFiles(),
            'model.safetensors': 'version https://git-lfs',
          }),
        },
        /not a safetensors file/,
      ],
      [{ model: './nowhere' }, /names no checkpoint/],
      [{ model: writeFolder(join(folder, 'orphan'), adapterFiles('/cluster/base')) }, /adapter for "\/cluster\/base"/],
      [{ adapter: checkpoint }, /is no adapter/],
      [{ device: 'cuda' }, /torch finds only cpu/],
      [{ python: join(folder, 'no-python') }, /no-python cannot run "local"/],
      [{ python: join(folder, 'no-python'), device: 'cpu' }, /no-python cannot run "local"/],
    ];
    for (const [entry, message] of faults) {
      configure({ local: entry });
      await expect(call('runs.start', { dataset })).rejects.toThrow(message);
    }
    expect([await call('runs.list', {}), worker.loads()]).toEqual([[], []]);
  });

  test('it is freed when idle, and when another model needs the room', async () => {
    const { folder, worker, configure, call } = await withLocalModel();
    const large = { model: writeFolder(join(folder, 'large'), checkpointFiles(Math.round(systemMemory() / 4))) };
    configure({ small: {}, first: large, second: large });
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'], shouldAdvanceTime: true });
    onTestFinished(() => void vi.useRealTimers());
    for (const name of ['first', 'small', 'second', 'small']) await call('models.test', { name });
    const living = () => worker.loads().map(({ pid }) => isAlive(pid));
    await expect.poll(living).toEqual([false, true, true]);
    vi.advanceTimersByTime(IDLE_MS);
    await expect.poll(living).toEqual([false, false, false]);
    expect((await call('models.test', { name: 'small' })).reply).toBe('A');
  });

  test('it serves in a tool loop, as a judge and in an arena', async () => {
    const zoom =
      '<tool_call>{"name": "image_zoom_in_tool_reason", "arguments": {"bbox_2d": [500, 500, 750, 750], "img_idx": 0}}</tool_call>';
    const when = { '<tool_response>': { text: '<answer>red</answer>' }, 'colour is the sign': { text: zoom } };
    const { folder, worker, configure, call, bring, run } = await withLocalModel({ when });
    const search = await run({ dataset: await bring(await needleSet(join(folder, 'needles'))) });
    const { messages } = worker.questions().at(-1);
    expect([search.overall.correct, messages.map(({ role }: { role: string }) => role)]).toEqual([
      1,
      ['system', 'user', 'assistant', 'user'],
    ]);
    expect(messages[0].content[0].text).toContain('image_zoom_in_tool_reason');
    expect(messages[3].content).toContainEqual(expect.objectContaining({ type: 'picture' }));

    const dataset = await bring(tempCompassFolder(join(folder, 'tc')));
    const judged = await run({
      dataset,
      model: 'baseline-blind',
      judge: 'local',
      tasks: ['captioning'],
      available: true,
      frames: 1,
    });
    expect([judged.overall.total, judged.overall.unread]).toEqual([2, 0]);

    configure({ local: {}, other: {} });
    await call('import', { path: videoFolder(join(folder, 'yard')) });
    await call('import', {
      path: write(join(folder, 'b.json'), [
        {
          video_id: '-boat',
          qid: '1',
          persona: 'A sailor',
          question: 'What sails?',
          'model a': 'local',
          'model b': 'other',
        },
      ]),
      name: 'yard',
    });
    const { runs } = await call('arena.start', { arena: 'yard', step: 'answer', frames: 2 });
    const steps = await Promise.all(runs.map((id) => call('work.wait', { run: id })));
    expect(steps.map(({ done, failures }) => [done, failures])).toEqual([
      [1, []],
      [1, []],
    ]);
    // A subtitle lies among these frames, so they go one by one.
    expect(
      worker
        .questions()
        .at(-1)
        .messages[0].content.map(({ type }: { type: string }) => type),
    ).toEqual(['frame', 'text', 'frame', 'text']);
  });

  test('likelihoods are a run of their own, with probabilities and calibration, and nothing generated', async () => {
    const { folder, worker, call, bring, run } = await withLocalModel();
    const request = { dataset: await bring(tempCompassFolder(join(folder, 'tc'))), available: true, frames: 1 };
    const generated = await run(request);
    const plan = await call('runs.plan', { ...request, likelihood: true });
    expect([plan.items, plan.rejected, plan.resumes, plan.warnings]).toEqual([
      8,
      0,
      null,
      [expect.stringContaining('2 items with no options')],
    ]);
    const weighed = await run({ ...request, likelihood: true });
    expect([weighed.id === generated.id, weighed.copied, weighed.settings.likelihood, weighed.variant]).toEqual([
      false,
      0,
      true,
      'by likelihood',
    ]);
    expect(
      new Set(
        worker
          .questions()
          .slice(10)
          .map(({ labels }) => labels.join()),
      ),
    ).toEqual(new Set(['A,B,C', 'yes,no', '1,2']));
    for (const reader of ['robust', 'official'] as const) {
      const report = await call('runs.report', { run: weighed.id, reader });
      expect(report.items.find(({ task }) => task === 'yes_no')?.probabilities).toEqual({
        yes: expect.closeTo(0.75),
        no: 0.25,
      });
      expect(reportSheet(report).calibration).toMatchObject({ total: 8, accuracy: 50, confidence: 71.25, ece: 21.25 });
    }
    const out = join(folder, 'exported');
    await call('runs.export', { run: weighed.id, out });
    expect((await call('score', { path: out })).calibration?.total).toBe(8);
    expect((await call('runs.report', { run: generated.id })).calibration).toBeUndefined();
    await expect(call('runs.start', { ...request, likelihood: true, model: 'baseline-blind' })).rejects.toThrow(
      'gives no likelihoods',
    );
    await expect(call('runs.start', { ...request, likelihood: true, tasks: ['captioning'] })).rejects.toThrow(
      'has options to weigh',
    );
  });
});
