import * as Radix from '@radix-ui/react-dialog';
import { X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { IconButton } from './Button';
import { scrolls } from './scrolling';

interface Props {
  title: string;
  onClose(): void;
  wide?: boolean;
  footer?: ReactNode;
  children: ReactNode;
}

export function Dialog({ title, onClose, wide, footer, children }: Props) {
  // Radix gives the focus back only to a trigger of its own.
  const [opener] = useState(() => document.activeElement as HTMLElement | null);
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="scrim" />
        <Radix.Content
          className={`dialog ${wide ? 'wide' : ''}`}
          aria-describedby={undefined}
          onCloseAutoFocus={() => document.activeElement === document.body && opener?.focus()}
        >
          <Radix.Title>{title}</Radix.Title>
          <div className="dialog-body" ref={scrolls}>
            {children}
          </div>
          {footer && <footer>{footer}</footer>}
          <IconButton icon={X} label="Close" onClick={onClose} />
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
