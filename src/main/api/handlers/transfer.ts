import { writeBundle } from '../../eval/transfer/bundle';
import { mergeShards } from '../../eval/transfer/merge';
import { planReproduction, reproductionOf, startReproduction } from '../../eval/transfer/reproduce';
import type { Handlers } from './types';

export const transferHandlers: Handlers<'shards.' | 'bundle.' | 'reproduce.'> = {
  'shards.merge': (input, open) => mergeShards(open(), input),
  'bundle.write': (input, open) => writeBundle(open(), input),
  'reproduce.plan': (input, open) => planReproduction(open(), input),
  'reproduce.start': async (input, open) => ({ ids: await startReproduction(open(), input) }),
  'reproduce.report': ({ run }, open) => reproductionOf(open(), open().store.runs.get(run)),
};
