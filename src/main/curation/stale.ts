// Replies and verdicts that an edit has overtaken. Resuming their run asks for these, and for nothing that still stands.
import type { StaleRun } from '../../shared/curation/api';
import type { Item } from '../../shared/items';
import { STEPS } from '../datasets/replies';
import type { Services } from '../eval/services';
import { jobOf } from '../eval/steps';
import type { Dataset } from '../store/datasets';
import type { Run } from '../store/runs';
import type { Store } from '../store/store';

/** `grading` is how the item stands in the run now, if it has a reply that does. */
export function staleStep(
  store: Store,
  run: Run,
  item: Item,
  grading?: { awaitsJudge: boolean },
): 'reply' | 'verdict' | null {
  const wasAsked = (step: string) => store.calls.wasAsked(run.id, jobOf(item, run), step);
  if (!grading) return wasAsked(STEPS.answer) ? 'reply' : null;
  return grading.awaitsJudge && wasAsked(STEPS.verdict) ? 'verdict' : null;
}

/** Resuming a run that never finished would pay for all the rest of it too, and replies from a file cannot be asked for. */
export const canRenew = ({ status, imported }: Run, stale: 'reply' | 'verdict'): boolean =>
  status === 'done' && (stale === 'verdict' || !imported);

export function staleRuns({ store, gradebook }: Services, dataset: Dataset): StaleRun[] {
  return store.runs.list(dataset.id).flatMap((run) => {
    const { items, byId } = gradebook.of(run);
    const steps = items.map((item) => staleStep(store, run, item, byId.get(item.id)));
    const counted = (step: string) => steps.filter((other) => other === step).length;
    const [replies, verdicts] = [counted('reply'), counted('verdict')];
    const canAskAgain = canRenew(run, verdicts ? 'verdict' : 'reply');
    return replies + verdicts ? { run: run.id, name: run.name, canAskAgain, replies, verdicts } : [];
  });
}
