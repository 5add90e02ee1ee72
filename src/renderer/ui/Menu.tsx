import { ChevronDown, type LucideIcon } from 'lucide-react';
import { useId } from 'react';
import { arrowsMove } from './arrows';
import { Button } from './Button';
import { attempt } from './toasts';

interface Props {
  label: string;
  icon?: LucideIcon;
  look?: 'primary' | 'quiet';
  choices: { label: string; hint?: string; run(): unknown }[];
}

/** A native popover, which closes on Escape, a click elsewhere or Tab out of it, and gives the focus back. */
export function Menu({ label, choices, ...button }: Props) {
  const id = useId();
  return (
    <>
      <Button {...button} popoverTarget={id}>
        {label}
        <ChevronDown size={13} />
      </Button>
      <fieldset
        id={id}
        popover="auto"
        className="menu"
        aria-label={label}
        onToggle={({ newState, currentTarget }) =>
          newState === 'open' && currentTarget.querySelector('button')?.focus()
        }
        onKeyDown={arrowsMove('down')}
        onBlur={({ currentTarget, relatedTarget }) => {
          const staying =
            !relatedTarget ||
            currentTarget.contains(relatedTarget) ||
            relatedTarget.getAttribute('popovertarget') === id;
          if (!staying) currentTarget.hidePopover();
        }}
      >
        {choices.map((choice) => (
          <Button
            key={choice.label}
            look="quiet"
            popoverTarget={id}
            popoverTargetAction="hide"
            onClick={() => void attempt(choice.run)}
          >
            {choice.label}
            {choice.hint && <small>{choice.hint}</small>}
          </Button>
        ))}
      </fieldset>
    </>
  );
}
