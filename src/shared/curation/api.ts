import { z } from 'zod';
import type { Page } from '../datasets';
import type { Item, MediaIds } from '../items';
import { command, query } from '../method';
import type { Outcome } from '../outcomes';
import { force, runRequestSchema } from '../requests';

import type { AuditPlan, ConditionResult } from './audit';
import type { FieldName } from './edit';
import { type Fault, FIXES, type Fix, type Validation } from './findings';
import { DECISIONS, type HistoryEntry, type MergeReport, REVIEW_STATES, type Review, type ReviewState } from './review';

const text = z.string().min(1);
const seconds = z.number().nonnegative().nullable();
const page = { offset: z.number().int().nonnegative(), limit: z.number().int().min(1).max(1000) };
const dataset = z.object({ dataset: text });
const person = z.string().max(200);
/** Left out, the reviewer is the system's user. */
const signed = dataset.extend({ reviewer: person.optional() });

/** The version that was on screen. The call is refused if someone else has changed the item since. */
const revision = z.number().int().optional();

const fieldsSchema = z.strictObject({
  question: z.string(),
  options: z.array(z.string()).max(26, 'At most 26 options can be lettered.'),
  key: z.string().nullable(),
  start: seconds,
  end: seconds,
  target: z
    .tuple([z.number(), z.number(), z.number(), z.number()])
    .refine(([x1, y1, x2, y2]) => x1 < x2 && y1 < y2, 'A target is x1, y1, x2, y2, with x1 < x2 and y1 < y2.')
    .nullable(),
  alsoRight: z.array(z.string()),
  alwaysWrong: z.array(z.string()),
  persona: z.string().nullable(),
  tags: z.array(z.string()),
});
export const editSchema = fieldsSchema.partial();
/** As they are stored, which may not be as an edit would have to leave them. */
const storedFields = fieldsSchema.extend({
  options: z.array(z.string()),
  start: z.number().nullable(),
  end: z.number().nullable(),
  target: z.tuple([z.number(), z.number(), z.number(), z.number()]).nullable(),
});

export const filterSchema = z.object({
  state: z.enum(REVIEW_STATES).optional(),
  task: text.optional(),
  group: text.optional(),
  search: z.string().optional(),
  /** Items with a finding of this rule, of validation or of the audit. */
  rule: text.optional(),
  /** For a blind pass: the items on which this person has yet to decide. */
  undecidedBy: text.optional(),
});
export type ReviewFilter = z.infer<typeof filterSchema>;

export const curationMethods = {
  'curation.datasets': query(['datasets', 'curation'], z.object({})),
  'curation.items': query(['datasets', 'curation'], dataset.extend({ ...page, ...filterSchema.shape })),
  'curation.index': query(['datasets', 'curation'], dataset.extend({ item: text, ...filterSchema.shape })),
  'curation.item': query(['datasets', 'runs', 'curation'], signed.extend({ item: text, blindFor: text.optional() })),
  /** Records that the reviewer, whose name may be empty, has the key on screen. The app knows a dataset by its medium. */
  'curation.shown': command([], signed.partial().extend({ mediaId: z.number().int().optional(), item: text })),
  /** The item's findings, as it is or as this edit would leave it. `rule` adds those of one of the audit's rules. */
  'curation.check': query(
    ['datasets', 'curation'],
    dataset.extend({ item: text, edit: editSchema.optional(), rule: text.optional() }),
  ),
  /** `base` is the item as the reviewer saw it. */
  'curation.edit': command(
    ['datasets'],
    signed.extend({ item: text, edit: editSchema, base: storedFields.optional() }),
  ),
  'curation.restore': command(['datasets'], signed.extend({ item: text, revision: z.number().int() })),
  'curation.decide': command(
    ['curation'],
    signed.extend({
      items: z.union([z.array(text), filterSchema]),
      decision: z.enum(DECISIONS),
      note: z.string().trim().optional(),
      blind: z.boolean().optional(),
      revision,
    }),
  ),
  'curation.answer': command(['curation'], signed.extend({ item: text, answer: text, revision })),
  'curation.undo': command(
    ['datasets'],
    signed.extend({ change: z.number().int().optional(), force, skip: z.boolean().optional() }),
  ),
  'curation.redo': command(['datasets'], signed.extend({ force })),
  'curation.undoable': query(['datasets', 'curation'], signed),
  'curation.stale': query(['datasets', 'runs', 'curation'], dataset),

  'curation.validate': query(['datasets', 'curation'], dataset.extend({ quick: z.boolean().optional() }), {
    task: 'validate',
  }),
  'curation.rules': query(['datasets', 'curation'], dataset),
  'curation.findings': query(['datasets', 'runs', 'curation'], dataset.extend({ ...page, rule: text }), {
    task: 'validate',
  }),
  'curation.fix': command(
    ['datasets'],
    signed.extend({
      fix: z.enum(Object.keys(FIXES) as Fix[]),
      item: text.optional(),
      seed: z.number().int().default(1),
    }),
  ),
  /** Flags the items that these rules find. */
  'curation.flag': command(['curation'], signed.extend({ rules: z.array(text).min(1) })),

  'curation.planAudit': query(['datasets', 'curation', 'models'], runRequestSchema),
  'curation.startAudit': command([], runRequestSchema),
  'curation.audit': query(['datasets', 'runs', 'curation'], dataset),
  'curation.auditFindings': query(['datasets', 'curation'], dataset),

  'curation.agreement': query(['datasets', 'curation'], dataset),
  'curation.export': command([], dataset.extend({ out: text, force, reviewer: text.optional() })),
  'curation.merge': command(['datasets'], signed.extend({ paths: z.array(text).min(1) }), {
    dataPaths: ({ paths }) => paths,
  }),
};

