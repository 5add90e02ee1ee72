// What a pack's page is given, and what it gives back. Nothing here names a model, a source file or an item's own id.
import type { BlindBattle, Marks } from '../arena/api';
import type { Choice } from '../arena/study';
import type { Cue, Study } from '../arena/types';
import type { Decision } from '../curation/review';
import type { VideoFacts } from '../datasets';
import type { GazeTrack } from '../gaze';
import type { Size } from '../geometry';
import type { Item, MediaIds } from '../items';

export type PackKind = 'arena' | 'review' | 'blind-review';

/** In percent. */
export const DEFAULT_OVERLAP = 20;

/** Its `id` is the pack's own. In a blind review, `item` has no key. */
export interface PackedItem extends MediaIds {
  id: number;
  item: Item;
}

export type PackBody =
  /** Many battles share a video, so its subtitles are apart, under its id. */
  | { kind: 'arena'; study: Study; battles: BlindBattle[]; subtitles: Record<number, Cue[]> }
  | { kind: 'review' | 'blind-review'; instructions: string; items: PackedItem[] };

/** `uid` is the same in every pack of one kind that a person gets of one arena or dataset, so that their work carries over. */
export type PackContent = PackBody & { uid: string; person: string };

/** What the player needs of one clip or picture. */
export interface PackedMedium {
  video?: VideoFacts;
  gaze?: GazeTrack;
  picture?: Size & { fingerprint: string; animated: boolean };
}

/** Within the pack's folder. */
export const mediumFile = (uid: string, id: number | string, ending: 'mp4' | 'jpg' | 'js'): string =>
  `media/${uid.slice(0, 8)}-${id}.${ending}`;

/** One thing that the person did. Steps are only ever added, or marked as undone. */
export interface Step {
  uid: string;
  /** The battle's or the item's id in the pack. */
  entry: number;
  time: number;
  undone?: boolean;
}

export interface VoteStep extends Step, Marks {
  choice: Choice | 'skip';
  seconds: number;
}

/** A decision, or a blind answer, which for a choice is the option's text. */
export interface ReviewStep extends Step {
  decision?: Decision;
  answer?: string;
  note?: string;
}

export interface ReturnedFile<S extends Step = Step> {
  framejudge_pack: string;
  person: string;
  steps: S[];
}

/** The steps of two copies of one person's work, oldest first. What either has undone is undone. */
export function joinSteps<S extends Step>(one: S[], other: S[]): S[] {
  const byUid = new Map(one.map((step) => [step.uid, step]));
  for (const step of other) if (!byUid.get(step.uid)?.undone) byUid.set(step.uid, step);
  return [...byUid.values()].sort((x, y) => x.time - y.time);
}
