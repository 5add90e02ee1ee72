import { z } from 'zod';
import type { Page } from '../datasets';
import { command, long, query } from '../method';
import { force } from '../requests';
import { KEY_CHOICES } from './release-formats';
import type { ReviewState } from './review';

const text = z.string().min(1);
const dataset = z.object({ dataset: text });
/** Without a version, the dataset as it is now. */
const versioned = dataset.extend({ version: text.optional() });

const exported = versioned.extend({
  /** `all`, `custom`, `own` for the benchmark's own layout, which its id names too, or one of `TOOL_FORMATS`. */
  format: text.default('all'),
  media: z.boolean().default(true),
  /** With a hidden split: all but its keys, its items alone with their keys, or the whole dataset. */
  keys: z.enum(KEY_CHOICES).default('public'),
});

const waiverSchema = z.object({
  rule: text,
  reason: z.string().trim().min(1, 'A waiver needs a reason, which the data card will show.'),
});

export const releaseMethods = {
  'release.list': query(['datasets', 'curation'], dataset),
  'release.card': query(['datasets', 'curation'], versioned),
  'release.changes': query(
    ['datasets', 'curation'],
    versioned.extend({
      /** Left out, the version before. */
      since: text.optional(),
      offset: z.number().int().nonnegative(),
      limit: z.number().int().min(1),
    }),
  ),
  'release.freeze': long(
    command(
      ['curation'],
      dataset.extend({
        version: z
          .string()
          .trim()
          .regex(
            /^[\p{L}\p{N}](?:[\p{L}\p{N}._+-]{0,62}[\p{L}\p{N}])?$/u,
            'Name the version with up to 64 letters, digits, dots and hyphens, such as v1.0.',
          ),
        /** Left out, that of the version before. */
        licence: z.string().trim().optional(),
        notes: z.string().trim().optional(),
        waivers: z.array(waiverSchema).default([]),
        /** The percentage of the videos whose keys are withheld, and the seed that picks them. Left out, as before. */
        hide: z.number().min(0).max(100, 'The share to hide is a percentage, from 0 to 100.').optional(),
        seed: z.number().int().nonnegative().optional(),
        /** No earlier version or export was given to anyone, so any video may be hidden. */
        unpublished: z.boolean().default(false),
      }),
      { task: 'release' },
    ),
  ),
  'release.export': long(
    command(
      [],
      exported.extend({
        out: text,
        force,
        /** `out` is the folder to make the export's folder in. */
        within: z.boolean().default(false),
      }),
      { task: 'release' },
    ),
  ),
  'release.limits': long(query(['datasets', 'curation'], exported)),
  'release.score': long(
    query(['datasets', 'curation'], dataset.extend({ version: text, paths: z.array(text).min(1) })),
  ),
  'release.verify': query(['datasets', 'curation'], z.object({ path: text })),
};

/** The findings of one rule. */
export interface RuleCount {
  rule: string;
  count: number;
  example: string;
}

export interface TaskFacts {
  task: string;
  items: number;
  media: number;
  /** How often each place (A, B, ...), or yes and no, is the key. */
  keys: Record<string, number>;
  /** Of the choice items with one longest option: how many, how often it is right, and how often chance would have it. */
  longest: { items: number; right: number; chance: number };
}

export interface DataCard {
  dataset: string;
  benchmark: string;
  benchmarkTitle: string;
  /** For a benchmark that a user's file defines: that file's content, as JSON. */
  definition?: string;
  /** These two are null for the dataset as it is now. */
  version: string | null;
  frozenAt: number | null;
  previous: string | null;
  licence: string | null;
  notes: string | null;
  /** The texts that replace bundled prompts, by name. Absent from a version that was frozen before these were kept. */
  prompts?: Record<string, string>;
  items: number;
  media: number;
  missingMedia: number;
  sets: number;
  tasks: TaskFacts[];
  groups: Record<string, number>;
  /** Rejected items are left out of everything else. */
  review: Record<ReviewState | 'reviewers', number>;
  /** Who wrote the items' questions and keys, and how many of each a person has accepted, or has not decided on. */
  origins: { origin: string; byModel: boolean; items: number; accepted: number; undecided?: number }[];
  /** In a frozen version, each has the reason for which it was waived. */
  errors: (RuleCount & { waived?: string })[];
  warnings: RuleCount[];
  changes: Record<Change['change'], number> | null;
  /** `share` is the percentage that was asked for. What the card says of keys, tags, checks and changes leaves these items out. */
  hidden?: { share: number; seed: number; items: number; media: number };
}

export interface Change {
  /** An item's id, a medium's name, or a prompt's file. */
  id: string;
  change: 'added' | 'removed' | 'changed' | 'replaced';
  question: string;
  fields: { field: string; before: string; after: string }[];
}

/** Something to do with an exported folder. */
export interface NextCommand {
  title: string;
  command: string;
}

export interface ReleaseOutputs {
  /** Newest first. */
  'release.list': DataCard[];
  'release.card': { card: DataCard; markdown: string };
  'release.changes': Page<Change> & { since: string | null };
  'release.freeze': DataCard;
  /** `files` are relative to `path`, unless that is itself the one file. */
  'release.export': { path: string; files: string[]; warnings: string[]; limits: string[]; commands: NextCommand[] };
  /** What an export in that format would not hold, or would hold differently. */
  'release.limits': string[];
  'release.verify': { files: number; changed: string[]; missing: string[]; unlisted: string[] };
}
