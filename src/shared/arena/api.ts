// The arena's part of the API.

import { z } from 'zod';
import type { Page } from '../datasets';
import type { Problem } from '../errors';
import type { Finding } from '../items';
import { command, long, query } from '../method';
import { BOARDS, type BoardName, type Standings, type Verdicts } from '../ratings/board';
import { RATING_VIEWS } from '../ratings/tables';
import { force } from '../requests';
import type { WorkPlan } from '../work';
import type { ArenaClip } from './clips';
import type { Merge, MergeChanges } from './merge';
import type { Reliability } from './reliability';
import type { ArenaQuestion, Critique, Cue, Evolution, EvolutionStatus, Fault, Side, Vote, Winner } from './types';

const text = z.string().min(1);
const id = z.number().int();
const positive = id.min(1);
const arena = z.object({ arena: text });
const page = { offset: id.min(0), limit: id.min(1).max(1000) };
/** The name of the person at the keyboard. */
const judge = z.string().trim().min(1, 'Give your name, which is saved with each vote.').max(80);
const asJudge = arena.extend({ judge });
const choice = z.enum(['left', 'right', 'tie', 'bad']);
export const voteChoice = z.enum([...choice.options, 'skip']);
const someSides = z.object({ a: z.string(), b: z.string() }).partial();
/** Only what was changed, on the sides that the person is shown. */
const editsSchema = z.object({ question: z.string().trim(), faults: someSides, weaknesses: someSides }).partial();
export type EvolutionEdits = z.infer<typeof editsSchema>;
/** What goes with a vote. */
export const marksSchema = z.object({
  criteria: z.record(text, choice).optional(),
  scales: z
    .record(
      text,
      z
        .object({ left: positive.optional(), right: positive.optional(), points: id.min(2) })
        .refine(
          ({ left = 1, right = 1, points }) => Math.max(left, right) <= points,
          'A rating lies outside its scale.',
        ),
    )
    .optional(),
  note: z.string().optional(),
  faults: z.array(z.object({ side: z.enum(['left', 'right']), text })).optional(),
});
export type Marks = z.infer<typeof marksSchema>;
const draw = { model: text, count: positive, seed: id };

export const ARENA_STEPS = ['simulate', 'answer', 'judge', 'evolve'] as const;
export type ArenaStep = (typeof ARENA_STEPS)[number];

const stepSchema = arena.extend({
  step: z.enum(ARENA_STEPS),
  /** Contestants, a judge or an examiner. Left out: those that owe answers, or the config's judge. */
  models: z.array(text).optional(),
  /** For `answer`: first make a battle of every pair of `models` on every first-round question. */
  pair: z.boolean().optional(),
  battles: z.array(id).optional(),
  limit: positive.optional(),
  frames: positive.max(2048).optional(),
  concurrency: positive.max(512).optional(),
  singleOrder: z.boolean().optional(),
  /** What each model may spend on it, in dollars. */
  budget: z.number().positive().optional(),
  batch: z.boolean().optional(),
});
export type StepRequest = z.infer<typeof stepSchema>;

const rated = z.object({
  paths: z.array(text).min(1, 'Name a battle file, a vote file or an arena.'),
  /** Those of `paths` whose votes are a model judge's. */
  modelVotes: z.array(text).optional(),
  board: z.enum(BOARDS).optional(),
  judge: text.optional(),
  length: z.number().optional(),
  topic: text.optional(),
  round: id.optional(),
  controlStyle: z.boolean().optional(),
  blindOnly: z.boolean().optional(),
});
const ratedPaths = ({ paths }: { paths: string[] }) => paths;

