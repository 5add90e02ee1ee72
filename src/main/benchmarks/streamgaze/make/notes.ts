// A video's fixations, episodes and actions.
import type { Action, GazeNotes } from '../../../../shared/benchmarks/streamgaze-schemas';
import { type MediumRef, readNote, writeNote } from '../../../curation/make/notes';

export function gazeNotes(medium: MediumRef): GazeNotes {
  return { fixations: [], episodes: [], actions: [], ...readNote<GazeNotes>(medium, 'gaze') };
}

/** Reads and writes under one lock, as a model's lists may arrive while a person edits another episode. */
export function changeGazeNotes(medium: MediumRef, change: (notes: GazeNotes) => Partial<GazeNotes>): GazeNotes {
  return medium.store.db.write(() => {
    const before = gazeNotes(medium);
    const after = { ...before, ...change(before) };
    for (const list of [after.episodes, after.actions]) list.sort((a, b) => a.start - b.start);
    writeNote(medium, 'gaze', after);
    return after;
  });
}

/** An action that the video has already is not doubled. */
export function changeActions(medium: MediumRef, added: Action[], removed?: Action): void {
  const identity = ({ start, end, text }: Action) => `${start} ${end} ${text}`;
  changeGazeNotes(medium, ({ actions }) => {
    const all = new Map([...actions, ...added].map((action) => [identity(action), action]));
    if (removed) all.delete(identity(removed));
    return { actions: [...all.values()] };
  });
}
