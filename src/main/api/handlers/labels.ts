import { labelCounts, listLabels, setLabel, setTypes } from '../../eval/labels/labels';
import { proposalWorkload, proposeTypes } from '../../eval/labels/propose';
import type { Handlers } from './types';

export const labelHandlers: Handlers<'labels.'> = {
  'labels.set': (input, open) => setLabel(open(), input),
  'labels.list': ({ run }, open) => listLabels(open(), open().store.runs.get(run)),
  'labels.counts': ({ runs }, open) => runs.map((run) => labelCounts(open(), open().store.runs.get(run))),
  'labels.types': (_, open) => open().store.labels.types(),
  'labels.setTypes': (input, open) => setTypes(open(), input),
  'labels.plan': (input, open) => proposalWorkload(open(), input).estimate(),
  'labels.propose': (input, open) => proposeTypes(open(), input),
};