export const arenaMethods = {
  'arena.list': query(['datasets', 'runs', 'arena'], z.object({})),
  'arena.import': long(
    command(
      ['datasets'],
      z.object({
        path: text,
        name: text.optional(),
        videos: text.optional(),
        force,
        modelJudge: text.optional(),
        /** Says what it would do, and stores nothing. */
        dryRun: z.boolean().optional(),
        /** Asks before it changes an arena that exists. */
        confirm: z.boolean().optional(),
        /** Makes a new arena, whatever the source has in common with others. */
        separate: z.boolean().optional(),
      }),
      { task: 'import', dataPaths: ({ path }) => [path] },
    ),
  ),
  'arena.merges': query(['datasets', 'runs', 'arena'], arena),
  /** Only the newest can be undone. */
  'arena.undoMerge': command(['datasets'], arena.extend({ merge: id.optional() })),
  'arena.link': command(['datasets'], arena.extend({ path: text, force }), { task: 'relink' }),
  'arena.videos': query(['datasets', 'runs', 'arena'], arena.extend(page)),
  'arena.video': query(['datasets', 'runs', 'arena'], arena.extend({ video: text })),
  'arena.ask': command(
    ['arena'],
    arena.extend({
      video: text,
      persona: z.string().trim(),
      question: z.string().trim().min(1, 'Write a question.'),
      author: text.nullish(),
      /** Of a removed question that is being put back. */
      qid: z.string().optional(),
    }),
  ),
  'arena.unask': command(['arena'], arena.extend({ question: id })),
  /** With `sample`, for the answers to that many battles that are yet to be drawn. */
  'arena.plan': query(
    ['datasets', 'runs', 'arena'],
    stepSchema.extend({ sample: z.object({ count: positive, seed: id }).optional() }),
  ),
  'arena.start': command(['arena'], stepSchema),
  'arena.sample': command(['arena'], arena.extend(draw)),
  'arena.queue': query(['datasets', 'runs', 'arena'], asJudge.extend({ count: positive.max(10), except: z.array(id) })),
  'arena.vote': command(
    ['arena'],
    asJudge.extend({
      battle: id,
      /** Made once for each showing of a battle, so that a key pressed twice is one vote. */
      ticket: z.uuid(),
      choice: voteChoice,
      seconds: z.number().nonnegative(),
      ...marksSchema.shape,
    }),
  ),
  'arena.undo': command(['arena'], asJudge),
  'arena.battles': query(
    ['datasets', 'runs', 'arena'],
    asJudge.extend({
      ...page,
      show: z.enum(['waiting', 'cut-off', 'inconsistent', 'unread', 'voted', 'evolvable', 'proposed']).optional(),
      model: text.optional(),
      search: z.string().optional(),
    }),
  ),
  'arena.battle': query(['datasets', 'runs', 'arena'], asJudge.extend({ battle: id })),
  /** With no battle, for all of them, which needs `force` if that spoils a vote. */
  'arena.reveal': command(['arena'], asJudge.extend({ battle: id.optional(), force })),
  'arena.decide': command(
    ['arena'],
    arena.extend({
      battle: id,
      judge: judge.optional(),
      /** `save` only stores the edits. `ask` also opens the battle to the examiner, who may have proposed before. */
      decision: z.enum(['accept', 'reject', 'reopen', 'save', 'ask']),
      edits: editsSchema.optional(),
      /** Undoes another person's decision. */
      force,
    }),
  ),
  'arena.gather': command(['arena'], arena.extend({ judge: judge.optional(), battles: z.array(id).optional() })),
  'arena.verdicts': query(['datasets', 'runs', 'arena'], arena),
  'arena.reliability': query(['datasets', 'runs', 'arena'], arena.extend({ person: text.optional() })),
  'arena.export': command(
    [],
    arena.extend({
      format: text,
      out: text,
      force,
      battles: z.array(id).optional(),
      judge: text.optional(),
    }),
  ),
  'arena.sampleFile': command([], z.object({ path: text, out: text, force, ...draw }), {
    dataPaths: ({ path }) => [path],
  }),
  'arena.gatherFile': command([], z.object({ path: text, out: text, force }), { dataPaths: ({ path }) => [path] }),
  'arena.rate': long(query(['datasets', 'runs', 'arena'], rated, { dataPaths: ratedPaths })),
  'arena.rateToFile': long(
    command([], rated.extend({ out: text, view: z.enum(RATING_VIEWS).optional(), force }), { dataPaths: ratedPaths }),
  ),
};

/** Counts only: the judging screen gets this, and must learn no model's name. */
export interface ArenaSummary {
  name: string;
  source: string;
  videos: number;
  missing: number;
  questions: number;
  /** Questions that have no battle. */
  unpaired: number;
  battles: number;
  /** Battles that lack an answer. */
  waiting: number;
  /** Answers that ended at the token limit. */
  cutOff: number;
  votes: number;
  modelVerdicts: number;
  unread: number;
  proposed: number;
}

