// Who made and reviewed an item, and the state that their decisions add up to.

import type { Item } from '../items';
import { personKey } from '../people';
import { count } from '../text';

/** `name` is the person's, the rule's (`fixation-order`), or the model's as the config has it. */
export interface Author {
  kind: 'person' | 'rule' | 'model';
  name: string;
}

/** `source` is the file that the dataset was imported from. */
export type Origin = Author | { kind: 'source'; name: string };

export const DECISIONS = ['accept', 'reject', 'flag'] as const;
export type Decision = (typeof DECISIONS)[number];

export const REVIEW_STATES = ['unreviewed', 'flagged', 'disputed', 'accepted', 'rejected'] as const;
export type ReviewState = (typeof REVIEW_STATES)[number];

/** A decision, or an answer given before the key was shown. */
export interface Review {
  item: string;
  author: Author;
  decision: Decision | null;
  /** An option's text rather than its label, so that it outlives a reshuffle. */
  answer: string | null;
  note: string;
  /** Made in view of other people's decisions, which it overrules. */
  settles: boolean;
  /** A digest of the item as it was reviewed. */
  itemHash: string;
  at: number;
  /** Made in a pack, and so not by someone who looked at keys here before giving a name. */
  inPack?: boolean;
}

export interface ItemStatus {
  state: ReviewState;
  origin: Origin;
  /** Those who changed it after it was imported or made. */
  editors: Author[];
  /** The people whose decisions give it its state. */
  reviewers: string[];
}

export interface HistoryEntry {
  at: number;
  author: Origin;
  /** `Changed the key`, `Accepted`. */
  summary: string;
  note: string;
  undone: boolean;
  /** Where the entry is a version of the item. */
  version?: { revision: number; item: Item; current: boolean };
}

export const STATE_AFTER: Record<Decision, ReviewState> = { accept: 'accepted', reject: 'rejected', flag: 'flagged' };

export const byPerson = ({ author }: Review): boolean => author.kind === 'person';

export const isBy = ({ author }: { author: Origin }, name: string): boolean =>
  author.kind === 'person' && personKey(author.name) === personKey(name);

/** Each author's last, of reviews that come oldest first. */
export const lastOfEach = (reviews: Review[]): Review[] => [
  ...new Map(reviews.map((review) => [review.author.name, review])).values(),
];

/**
 * The people's decisions that count, of an item's reviews (oldest first). Those on today's version overrule those on
 * earlier ones. An edit ends an acceptance, but an objection stands until someone has looked at the new version.
 */
export function standingDecisions(reviews: Review[], itemHash: string): Review[] {
  const decided = reviews.filter((review) => review.decision && byPerson(review));
  const current = decided.filter((review) => review.itemHash === itemHash);
  const relevant = current.length ? current : decided.filter((review) => review.itemHash === decided.at(-1)?.itemHash);
  const settled = relevant.findLastIndex((review) => review.settles);
  const standing = lastOfEach(relevant.slice(Math.max(0, settled)));
  return current.length || standing.some((review) => review.decision !== 'accept') ? standing : [];
}

export function stateOf(reviews: Review[], itemHash: string): ReviewState {
  const decisions = new Set(standingDecisions(reviews, itemHash).map((review) => review.decision as Decision));
  if (decisions.size > 1) return 'disputed';
  const [decision] = decisions;
  if (decision === 'reject') return 'rejected';
  // A rule's flag asks for a person's look, and the next decision answers it.
  const last = reviews.findLast((review) => review.decision);
  if (last && !byPerson(last)) return 'flagged';
  return decision ? STATE_AFTER[decision] : 'unreviewed';
}

export interface MergeReport {
  reviews: number;
  edits: number;
  /** Steps that were undone in a pack. Absent where there are none. */
  undone?: number;
  /** In the whole dataset, after the merge. */
  disputed: number;
  warnings: string[];
}

export const isChanged = ({ reviews, edits, undone = 0 }: MergeReport): boolean => reviews + edits + undone > 0;

export const mergeText = ({ reviews, edits, undone, disputed }: MergeReport): string =>
  `Merged ${count(reviews, 'new review')} and ${count(edits, 'edit')}. ${undone ? `${count(undone, 'review was', 'reviews were')} undone in the pack. ` : ''}${count(disputed, 'item is', 'items are')} disputed.`;
