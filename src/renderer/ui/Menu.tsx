import { ChevronDown, type LucideIcon } from 'lucide-react';
import { useId } from 'react';
import { Button } from './Button';
import { attempt } from './toasts';

interface Props {
  label: string;
  icon?: LucideIcon;
  look?: 'primary' | 'quiet';
  choices: { label: string; hint?: string; run(): unknown }[];
}

/** A native popover, which closes itself on Escape or a click elsewhere. */
export function Menu({ label, choices, ...button }: Props) {
  const id = useId();
  return (
    <>
      <Button {...button} popoverTarget={id}>
        {label}
        <ChevronDown size={13} />
      </Button>
      <div id={id} popover="auto" className="menu">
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
      </div>
    </>
  );
}
