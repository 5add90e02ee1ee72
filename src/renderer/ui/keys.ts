// Keyboard shortcuts. A component declares its own while it is on screen, and `?` lists what is declared.
import { useEffect, useRef } from 'react';

export interface Shortcut {
  /** As `KeyboardEvent.key`, with `Shift+` before a named key and `Mod+` for Ctrl or Cmd. */
  keys: string[];
  does: string;
  run(event: KeyboardEvent): void;
}

export const EVERYWHERE = 'Everywhere';

const declared = new Set<{ section: string; shortcuts: { current: Shortcut[] } }>();

export function activeShortcuts(): (Shortcut & { section: string })[] {
  // A screen's own keys come before those that hold everywhere.
  const inOrder = [...declared].sort((x, y) => Number(x.section === EVERYWHERE) - Number(y.section === EVERYWHERE));
  return inOrder.flatMap(({ section, shortcuts }) => shortcuts.current.map((shortcut) => ({ ...shortcut, section })));
}

export function useShortcuts(section: string, list: Shortcut[]): void {
  const shortcuts = useRef(list);
  shortcuts.current = list;
  useEffect(() => {
    const entry = { section, shortcuts };
    declared.add(entry);
    return () => void declared.delete(entry);
  }, [section]);
}

const LABELS: Record<string, string> = {
  ' ': 'Space',
  ArrowLeft: '←',
  ArrowRight: '→',
  ArrowUp: '↑',
  ArrowDown: '↓',
  Escape: 'Esc',
  Mod: navigator.userAgent.includes('Mac') ? '⌘' : 'Ctrl',
};

export function keyLabel(key: string): string {
  return key
    .split('+')
    .map((part) => LABELS[part] ?? (part.length === 1 ? part.toUpperCase() : part))
    .join(' ');
}

/** Typing, a dialog, a menu, and the keys that work a control reached by Tab keep their usual meaning. */
function belongsToTarget({ target, key }: KeyboardEvent): boolean {
  if (!(target instanceof HTMLElement)) return false;
  if (
    document.querySelector('[role=dialog], :popover-open') ||
    target.matches('textarea, select, input:not([type=checkbox], [type=range])')
  )
    return true;
  if (key === 'ArrowUp' || key === 'ArrowDown') return target.matches('[data-scrolls]');
  // Space does nothing to a link, or to the selected row of a list, so there it plays the video.
  if (key === 'Enter' && target.matches('a')) return true;
  const pressable = 'button:not(.list-row[aria-current=true]), summary, input[type=checkbox]';
  return (key === ' ' || key === 'Enter') && target.matches(pressable);
}

addEventListener('keydown', (event) => {
  if (event.altKey || event.defaultPrevented || belongsToTarget(event)) return;
  const named = event.key.length > 1;
  const pressed = `${event.ctrlKey || event.metaKey ? 'Mod+' : ''}${named && event.shiftKey ? 'Shift+' : ''}${named ? event.key : event.key.toLowerCase()}`;
  const shortcut = activeShortcuts().find(({ keys }) => keys.includes(pressed));
  if (!shortcut) return;
  event.preventDefault();
  shortcut.run(event);
});

// A control that was clicked gives the keys back, so that Space plays the video instead of pressing it again.
addEventListener('click', ({ detail }) => {
  const focused = document.activeElement;
  if (
    detail > 0 &&
    focused instanceof HTMLElement &&
    focused.matches('button, a, summary, [type=checkbox], [data-scrolls]') &&
    !focused.closest('[role=dialog], form')
  )
    focused.blur();
});