export interface ArenaImport {
  arena: ArenaSummary;
  /** The battles that the source holds, new or known. */
  battles: number[];
  added: { videos: number; battles: number; votes: number };
  changes: MergeChanges;
  /** The import makes the arena. */
  isNew: boolean;
  /** What to undo. Null for a new arena, a dry run, or an import that changed nothing. */
  merge: number | null;
  findings: Finding[];
}

export interface ArenaVideo extends Partial<ArenaClip> {
  name: string;
  mediaId: number;
  subtitles: Cue[];
  warning?: Problem;
}

/** All that a person is sent before voting. */
export interface BlindBattle {
  id: number;
  video: ArenaVideo;
  persona: string;
  question: string;
  round: number;
  left: string;
  right: string;
  /** On the sides as shown. */
  cutOff: Side[];
  /** False if this person has been shown the author of either answer. */
  blind: boolean;
}

/** Where a model's call for a battle stands, while it has brought no result. */
export type CallState = { status: 'running' } | { status: 'failed'; error: string };

export interface Names {
  left: string;
  right: string;
}

export interface BattleRow {
  id: number;
  question: string;
  video: string;
  round: number;
  waiting: boolean;
  /** A call has failed: to the examiner, or for an answer here or in the next round. */
  failed: boolean;
  /** Only once this person has been shown them. */
  models: Record<Side, string> | null;
  evolution: EvolutionStatus | null;
}

/** Every side in it is the side on which this person sees that answer, here and when judging. */
export interface BattleDetail extends ArenaQuestion {
  id: number;
  video: ArenaVideo;
  /** Until this person has been shown the names, they are masked, and neither is given without the other. */
  answers: Record<Side, string | null>;
  cutOff: Side[];
  waiting: boolean;
  answering?: CallState;
  examining?: CallState;
  models: Record<Side, string> | null;
  /** Only once this person has voted, or has been shown the names. */
  votes: Vote[] | null;
  /** How many battles that this person has yet to judge would not be blind once they saw these names. */
  spoils: number;
  markedFaults: Fault[];
  /** What the Evolve form starts from. */
  critique: Critique;
  evolution: Omit<Evolution, keyof Critique | 'given' | 'response'> | null;
  /** From the first round to the latest. */
  lineage: {
    id: number;
    round: number;
    question: string;
    difficulty: number | null;
    waiting: boolean;
    failed: boolean;
  }[];
}

export interface RatingsReport extends Standings {
  board: BoardName;
  reliability: Reliability;
  warnings: string[];
}

export interface ArenaOutputs {
  'arena.list': ArenaSummary[];
  'arena.import': ArenaImport;
  'arena.merges': Merge[];
  'arena.undoMerge': { path: string; kept: number };
  'arena.link': { found: number; missing: number };
  'arena.videos': Page<{ name: string; questions: number; missing: boolean; subtitles: boolean; topic: string | null }>;
  'arena.video': {
    video: ArenaVideo;
    questions: (ArenaQuestion & { id: number; author: string | null; battles: number })[];
  };
  'arena.ask': { id: number };
  'arena.unask': ArenaQuestion & { author: string | null };
  'arena.plan': WorkPlan;
  'arena.start': { runs: number[]; notes: string[] };
  /** `battles` are all that were drawn, of which `added` are new. */
  'arena.sample': { battles: number[]; added: number };
  'arena.queue': { battles: BlindBattle[]; left: number; voted: number };
  /** `winner` is on the sides as shown, and null for a skip. The names wait for `waitsFor` more votes; with none, there are none to show. */
  'arena.vote': { winner: Winner | null; names: Names | null; waitsFor: number; blind: boolean };
  'arena.undo': { battle: BlindBattle | null; marks: Marks };
  'arena.battles': Page<BattleRow>;
  'arena.battle': BattleDetail;
  /** `spoiled` are the battles yet to be judged that are no longer blind. */
  'arena.reveal': { names: Names | null; spoiled: number[] };
  'arena.decide': { battle: number | null };
  /** The new battles, and those that they were evolved from. */
  'arena.gather': { battles: number[]; parents: number[] };
  'arena.verdicts': Verdicts;
  'arena.reliability': Reliability;
  'arena.export': { files: string[]; records: number; warnings: string[] };
  'arena.sampleFile': { file: string; battles: number; warnings: string[] };
  'arena.gatherFile': { file: string; battles: number; warnings: string[] };
  'arena.rate': RatingsReport;
  'arena.rateToFile': RatingsReport & { file: string };
}
