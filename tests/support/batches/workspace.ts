import { onTestFinished } from 'vitest';
import { choiceDataset, numberOf } from '../datasets';
import { write } from '../files';
import type { Asked } from '../providers/dialect';
import { openWorkspace } from '../workspace';
import { BatchServer } from './server';

/** Right for two questions in three, and each reply names its question, so that one matched to another is seen. */
export const byNumber = (asked: Asked) => ({ text: `${numberOf(asked) % 3 ? 'A' : 'B'}\n\n(for ${numberOf(asked)})` });
export const numbersOf = (asked: Asked[]): number[] => asked.map(numberOf).sort((a, b) => a - b);
export const upTo = (count: number): number[] => Array.from({ length: count }, (_, n) => n);

async function startBatchServer(...args: ConstructorParameters<typeof BatchServer>): Promise<BatchServer> {
  const server = await new BatchServer(...args).start();
  onTestFinished(() => server.stop());
  return server;
}

/** A workspace whose models `m` and `judge` are on such a server. `quiz` imports that many questions on one video. */
export async function batchWorkspace(...args: ConstructorParameters<typeof BatchServer>) {
  const opened = await openWorkspace();
  const server = await startBatchServer(...args);
  const configure = (more = {}, others = {}) =>
    write(opened.config, {
      defaults: { active_model: 'm' },
      models: { m: server.entry(more), judge: server.entry({ model: 'arbiter' }), ...others },
    });
  configure();
  const quiz = (count: number) => opened.bring(choiceDataset(opened.folder, count));
  return { ...opened, plainServer: opened.server, server, configure, quiz };
}
