// Keyboard shortcuts. A component declares its own while it is on screen, and `?` lists what is declared.
import { useEffect, useLayoutEffect, useRef } from 'react';

export interface Shortcut {
  /** As `KeyboardEvent.key`, with `Mod+` for Ctrl or Cmd, and `Shift+` before a named key or after `Mod+`. */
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

/** Nobody reads and reacts this fast, so a press this soon after a change was meant for what was there before. */
const TOO_SOON_MS = 350;

let isKeyHeld = false;
addEventListener('keydown', ({ repeat }) => (isKeyHeld = repeat), true);
for (const type of ['keyup', 'pointerdown']) addEventListener(type, () => (isKeyHeld = false), true);

/**
 * Guards the keys and buttons that record something. `subject` names what is on screen, and is undefined while the next
 * thing loads. The returned function runs an action unless a key is being held, or the subject has only just appeared.
 * An action that moves the screen on returns a promise: no other is taken until that has settled, and a moment after.
 */
export function useOnceSeen(subject: string | undefined): <T>(action: () => T) => T | undefined {
  const state = useRef({ since: 0, isShown: false, isBusy: false }).current;
  useLayoutEffect(() => {
    Object.assign(state, { since: performance.now(), isShown: subject !== undefined });
  }, [state, subject]);
  return (action) => {
    if (isKeyHeld || !state.isShown || state.isBusy || performance.now() - state.since < TOO_SOON_MS) return undefined;
    const result = action();
    if (result instanceof Promise) {
      state.isBusy = true;
      const settle = () => Object.assign(state, { since: performance.now(), isBusy: false });
      result.then(settle, settle);
    }
    return result;
  };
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
    document.querySelector('[role=dialog], [role=menu]') ||
    target.matches('textarea, select, input:not([type=checkbox], [type=range])')
  )
    return true;
  if (key === 'ArrowUp' || key === 'ArrowDown') return target.matches('[data-scrolls]');
  // Space does nothing to a link, or to the selected row of a list, so there it plays the video.
  if (key === 'Enter' && target.matches('a')) return true;
  const pressable = 'button:not(.list-row[aria-current=true]), summary, input[type=checkbox]';
  return (key === ' ' || key === 'Enter') && target.matches(pressable);
}

/** Only the keys that move or zoom go on acting while they are held. */
const REPEATING = /Arrow|Page|^[jk,.=+-]$/;

addEventListener('keydown', (event) => {
  if (event.altKey || event.defaultPrevented || belongsToTarget(event)) return;
  const named = event.key.length > 1;
  const mod = event.ctrlKey || event.metaKey;
  const pressed = `${mod ? 'Mod+' : ''}${(named || mod) && event.shiftKey ? 'Shift+' : ''}${named ? event.key : event.key.toLowerCase()}`;
  const shortcut = activeShortcuts().find(({ keys }) => keys.includes(pressed));
  if (!shortcut) return;
  event.preventDefault();
  if (!event.repeat || REPEATING.test(pressed)) shortcut.run(event);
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
