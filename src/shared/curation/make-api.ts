// The API's part for making datasets, videos and questions.

import { z } from 'zod';
import { FORMATS, type Format, MAKE_STEPS } from '../benchmarks/registry';
import { action, episode, type GazeNotes, thresholds } from '../benchmarks/streamgaze-schemas';
import { type AspectRecord, aspect, record, story } from '../benchmarks/tempcompass-schemas';
import type { Page } from '../datasets';
import type { Box } from '../geometry';
import { type Item, KINDS } from '../items';
import { command, query } from '../method';
import { type GazeSource, gazeSourceSchema } from '../requests';
import type { WorkPlan } from '../work';

const text = z.string().trim().min(1);
const path = z.string().min(1);
const whole = z.number().int().nonnegative();
const seconds = z.number().min(0);
const dataset = z.object({ dataset: path });
/** `media` is the name that the dataset knows a video or a picture by. */
const medium = dataset.extend({ media: path });
const someMedia = dataset.extend({ media: path.optional() });
/** Left out, the system's user. */
const person = z.string().max(200).optional();

const cut = z.object({
  path,
  start: seconds.optional(),
  end: seconds.optional(),
  speed: z.number().min(0.1).max(16).optional(),
});
export type Cut = z.infer<typeof cut>;

const recipe = z.object({
  kind: z.enum(['reverse', 'speeds', 'order', 'clip']),
  clip: cut,
  /** For `order`: the other clip. */
  second: cut.optional(),
  /** For `speeds`: the changed copy's speed. */
  factor: z.number().min(0.1).max(16).optional(),
  /** In place of the name that comes from the files. */
  id: text.max(120).optional(),
});
export type Recipe = z.infer<typeof recipe>;

const step = z.object({
  step: z.enum(MAKE_STEPS),
  media: path.optional(),
  /** For `records`: the aspect to describe, where the video's name should not decide. */
  aspect: aspect.optional(),
  /** For `formats`: build on multi-choice questions that nobody has accepted. */
  unreviewed: z.boolean().optional(),
  seed: whole.optional(),
  /** How many frames of each video the writer sees. For `questions`, 0 suits a model that takes only text. */
  frames: whole.max(2048).optional(),
  /** The rest are for `drafts`. What the questions should be about. */
  brief: text.max(20_000).optional(),
  /** For each video or picture. */
  count: whole.min(1).max(50).optional(),
  /** The model that answers the drafts. Left out, the config's judge, or else the writer. */
  checker: text.optional(),
  maxSide: whole.min(16).max(16384).optional(),
  tags: z.array(text).optional(),
  task: text.optional(),
});
export type MakeStep = z.infer<typeof step>;

export const makeMethods = {
  'make.create': command(
    ['datasets'],
    z.object({ name: text.max(120), benchmark: z.enum(Object.keys(FORMATS) as Format[]) }),
  ),
  'make.about': query(['datasets', 'runs', 'curation'], dataset),
  'make.add': command(['datasets'], dataset.extend({ paths: z.array(path).min(1), gaze: gazeSourceSchema.optional() })),
  'make.remove': command(['datasets'], dataset.extend({ media: z.array(path).min(1), person })),
  'make.media': query(
    ['datasets', 'runs', 'curation'],
    dataset.extend({ offset: whole, limit: whole.min(1).max(1000), search: z.string().optional() }),
  ),
  'make.medium': query(['datasets', 'runs', 'curation'], medium),
  'make.item': command(
    ['datasets'],
    medium.extend({
      question: text,
      options: z.array(text).optional(),
      answer: text,
      /** The right option's place, from 0, which its text does not tell where options repeat. */
      right: whole.optional(),
      /** For a table, where the answer should not decide it: an open answer may be “No”, or a number. */
      kind: z.enum(KINDS).exclude(['choice']).optional(),
      task: text.optional(),
      facets: z.record(text, text).optional(),
      /** Tags, or the benchmark's aspect or category. */
      groups: z.array(text).optional(),
      start: seconds.optional(),
      end: seconds.optional(),
      target: z.tuple([seconds, seconds, seconds, seconds]).optional(),
      alsoRight: z.array(text).optional(),
      alwaysWrong: z.array(text).optional(),
      persona: text.optional(),
      /** The worse of two reference answers. */
      rejected: text.optional(),
      person,
    }),
  ),

  /** Lets the player show a file that belongs to no dataset. */
  'make.open': command([], z.object({ path })),
  'make.preview': command([], z.object({ recipe }), { task: 'render' }),
  'make.set': command(['datasets'], dataset.extend({ recipe, story: story.optional(), out: path.optional() }), {
    task: 'render',
  }),
  'make.records': command(['curation'], medium.extend({ records: z.array(record) })),
  'make.captioning': command(
    ['datasets'],
    dataset.extend(step.pick({ media: true, unreviewed: true, seed: true }).shape).extend({ person }),
  ),

  'make.fixations': command(['curation'], someMedia.extend({ thresholds: thresholds.partial().optional() }), {
    task: 'render',
  }),
  /** With no `id` the episode is added, and `models` wrote its lists. With no `episode` it is removed. */
  'make.episode': command(
    ['curation'],
    medium.extend({
      id: whole.optional(),
      episode: episode.optional(),
      models: z.array(text).optional(),
    }),
  ),
  'make.action': command(['curation'], medium.extend({ add: action.optional(), remove: action.optional() })),
  'make.import': command(['datasets'], someMedia.extend({ path, videos: path.optional() }), {
    dataPaths: ({ path }) => [path],
  }),
  'make.generate': command(
    ['datasets'],
    someMedia.extend({ tasks: z.array(text).optional(), seed: whole.optional(), person }),
  ),

  /** What came of drafting on this brief, or on any. */
  'make.drafts': query(['datasets', 'curation'], someMedia.extend({ brief: text.optional() })),
  'make.pending': query(['datasets', 'runs', 'curation'], dataset.extend(step.shape)),
  'make.plan': query(
    ['datasets', 'runs', 'curation'],
    dataset.extend({ ...step.shape, model: text.optional(), limit: whole.optional() }),
  ),
  'make.start': command(
    [],
    dataset.extend({
      budget: z.number().positive().optional(),
      ...step.shape,
      model: text.optional(),
      limit: whole.optional(),
      concurrency: whole.min(1).max(512).optional(),
    }),
  ),
};

