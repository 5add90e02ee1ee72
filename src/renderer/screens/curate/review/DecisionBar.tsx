import { useRef } from 'react';
import type { ItemReview } from '../../../../shared/curation/api';
import { DECISIONS, type Decision, STATE_AFTER } from '../../../../shared/curation/review';
import { Button } from '../../../ui/Button';
import { useDraft } from '../../../ui/drafts';
import { useShortcuts } from '../../../ui/keys';
import { attempt } from '../../../ui/toasts';

export const VERBS: Record<Decision, string> = { accept: 'Accept', reject: 'Reject', flag: 'Flag' };

interface Props {
  dataset: string;
  detail: ItemReview;
  /** True if the decision was saved. */
  onDecide(decision: Decision, note: string): Promise<boolean> | undefined;
}

export function DecisionBar({ dataset, detail: { item, state, hidden: disabled, note: undone }, onDecide }: Props) {
  const [note, setNote, discard] = useDraft(`review/note/${item.id}`, undone, dataset);
  const input = useRef<HTMLInputElement>(null);
  const decide = (decision: Decision) => onDecide(decision, note)?.then((isSaved) => isSaved && discard());
  useShortcuts('Review', [
    ...DECISIONS.map((decision) => ({
      keys: [decision.charAt(0)],
      does: `${VERBS[decision]}, and go to the next`,
      run: () => void (disabled || attempt(() => decide(decision))),
    })),
    { keys: ['n'], does: 'Write a note for the decision', run: () => input.current?.focus() },
  ]);
  return (
    <footer className="decision-bar">
      <input
        ref={input}
        aria-label="Note"
        placeholder="Note to go with the decision (N)"
        disabled={disabled}
        value={note}
        onChange={({ target }) => setNote(target.value)}
        onKeyDown={({ key, currentTarget }) => (key === 'Enter' || key === 'Escape') && currentTarget.blur()}
      />
      {DECISIONS.map((decision) => (
        <Button
          key={decision}
          aria-pressed={state === STATE_AFTER[decision]}
          disabled={disabled}
          onClick={() => decide(decision)}
        >
          {VERBS[decision]} <kbd>{decision.charAt(0).toUpperCase()}</kbd>
        </Button>
      ))}
    </footer>
  );
}
