import * as Radix from '@radix-ui/react-dropdown-menu';
import { ChevronDown, LoaderCircle, type LucideIcon } from 'lucide-react';
import { useRef } from 'react';
import { useAction } from './useAction';

interface Props {
  label: string;
  icon?: LucideIcon;
  look?: 'primary' | 'quiet';
  choices: { label: string; hint?: string; run(): unknown }[];
}

export function Menu({ label, choices, icon: Icon, look }: Props) {
  const [run, isPending] = useAction();
  const button = useRef<HTMLButtonElement>(null);
  return (
    <Radix.Root modal={false}>
      <Radix.Trigger ref={button} className={`button ${look ?? ''}`}>
        {isPending ? <LoaderCircle size={15} className="spin" /> : Icon && <Icon size={15} />}
        {label}
        <ChevronDown size={13} />
      </Radix.Trigger>
      <Radix.Portal>
        <Radix.Content className="menu" align="end" sideOffset={4} collisionPadding={8} loop>
          {choices.map((choice) => (
            <Radix.Item
              key={choice.label}
              onSelect={() => {
                // A dialog that the choice opens gives the focus back to what had it.
                button.current?.focus();
                run(choice.run);
              }}
            >
              {choice.label}
              {choice.hint && <small>{choice.hint}</small>}
            </Radix.Item>
          ))}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