export interface MediumRow {
  id: number;
  name: string;
  kind: 'video' | 'image';
  missing: boolean;
  gaze: boolean;
  items: number;
}

export interface MediumDetail extends Omit<MediumRow, 'items'>, GazeNotes {
  path: string;
  gazeSource: GazeSource | null;
  items: (Pick<Item, 'id' | 'task' | 'question' | 'media'> & { target?: Box; testPoint: boolean })[];
  records: AspectRecord[];
  /** The model that wrote the records, until a person saves them. */
  recordsBy: string | null;
}

/** What running a generator did to the items. `kept` were edited or reviewed, and so left alone. */
export interface Made {
  added: number;
  changed: number;
  dropped: number;
  kept: number;
}

export interface Generated extends Made {
  /** Questions for each task. An alert is one question, and an item for each test point. */
  tasks: { task: string; questions: number; needs: string }[];
  filtered: { media: string; task: string; filter: string; about: string }[];
}

export interface DraftFlag {
  /** The checker missed the key with the evidence, or found it with nothing. */
  check: 'evidence' | 'blind';
  reason: string;
}

export interface DroppedDraft {
  media: string;
  question: string;
  kind: 'duplicate' | 'incomplete' | 'surplus';
  reason: string;
}

export interface DraftReport {
  /** The videos and pictures that the writer has seen. */
  media: number;
  /** Those that entered the dataset, the flagged ones among them. */
  drafted: number;
  flagged: { item: string; media: string; flags: DraftFlag[] }[];
  dropped: DroppedDraft[];
}

export interface Playable {
  name: string;
  mediaId: number;
}

/** What a table benchmark's questions may be. The facet named `task` is the item's task. */
export interface TableForm {
  kinds: Item['kind'][];
  /** Each with the values that are in use. */
  facets: { name: string; values: string[] }[];
}

export interface MakeAbout {
  format: string;
  media: number;
  mediaKinds: MediumRow['kind'][];
  /** Conflicting sets can be made for it. */
  sets: boolean;
  table: TableForm | null;
}

export interface MakeOutputs {
  'make.create': { name: string };
  'make.about': MakeAbout;
  /** `added` are those of `names` that the dataset did not have. */
  'make.add': { names: string[]; added: string[]; warnings: string[] };
  'make.remove': { id: number; summary: string };
  'make.media': Page<MediumRow>;
  'make.medium': MediumDetail;
  'make.item': { items: string[]; change: number };
  'make.open': Playable;
  'make.preview': Playable[];
  'make.set': { videos: { name: string; path: string }[] };
  'make.records': null;
  'make.captioning': Made;
  'make.fixations': {
    videos: { name: string; fixations: number; dark: number; sceneChange: number; episodes: number; kept: number }[];
    /** Among them, why a video has no episode. */
    warnings: string[];
    failures: string[];
  };
  'make.episode': { id: number | null };
  'make.action': null;
  /** `missing` counts the videos that episodes were read for, and whose files are not at hand. */
  'make.import': {
    kind: 'episodes' | 'actions' | 'records';
    rows: number;
    videos: number;
    missing?: number;
    faults: string[];
  };
  'make.generate': Generated;
  'make.drafts': DraftReport;
  /** `waiting` says why other work cannot be done yet. */
  'make.pending': { jobs: number; calls: number; waiting: string | null };
  'make.plan': WorkPlan & { waiting: string | null };
  'make.start': { run: number | null; waiting: string | null };
}
