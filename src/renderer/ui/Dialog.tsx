import * as Radix from '@radix-ui/react-dialog';
import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from './Button';

interface Props {
  title: string;
  onClose(): void;
  wide?: boolean;
  footer?: ReactNode;
  children: ReactNode;
}

export function Dialog({ title, onClose, wide, footer, children }: Props) {
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="scrim" />
        <Radix.Content className={`dialog ${wide ? 'wide' : ''}`} aria-describedby={undefined}>
          <Radix.Title>{title}</Radix.Title>
          <div className="dialog-body">{children}</div>
          {footer && <footer>{footer}</footer>}
          <IconButton icon={X} label="Close" onClick={onClose} />
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
