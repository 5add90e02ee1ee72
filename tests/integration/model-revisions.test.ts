import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { cliJson } from '../support/cli';
import { choiceDataset, numberOf } from '../support/datasets';
import { scratch, write } from '../support/files';
import { ModelServer } from '../support/model-server';
import { HAS_PYTHON } from '../support/python';
import { openWorkspace } from '../support/workspace';

const listing = (entry: object) => ({ '/v1/models': { data: [{ id: 'm', created: Date.now(), ...entry }] } });
const vllm = (root: string) => listing({ owned_by: 'vllm', root });
const SERVERS: Record<string, (weights: string) => ModelServer['routes']> = {
  vLLM: vllm,
  SGLang: (path) => ({ ...listing({ owned_by: 'sglang', root: 'm' }), '/get_model_info': { model_path: path } }),
  'llama.cpp': (path) => ({ ...listing({ owned_by: 'llamacpp' }), '/props': { model_path: path } }),
};

async function quiz() {
  const space = await openWorkspace();
  return { ...space, dataset: await space.bring(choiceDataset(space.folder, 4)) };
}

test.each(Object.entries(SERVERS))(
  'new weights on %s make a new run, and the old ones find theirs again',
  async (_, routes) => {
    const { server, call, run, dataset } = await quiz();
    const runOn = async (weights: string, answer: string) => {
      Object.assign(server, { routes: routes(weights), answer: () => answer });
      const { id, overall } = await run({ dataset });
      return [id, overall.correct, server.seen.length];
    };
    expect(await runOn('step-100', 'B')).toEqual([1, 0, 4]);
    expect(await runOn('step-100', 'B')).toEqual([1, 0, 4]);
    expect(await runOn('step-200', 'A')).toEqual([2, 4, 8]);
    await expect(call('runs.resume', { run: 1 })).rejects.toThrow('not those that this run began with');
    expect(await runOn('step-100', 'B')).toEqual([1, 0, 8]);
  },
);

test('weights that are saved over the old ones in a served folder are noticed', async () => {
  const { folder, server, run, dataset } = await quiz();
  server.routes = vllm(join(folder, 'checkpoint'));
  const ids = [];
  for (const weights of ['old', 'old', 'new']) {
    write(join(folder, 'checkpoint/model.safetensors'), weights);
    ids.push((await run({ dataset })).id);
  }
  expect([ids, server.seen.length]).toEqual([[1, 1, 2], 8]);
});

describe('a server that is restarted on another port', () => {
  async function moved(before: ModelServer['routes'], after: ModelServer['routes']) {
    const space = await quiz();
    const { server, config, run, dataset } = space;
    server.routes = before;
    server.answer = (seen) =>
      seen.model === 'judge' ? 'Verdict: correct' : numberOf(seen) < 2 ? 'Hm.' : { status: 401 };
    expect(await run({ dataset, judge: 'judge', concurrency: 1 })).toMatchObject({ status: 'stopped', done: 2 });
    const next = Object.assign(await new ModelServer().start(), { routes: after });
    onTestFinished(() => next.stop());
    write(config, next.config({ m: {}, judge: {} }, { active_model: 'm', judge_model: 'judge' }));
    return { ...space, next };
  }

  test('resumes where it has the same weights, and keeps its verdicts too', async () => {
    const { next, run, dataset } = await moved(vllm('step-100'), vllm('step-100'));
    expect(await run({ dataset })).toMatchObject({ id: 1, overall: { correct: 4 } });
    expect(next.seen.map(numberOf).sort()).toEqual([2, 3]);
  });

  test('never lends its replies to other weights, whatever the user says', async () => {
    const { next, call, run, dataset } = await moved(vllm('step-100'), vllm('step-200'));
    await expect(call('runs.resume', { run: 1, sameModel: true })).rejects.toThrow(
      'not those that this run began with',
    );
    expect([(await run({ dataset, sameModel: true })).id, next.seen.length]).toEqual([2, 4]);
  });

  test('that does not say is asked about once', async () => {
    const { workspace, next, call, dataset } = await moved({}, {});
    const run = (...flags: string[]) => cliJson(['run', dataset, ...flags, '--workspace', workspace]);
    expect(await run()).toMatchObject({
      status: 2,
      json: { error: { message: expect.stringContaining('--same-model') } },
    });
    await expect(call('runs.resume', { run: 1 })).rejects.toMatchObject({
      confirmation: { title: 'Is it the same model?' },
    });
    expect((await run('--same-model')).json).toMatchObject({ run_id: 1, replies: { new: 2, stored: 2 } });
    expect([(await run()).json.run_id, next.seen.length]).toEqual([1, 2]);
  });

  test('that the user calls another model starts a run of its own', async () => {
    const { next, run, dataset } = await moved({}, {});
    expect([(await run({ dataset, sameModel: false })).id, (await run({ dataset })).id, next.seen.length]).toEqual([
      2, 2, 4,
    ]);
  });
});

describe.skipIf(!HAS_PYTHON)('a Python model', () => {
  test.each([
    [
      'imports',
      'import helper\nclass Mine:\n  def Run(self, file, inp): return helper.ANSWER',
      'helper.py',
      'ANSWER = "%"',
    ],
    [
      'imports late',
      'class Mine:\n  def Run(self, file, inp):\n    from lib import helper\n    return helper.ANSWER',
      'lib/helper.py',
      'ANSWER = "%"',
    ],
    [
      'loads as weights',
      'class Mine:\n  answer = open("w.pt").read()\n  def Run(self, file, inp): return self.answer',
      'w.pt',
      '%',
    ],
  ])('is a new model after an edit to a file that it %s, but not after a move', async (_, source, name, content) => {
    const { folder, config, run, dataset } = await quiz();
    let project = join(folder, 'project');
    write(join(project, 'Mine.py'), source);
    const runWith = async (answer: string) => {
      write(join(project, name), content.replace('%', answer));
      write(config, { models: { py: { model_type: 'python', module: join(project, 'Mine.py') } } });
      const { id, overall } = await run({ dataset, model: 'py' });
      return [id, overall.correct];
    };
    expect([await runWith('B'), await runWith('B'), await runWith('A')]).toEqual([
      [1, 0],
      [1, 0],
      [2, 4],
    ]);
    const old = project;
    project = scratch();
    cpSync(old, project, { recursive: true });
    rmSync(old, { recursive: true });
    expect([await runWith('A'), await runWith('B')]).toEqual([
      [2, 4],
      [1, 0],
    ]);
  });
});
