// People who review one dataset.
import type { Call } from '../../src/shared/api';
import type { ItemEdit, ItemFields } from '../../src/shared/curation/edit';
import type { Decision } from '../../src/shared/curation/review';
import { choiceDataset } from './datasets';
import { openWorkspace } from './workspace';

export const studio = (call: Call, dataset: string, reviewer = 'ann') => ({
  edit: (item: string, edit: ItemEdit, base?: ItemFields) =>
    call('curation.edit', { dataset, item, edit, base, reviewer }),
  decide: (decision: Decision, ...items: string[]) => call('curation.decide', { dataset, items, decision, reviewer }),
  answer: (item: string, answer: string) => call('curation.answer', { dataset, item, answer, reviewer }),
  undo: (options = {}) => call('curation.undo', { dataset, reviewer, ...options }),
  redo: () => call('curation.redo', { dataset, reviewer }),
  item: async (item: string) => (await call('curation.item', { dataset, item })).item,
  blind: (item: string) => call('curation.item', { dataset, item, blindFor: reviewer }),
  states: async () => (await call('curation.items', { dataset, offset: 0, limit: 100 })).rows.map(({ state }) => state),
});

/** Ann and Bob, on `count` choice questions whose keys are all A. */
export async function twoReviewers(count: number) {
  const opened = await openWorkspace();
  const dataset = await opened.bring(choiceDataset(opened.folder, count));
  return { ...opened, dataset, ann: studio(opened.call, dataset), bob: studio(opened.call, dataset, 'bob') };
}
