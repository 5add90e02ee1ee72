// What merging reviewers' files would do, and the merges that have been made. `curation.merge` makes one.

import { z } from 'zod';
import type { Finding } from '../items';
import { query } from '../method';
import type { MergeReport, ReviewState } from './review';

const dataset = z.object({ dataset: z.string().min(1) });

export const mergeMethods = {
  /** `limit` is the most changes to list for a file. */
  'merge.preview': query(
    ['datasets', 'curation'],
    dataset.extend({
      paths: z.array(z.string().min(1)).min(1),
      limit: z.number().int().min(1).optional(),
    }),
    { dataPaths: ({ paths }) => paths },
  ),
  'merge.list': query(['datasets', 'curation'], dataset),
};

export interface ItemChange {
  item: string;
  /** The id that the file has for it, where that is another. */
  theirs?: string;
  question: string;
  /** What each reviewer did: `ann rejected`. Empty for an item that only follows an edit of another. */
  said: string[];
  /** The fields that an edit changes. */
  edited: string[];
  before: ReviewState;
  after: ReviewState;
}

export interface FilePreview {
  path: string;
  reviewers: string[];
  /** Counts of the file's items. `moved` are among `byContent`, and have another id here. */
  byContent: number;
  moved: number;
  byId: number;
  leftOut: number;
  /** How many items change. `changes` lists them up to the limit, those that move to another state first. */
  changed: number;
  changes: ItemChange[];
  /** How many items come into each state. */
  become: Partial<Record<ReviewState, number>>;
}

export interface MergePreview extends MergeReport {
  files: FilePreview[];
}

export interface PastMerge {
  /** What `curation.undo` takes. */
  change: number;
  file: string;
  reviewers: string[];
  reviews: number;
  edits: number;
  at: number;
}

export interface MergeOutputs {
  'merge.preview': MergePreview;
  /** Those that stand, newest first. */
  'merge.list': PastMerge[];
}

/** What `import` gives for the file of a review pack. `reviewed` is its dataset. */
export interface ReviewImport {
  reviewed: string;
  review: MergeReport;
  preview: string;
  findings: Finding[];
}
