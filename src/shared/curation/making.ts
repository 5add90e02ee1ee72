// The vocabulary of making questions, for both sides.

import { count } from '../text';
import type { DraftReport, Made, MakeOutputs, Recipe } from './make-api';

const SUFFIXES: Record<Recipe['kind'], string[]> = {
  clip: [''],
  reverse: ['', '_reverse'],
  speeds: ['_concat_0', '_concat_1', '_concat_2'],
  order: ['_0', '_1', '_2'],
};

/** With no underscore, which parts a name in this scheme: `my_take_1` would read as a member of a set. */
const idFrom = (text: string): string => text.replace(/[^\p{L}\p{M}\p{N}]+/gu, '-').replace(/^-|-$/g, '') || 'clip';

/** The files of a set. `setOf` reads the set back from a name. */
export function setNames({ kind, clip, second, id }: Recipe): string[] {
  const stem = (path: string) => path.replace(/^.*[\\/]|\.\w+$/g, '');
  const parts = [id ?? stem(clip.path), ...(kind === 'order' && second ? [stem(second.path)] : [])];
  return SUFFIXES[kind].map((suffix) => `${parts.map(idFrom).join('_')}${suffix}.mp4`);
}

/** The name shared by a conflicting set: `X` for `X_reverse`, `X_concat` for `X_concat_1`, `X_Y` for `X_Y_2`. */
export function setOf(video: string, videos: ReadonlySet<string>): string | undefined {
  if (videos.has(`${video}_reverse`)) return video;
  return /^(.+)_reverse$/.exec(video)?.[1] ?? /^(.+_.+)_[012]$/.exec(video)?.[1];
}

export function madeText({ added, changed, dropped, kept }: Made): string {
  const parts = [
    added && `added ${count(added, 'question')}`,
    changed && `replaced ${changed}`,
    dropped && `dropped ${dropped}`,
    kept && `left ${kept} that would change, as they have been edited or reviewed`,
  ];
  return `${parts.filter(Boolean).join(', ') || 'nothing changed'}.`.replace(/^./, (first) => first.toUpperCase());
}

export const DRAFT_DEFAULTS = { count: 5, frames: 16 };

export const draftedText = ({ media, drafted, flagged, dropped }: DraftReport): string =>
  `${count(drafted, 'draft')} on ${count(media, 'file')}, of which ${flagged.length} flagged. ${dropped.length} dropped.`;

export function importedText({ kind, rows, videos, missing }: MakeOutputs['make.import']): string {
  const absent = missing ? ` No file was found for ${missing}: add the folder that holds them.` : '';
  return `Read ${count(rows, kind.slice(0, -1))} for ${count(videos, 'video')}.${absent}`;
}