/** Read from counts that are kept up to date, so it costs the same for any number of items. */
export interface CuratedDataset {
  name: string;
  benchmark: string;
  benchmarkTitle: string;
  items: number;
  states: Record<ReviewState, number>;
  tasks: string[];
  groups: string[];
  /** The last gesture that stands, whoever made it. */
  lastChange: string | null;
}

export interface ReviewRow {
  id: string;
  task: string;
  question: string;
  media: string;
  groups: string[];
  state: ReviewState;
}

export interface RunAnswer {
  run: number;
  label: string;
  /** Null where the reply is stale. */
  outcome: Outcome | null;
  text: string;
  stale: 'reply' | 'verdict' | null;
  /** False for replies that came from a file or a person, and in a run that is unfinished anyway. */
  canAskAgain: boolean;
}

export interface ItemReview extends MediaIds {
  item: Item;
  revision: number;
  /** That of a decision which the reviewer has undone. */
  note: string;
  state: ReviewState;
  /** The key, and all that would give it away, is held back until the reviewer has answered. */
  hidden: boolean;
  /** What can be edited. */
  fields: FieldName[];
  /** The decisions that stand, open flags, and blind answers with whether they match the key. */
  opinions: (Pick<Review, 'author' | 'decision' | 'answer' | 'note'> & { matches: boolean | null })[];
  answers: RunAnswer[];
  history: HistoryEntry[];
}

export interface RuleCount {
  rule: string;
  severity: Fault['severity'];
  findings: number;
  items: number;
  fix?: Fix;
}

export interface StaleRun {
  run: number;
  name: string;
  canAskAgain: boolean;
  replies: number;
  verdicts: number;
}

export interface ReviewAgreement {
  reviewers: { name: string; accept: number; reject: number; flag: number; blind: number; blindMatches: number }[];
  pairs: { a: string; b: string; items: number; percent: number; kappa: number | null }[];
  /** Items that several people decided on, and Krippendorff's alpha over them. */
  shared: number;
  alpha: number | null;
}

/** A gesture that is on disk. Null where it would have changed nothing. */
export type Saved = { id: number; summary: string } | null;

/** With the first item that it touched. One that was `skipped` still stands. */
export type Undone = NonNullable<Saved> & { item: string | null; skipped?: boolean };

export interface CurationOutputs {
  'curation.datasets': CuratedDataset[];
  'curation.items': Page<ReviewRow>;
  'curation.index': number;
  'curation.item': ItemReview;
  'curation.shown': null;
  'curation.check': Fault[];
  'curation.edit': Saved;
  'curation.restore': Saved;
  'curation.decide': Saved;
  'curation.answer': Saved;
  'curation.undo': Undone;
  'curation.redo': Undone;
  /** What the reviewer's undo and redo would do. */
  'curation.undoable': { undo: string | null; redo: string | null };
  'curation.stale': StaleRun[];

  'curation.validate': Validation;
  'curation.rules': { items: number; rules: RuleCount[] };
  'curation.findings': Page<Fault & { question: string | null }>;
  'curation.fix': Saved;
  'curation.flag': Saved;

  'curation.planAudit': AuditPlan;
  'curation.startAudit': { runs: number[] };
  'curation.audit': { runs: ConditionResult[]; rules: RuleCount[] };
  'curation.auditFindings': Validation;

  'curation.agreement': ReviewAgreement;
  'curation.export': { path: string; lines: number };
  'curation.merge': MergeReport;
}
