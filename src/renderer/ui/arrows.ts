import type { KeyboardEvent } from 'react';

const STEPS: Record<'across' | 'down', Record<string, number>> = {
  across: { ArrowLeft: -1, ArrowRight: 1 },
  down: { ArrowUp: -1, ArrowDown: 1 },
};

/** The `onKeyDown` of a group of buttons: the arrow keys move among them, and Home and End go to its ends. */
export function arrowsMove(direction: keyof typeof STEPS) {
  return (event: KeyboardEvent<HTMLElement>) => {
    const buttons = [...event.currentTarget.querySelectorAll<HTMLElement>('button:enabled')];
    const at = buttons.indexOf(event.target as HTMLElement);
    const step = STEPS[direction][event.key];
    const to = step ? (at + step) % buttons.length : { Home: 0, End: -1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    event.stopPropagation();
    buttons.at(to)?.focus();
  };
}
