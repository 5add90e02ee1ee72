import * as Radix from '@radix-ui/react-dialog';
import { X } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useState } from 'react';
import { Button } from './Button';
import { scrolls } from './scrolling';

interface Props {
  title: string;
  onClose(): void;
  wide?: boolean;
  footer?: ReactNode;
  /** The screen's shortcuts rest while a dialog is open; these are its own. */
  keys?: Record<string, (event: KeyboardEvent<HTMLElement>) => void>;
  children: ReactNode;
}

/** Enter in a field that is in no form of its own presses the main button. */
function submitOnEnter({
  key,
  target,
  currentTarget,
  defaultPrevented,
  nativeEvent,
}: KeyboardEvent<HTMLElement>): void {
  if (key !== 'Enter' || defaultPrevented || nativeEvent.isComposing || !(target instanceof HTMLInputElement)) return;
  const main = currentTarget.querySelector<HTMLElement>(':scope > footer .primary');
  if (!main || target.form) return;
  // Or the key would go on to press the opener, once that has the focus again.
  nativeEvent.preventDefault();
  main.click();
}

export function Dialog({ title, onClose, wide, footer, keys, children }: Props) {
  // Radix gives the focus back only to a trigger of its own.
  const [opener] = useState(() => document.activeElement as HTMLElement | null);
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="scrim" />
        <Radix.Content
          className={`dialog ${wide ? 'wide' : ''}`}
          aria-describedby={undefined}
          onKeyDown={(event) => (keys?.[event.key] ?? submitOnEnter)(event)}
          onInteractOutside={(event) => (event.target as Element).closest('.toast') && event.preventDefault()}
          onCloseAutoFocus={() => document.activeElement === document.body && opener?.focus()}
        >
          <Radix.Title>{title}</Radix.Title>
          <div className="dialog-body" ref={scrolls}>
            {children}
          </div>
          {footer && <footer>{footer}</footer>}
          {/* With no tip, which would take the first Escape. */}
          <Button look="quiet" className="icon" icon={X} aria-label="Close" onClick={onClose} />
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
