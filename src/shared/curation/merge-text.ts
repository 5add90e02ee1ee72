// A merge's preview in words, for the app and the command line.
import { count, some } from '../text';
import type { FilePreview, ItemChange } from './merge-api';

export function matchText({ reviewers, byContent, moved, byId, leftOut }: FilePreview): string {
  const parts = [
    byContent && `${byContent} matched by content${moved ? ` (${moved} under another id)` : ''}`,
    byId && `${byId} matched by id alone`,
    leftOut && `${leftOut} left out`,
  ];
  return `${some(reviewers)} reviewed ${count(byContent + byId + leftOut, 'item')}: ${parts.filter(Boolean).join(', ')}.`;
}

export function outcomeText({ changed, become }: FilePreview): string {
  if (changed === 0) return 'Nothing would change: all of it is here already.';
  const states = Object.entries(become).map(([state, items]) => `${items} would become ${state}`);
  return `${count(changed, 'item')} would change${states.length ? `: ${states.join(', ')}` : ''}.`;
}

export const saidText = ({ said, edited }: ItemChange): string =>
  [...said, ...(edited.length ? [`new ${edited.join(', ')}`] : [])].join('; ') || 'Undone in the pack';
