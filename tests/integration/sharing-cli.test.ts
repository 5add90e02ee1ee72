// The example scripts and the commands, through the real command line.
import { execFile } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { cliJson } from '../support/cli';
import { ROOT, scratch, write } from '../support/files';
import { ModelServer } from '../support/model-server';
import { usualAnswer, writeQuiz } from '../support/transfer';
import { coreOn } from '../support/workspace';

async function cluster() {
  const folder = scratch();
  const servers = await Promise.all([0, 1].map(() => new ModelServer(usualAnswer).start()));
  onTestFinished(async () => void (await Promise.all(servers.map((server) => server.stop()))));
  chmodSync(
    write(join(folder, 'bin/framejudge'), `#!/bin/sh\nexec "${process.execPath}" "${ROOT}/bin/framejudge.js" "$@"\n`),
    0o755,
  );
  const [quiz, out, home] = [writeQuiz(join(folder, 'my data')), join(folder, 'the shards'), join(folder, 'home')];
  const script = (name: string, env: object, ...args: string[]) =>
    promisify(execFile)(join(ROOT, 'examples/shards', name), [out, quiz, '--frames', '1', ...args], {
      env: {
        ...process.env,
        PATH: `${join(folder, 'bin')}${delimiter}${process.env.PATH}`,
        FRAMEJUDGE_WORKSPACE: home,
        ...env,
      },
    });
  return { folder, servers, out, home, script };
}

test.skipIf(process.platform === 'win32')(
  'the Slurm example’s shards merge, and their bundle is reproduced',
  async () => {
    const { folder, servers, out, home, script } = await cluster();
    const config = write(join(folder, 'models.yaml'), servers[0].config({ m: {} }));
    const task = (id: number) =>
      script(
        'slurm.sh',
        { SLURM_ARRAY_TASK_ID: id, SLURM_ARRAY_TASK_MIN: 0, SLURM_ARRAY_TASK_COUNT: 2, FRAMEJUDGE_CONFIG: config },
        '--model',
        'm',
      );
    const printed = await Promise.all([task(0), task(1)]);
    expect(printed[1].stdout).toContain('m on custom (shard 2/2)');
    const merged = await cliJson(['merge', out, '--workspace', home]);
    expect([merged.status, servers[0].seen.length]).toEqual([0, 8]);
    expect(merged.json).toMatchObject({
      run: 'quiz-m-1-frame',
      shards: 2,
      headline: 50,
      tasks: { custom: { total: 8 } },
    });

    const { path } = await coreOn(home).call('bundle.write', { runs: [merged.json.run], out: join(folder, 'runs') });
    const mine = write(join(folder, 'mine.yaml'), servers[1].config({ mine: {} }));
    const flags = [
      '--model',
      'm=mine',
      '--videos',
      join(folder, 'my data'),
      '--workspace',
      join(folder, 'other'),
      '--config',
      mine,
    ];
    const { status, json } = await cliJson(['reproduce', path, ...flags]);
    expect([status, servers.map(({ seen }) => seen.length)]).toEqual([0, [8, 8]]);
    expect(json).toMatchObject({ reproduced: true, runs: [{ items: [], sheet: { headline: 50 } }] });
  },
);

test.skipIf(process.platform === 'win32')('the vLLM example gives each server its shard, and merges them', async () => {
  const { servers, script } = await cluster();
  for (const server of servers)
    server.routes['/v1/models'] = { data: [{ id: 'org/vl', root: 'org/vl', owned_by: 'vllm' }] };
  const { stdout, stderr } = await script('vllm.sh', {
    VLLM_MODEL: 'org/vl',
    VLLM_SERVERS: servers.map(({ url }) => url).join(' '),
  });
  expect(servers.map(({ seen }) => seen.length)).toEqual([4, 4]);
  expect(stderr).toContain('Merged 2 shards into "quiz-served-1-frame".');
  expect(stdout).toMatch(/^served on custom, robust reader[\s\S]*4\/8/);
});
