import { onTestFinished } from 'vitest';
import { choiceDataset } from '../datasets';
import { write } from '../files';
import { openWorkspace } from '../workspace';
import type { Dialect } from './dialect';
import { ProviderServer, type Script } from './server';

export async function startProvider<D extends Dialect>(dialect: D, script?: Script): Promise<ProviderServer<D>> {
  const server = await new ProviderServer(dialect, script).start();
  onTestFinished(() => server.stop());
  return server;
}

/** A workspace whose model `m` is on a server of this dialect. `quiz` imports that many questions on one video. */
export async function providerWorkspace<D extends Dialect>(dialect: D, script?: Script, settings = {}) {
  const opened = await openWorkspace();
  const server = await startProvider(dialect, script);
  const configure = (more: object) =>
    write(opened.config, { defaults: { active_model: 'm' }, models: { m: server.entry({ ...settings, ...more }) } });
  configure({});
  const quiz = (count: number) => opened.bring(choiceDataset(opened.folder, count));
  return { ...opened, server, configure, quiz };
}
