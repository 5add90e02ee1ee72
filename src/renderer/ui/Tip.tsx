import * as Tooltip from '@radix-ui/react-tooltip';
import type { ReactElement } from 'react';

let lastKey = '';
addEventListener('keydown', ({ key }) => (lastKey = key), true);
addEventListener('pointerdown', () => (lastKey = ''), true);

/** Explains a control, under the pointer and when the keyboard reaches it. A `title` shows only under the pointer. */
export function Tip({ text, children }: { text: string | undefined; children: ReactElement }) {
  return (
    <Tooltip.Root>
      <Tooltip.Trigger
        asChild
        // Focus that a dialog or a menu hands over opens no tip, which would take the next Escape.
        onFocus={(event) => lastKey !== 'Tab' && event.preventDefault()}
      >
        {children}
      </Tooltip.Trigger>
      {text && (
        <Tooltip.Portal>
          <Tooltip.Content className="tip" side="bottom" sideOffset={6} collisionPadding={8}>
            {text}
          </Tooltip.Content>
        </Tooltip.Portal>
      )}
    </Tooltip.Root>
  );
}
