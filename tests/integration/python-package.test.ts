import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { findUv } from '../../src/main/setup/uv';
import { checkpointQuiz } from '../support/checkpoints';
import { numberOf } from '../support/datasets';
import { ROOT, scratch } from '../support/files';
import { HAS_PYTHON, PYTHON } from '../support/python';
import { openWorkspace } from '../support/workspace';

const execute = promisify(execFile);

/** Installing takes the network, so it is done with the other tests that do. The installed package finds its clone by itself. */
async function withPackage(): Promise<NodeJS.ProcessEnv> {
  if (!process.env.FRAMEJUDGE_TEST_REAL_MODEL)
    return { PYTHONPATH: join(ROOT, 'python/src'), FRAMEJUDGE_CLI: join(ROOT, 'bin/framejudge.js') };
  const [site, uv] = [scratch(), await findUv({ signal: new AbortController().signal })];
  await execute(uv, ['pip', 'install', '--python', PYTHON, '--target', site, join(ROOT, 'python')]);
  return { PYTHONPATH: site };
}

test.runIf(HAS_PYTHON)(
  'a script evaluates three checkpoints, and the gate fails the one that regressed',
  { timeout: 300_000 },
  async () => {
    const { folder, workspace, server } = await openWorkspace((seen) => {
      const right = [18, 17, 4][Math.floor(server.seen.indexOf(seen) / 20)] ?? 0;
      return numberOf(seen) < right ? 'A' : 'B';
    });
    const script = [join(ROOT, 'tests/python/training_loop.py'), workspace, checkpointQuiz(folder), 'baseline.json'];
    const env = { ...process.env, FRAMEJUDGE_CONFIG: '', ...(await withPackage()) };
    const { stdout } = await execute(PYTHON, ['-B', ...script], { cwd: folder, env });
    expect(JSON.parse(stdout)).toMatchObject({
      metrics: { 'quiz/headline': 85, 'quiz/task/custom': 85, 'quiz/total': 20, 'quiz/failed': 0 },
      passed: [true, false],
      predicted: { headline: 5, failed: 18 },
    });
    expect(server.seen).toHaveLength(60);
  },
);
