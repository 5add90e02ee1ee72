// The review of a pack's items: what stands on each, worked out from the person's steps.
import type { ItemReview } from '../../shared/curation/api';
import { STATE_AFTER } from '../../shared/curation/review';
import { pageOf } from '../../shared/datasets';
import { AppError } from '../../shared/errors';
import { optionText } from '../../shared/items';
import type { PackedItem, ReviewStep } from '../../shared/packs/content';
import { checkedTarget } from '../../shared/targets';
import { clip } from '../../shared/text';
import { queryClient } from '../api/queries';
import { content } from './content';
import type { PageHandlers } from './host';
import { addStep, standingSteps, undoStep, useWork } from './work';

export function reviewHandlers(items: PackedItem[], isBlind: boolean): PageHandlers {
  const places = new Map(items.map(({ id }, index) => [id, index]));
  const packedAs = (id: string) => items[places.get(Number(id)) ?? 0] as PackedItem;
  const steps = () => standingSteps<ReviewStep>(places);
  const stateOf = (own: ReviewStep[] = []) => {
    const decision = own.findLast((step) => step.decision)?.decision;
    return decision ? STATE_AFTER[decision] : 'unreviewed';
  };
  const summaryOf = ({ decision, entry }: ReviewStep) =>
    `${decision ? STATE_AFTER[decision] : 'answered'} item ${(places.get(entry) ?? 0) + 1}`;
  const told = (step: ReviewStep) => ({ id: step.time, summary: summaryOf(step), item: String(step.entry) });
  /** What redo brings back, newest last. */
  let undone: ReviewStep[] = [];
  const take = ({ entry, decision, answer, note }: Omit<ReviewStep, 'uid' | 'time'>) =>
    addStep<ReviewStep>({ uid: crypto.randomUUID(), entry, decision, answer, note: note?.trim() || undefined });
  const record = (step: Omit<ReviewStep, 'uid' | 'time'>) => {
    undone = [];
    take(step);
    return null;
  };
  useWork.subscribe(() => {
    void queryClient.invalidateQueries({ predicate: ({ queryKey }) => String(queryKey[0]).startsWith('curation.') });
  });

  return {
    'curation.items': (page) => {
      const byEntry = Map.groupBy(steps(), ({ entry }) => entry);
      return pageOf(items, page, ({ id, item }) => ({
        ...{ id: item.id, task: '', groups: [], media: '' },
        question: clip((item.check ?? item).question, 200),
        state: stateOf(byEntry.get(id)),
      }));
    },
    'curation.item': ({ item }): ItemReview => {
      const packed = packedAs(item);
      const own = steps().filter(({ entry }) => entry === packed.id);
      const said = [own.findLast((step) => step.answer), own.findLast((step) => step.decision)];
      const opinions = said.flatMap((step) =>
        step
          ? {
              author: { kind: 'person' as const, name: content.person },
              ...{ decision: step.decision ?? null, answer: step.answer ?? null, note: step.note ?? '', matches: null },
            }
          : [],
      );
      return {
        ...{ ...packed, revision: 0, state: stateOf(own), opinions, hidden: isBlind && !said[0] },
        note: undone.findLast(({ entry, decision }) => entry === packed.id && decision)?.note ?? '',
        ...{ fields: [], answers: [], history: [] },
      };
    },
    'curation.answer': ({ item: id, answer: given }) => {
      const { item, id: entry } = packedAs(id);
      const answer = item.kind === 'choice' ? optionText(item, given) : checkedTarget(item, given.trim());
      return record({ entry, answer: answer ?? given });
    },
    'curation.decide': ({ items: ids, decision, note }) => record({ entry: Number(ids), decision, note }),
    'curation.undoable': () => {
      const [undo, redo] = [steps().at(-1), undone.at(-1)].map((step) => (step ? summaryOf(step) : null));
      return { undo: undo ?? null, redo: redo ?? null };
    },
    'curation.undo': () => {
      const last = steps().at(-1);
      if (!last) throw new AppError('input', 'You have nothing to undo.');
      undone.push(last);
      undoStep(last);
      return told(last);
    },
    'curation.redo': () => {
      const last = undone.pop();
      if (!last) throw new AppError('input', 'You have nothing to redo.');
      take(last);
      return told(last);
    },
  };
}
