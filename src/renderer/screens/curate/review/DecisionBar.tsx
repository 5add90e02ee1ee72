import { useRef, useState } from 'react';
import { DECISIONS, type Decision, type ReviewState, STATE_AFTER } from '../../../../shared/curation/review';
import { Button } from '../../../ui/Button';
import { useShortcuts } from '../../../ui/keys';
import { attempt } from '../../../ui/toasts';

export const VERBS: Record<Decision, string> = { accept: 'Accept', reject: 'Reject', flag: 'Flag' };

interface Props {
  state: ReviewState;
  disabled: boolean;
  onDecide(decision: Decision, note: string): Promise<void>;
}

export function DecisionBar({ state, disabled, onDecide }: Props) {
  const [note, setNote] = useState('');
  const input = useRef<HTMLInputElement>(null);
  const decide = async (decision: Decision) => {
    await onDecide(decision, note);
    setNote('');
  };
  useShortcuts('Review', [
    ...DECISIONS.map((decision) => ({
      keys: [decision.charAt(0)],
      does: `${VERBS[decision]}, and go to the next`,
      // A key that is held down must not rule on items that nobody has seen.
      run: ({ repeat }: KeyboardEvent) => void (repeat || disabled || attempt(() => decide(decision))),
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
