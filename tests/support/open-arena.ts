// An arena in a scratch workspace, with what its tests do most.
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import type { Input } from '../../src/shared/api';
import type { StepRequest } from '../../src/shared/arena/api';
import { MODELS, scripted, videoFolder } from './arena';
import { write } from './files';
import { openWorkspace } from './workspace';

export const ALL = { offset: 0, limit: 1000 };
export const arena = 'yard';

/** An arena on two videos, holding `records`. */
export async function openArena(records: object[] = []) {
  const opened = await openWorkspace(scripted, MODELS);
  const { call, folder } = opened;
  await call('import', { path: videoFolder(join(folder, arena)) });
  if (records.length) await call('import', { path: write(join(folder, 'battles.json'), records), name: arena });
  const step = async (request: Omit<StepRequest, 'arena'>) =>
    Promise.all((await call('arena.start', { arena, ...request })).runs.map((run) => call('work.wait', { run })));
  const next = async (judge = 'kim', count = 1) =>
    (await call('arena.queue', { arena, judge, count, except: [] })).battles;
  const vote = (battle: number, choice: Input<'arena.vote'>['choice'], more: Partial<Input<'arena.vote'>> = {}) =>
    call('arena.vote', { arena, judge: 'kim', battle, ticket: randomUUID(), choice, seconds: 2, ...more });
  const summary = async () => (await call('arena.list', {})).find(({ name }) => name === arena);
  const detail = (battle: number, judge = 'kim') => call('arena.battle', { arena, judge, battle });
  const exported = async (format: string, name: string) =>
    (await call('arena.export', { arena, format, out: join(folder, name) })).files[0] as string;
  return { ...opened, exported, step, next, vote, summary, detail };
}
