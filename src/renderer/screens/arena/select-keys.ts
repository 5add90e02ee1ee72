import type { KeyboardEvent } from 'react';
import { activeShortcuts } from '../../ui/keys';

/** For a drop-down list, in which a letter would jump to an entry: a letter that is a shortcut stays one. */
export function shortcutsFirst(event: KeyboardEvent): void {
  if (!/^[a-z]$/i.test(event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
  const shortcut = activeShortcuts().find(({ keys }) => keys.includes(event.key.toLowerCase()));
  if (!shortcut) return;
  event.preventDefault();
  shortcut.run(event.nativeEvent);
}
