// A real core on a scratch workspace, with a loopback model server.
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { Core } from '../../src/main/api/core';
import type { RunRequest } from '../../src/shared/requests';
import { scratch, write } from './files';
import { ModelServer } from './model-server';

export async function openWorkspace(
  answer?: ModelServer['answer'],
  models: Record<string, object> = { m: {}, judge: {}, judge2: {} },
  /** Where the workspace is, if not beside the test's other files. */
  home?: string,
) {
  const folder = scratch();
  const workspace = join(home ?? folder, 'workspace');
  const server = await new ModelServer(answer).start();
  const config = write(join(workspace, 'models.yaml'), server.config(models, { active_model: 'm' }));
  const core = new Core({ workspace });
  onTestFinished(async () => {
    await server.stop();
    await core.close();
  });
  const { call } = core;
  const bring = async (path: string) => (await call('datasets.import', { path })).dataset.name;
  const run = async (request: RunRequest) => call('runs.wait', { run: (await call('runs.start', request)).id });
  return { folder, workspace, config, server, core, call, bring, run };
}

/** A core of its own, as another process would have. */
export function coreOn(workspace: string): Core {
  const core = new Core({ workspace });
  onTestFinished(() => core.close());
  return core;
}
