// The arena's part of the API.

import { z } from 'zod';
import type { Page } from '../datasets';
import type { Finding } from '../items';
import { BOARDS, type BoardName, type Verdicts } from '../ratings/board';
import type { Rating } from '../ratings/bradley-terry';
import { force } from '../requests';
import type { RunPlan } from '../runs';
import type { WorkProgress } from '../work';
import type { Reliability } from './reliability';
import {
  type ArenaQuestion,
  CRITERIA,
  type Cue,
  type Evolution,
  type EvolutionStatus,
  type Fault,
  type Side,
  type Vote,
  type Winner,
} from './types';

const text = z.string().min(1);
const id = z.number().int();
const positive = id.min(1);
const arena = z.object({ arena: text });
const page = { offset: id.min(0), limit: id.min(1).max(1000) };
/** The name of the person at the keyboard. */
const judge = z.string().trim().min(1, 'Give your name, which is saved with each vote.').max(80);
const asJudge = arena.extend({ judge });
const choice = z.enum(['left', 'right', 'tie', 'bad']);
const sides = z.object({ a: z.string(), b: z.string() });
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
});
export type StepRequest = z.infer<typeof stepSchema>;

export const arenaInputs = {
  'arena.list': z.object({}),
  'arena.import': z.object({
    path: text,
    name: text.optional(),
    videos: text.optional(),
    force,
    modelJudge: text.optional(),
  }),
  'arena.link': arena.extend({ path: text, force }),
  'arena.videos': arena.extend(page),
  'arena.video': arena.extend({ video: text }),
  'arena.ask': arena.extend({
    video: text,
    persona: z.string().trim(),
    question: z.string().trim().min(1, 'Write a question.'),
  }),
  'arena.unask': arena.extend({ question: id }),
  /** With `sample`, for the answers to that many battles that are yet to be drawn. */
  'arena.plan': stepSchema.extend({ sample: positive.optional() }),
  'arena.start': stepSchema,
  'arena.work': arena,
  'arena.control': z.object({ run: id, action: z.enum(['pause', 'cancel', 'resume']) }),
  'arena.wait': z.object({ run: id }),
  'arena.sample': arena.extend(draw),
  'arena.queue': asJudge.extend({ count: positive.max(10), except: z.array(id) }),
  'arena.vote': asJudge.extend({
    battle: id,
    /** Made once for each showing of a battle, so that a key pressed twice is one vote. */
    ticket: z.uuid(),
    choice: z.enum([...choice.options, 'skip']),
    seconds: z.number().nonnegative(),
    criteria: z.partialRecord(z.enum(CRITERIA), choice).optional(),
    note: z.string().optional(),
    faults: z.array(z.object({ side: z.enum(['left', 'right']), text })).optional(),
  }),
  'arena.undo': asJudge,
  'arena.battles': asJudge.extend({
    ...page,
    show: z.enum(['waiting', 'inconsistent', 'unread', 'voted', 'evolvable', 'proposed']).optional(),
    model: text.optional(),
    search: z.string().optional(),
  }),
  'arena.battle': asJudge.extend({ battle: id }),
  'arena.reveal': asJudge.extend({ battle: id }),
  'arena.decide': arena.extend({
    battle: id,
    decision: z.enum(['accept', 'reject', 'reopen']),
    edits: z.object({ question: z.string().trim(), faults: sides, weaknesses: sides }).optional(),
  }),
  'arena.gather': arena.extend({ battles: z.array(id).optional() }),
  'arena.verdicts': arena,
  'arena.reliability': arena.extend({ person: text.optional() }),
  'arena.export': arena.extend({
    format: text,
    out: text,
    force,
    battles: z.array(id).optional(),
    judge: text.optional(),
  }),
  'arena.sampleFile': z.object({ path: text, out: text, force, ...draw }),
  'arena.gatherFile': z.object({ path: text, out: text, force }),
  'arena.rate': z.object({
    paths: z.array(text).min(1, 'Name a battle file, a vote file or an arena.'),
    board: z.enum(BOARDS).optional(),
    length: z.number().optional(),
    topic: text.optional(),
    round: id.optional(),
    controlStyle: z.boolean().optional(),
    blindOnly: z.boolean().optional(),
  }),
};

/** Counts only: the judging screen gets this, and must learn no model's name. */
export interface ArenaSummary {
  name: string;
  source: string;
  videos: number;
  missing: number;
  questions: number;
  battles: number;
  /** Battles that lack an answer. */
  waiting: number;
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
  findings: Finding[];
}

export interface ArenaVideo {
  name: string;
  mediaId: number;
  subtitles: Cue[];
  warning?: string;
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
  /** False if this person has seen the names. */
  blind: boolean;
}

export interface BattleRow {
  id: number;
  question: string;
  video: string;
  round: number;
  waiting: boolean;
  /** Only once this person has seen them. */
  models: Record<Side, string> | null;
  evolution: EvolutionStatus | null;
}

export interface BattleDetail extends ArenaQuestion {
  id: number;
  video: ArenaVideo;
  /** Masked, until this person has seen the names. */
  answers: Record<Side, string | null>;
  revealed: { models: Record<Side, string>; votes: Vote[] } | null;
  markedFaults: Fault[];
  evolution: Evolution | null;
  /** From the first round to the latest. */
  lineage: { id: number; round: number; question: string; difficulty: number | null; waiting: boolean }[];
}

export interface WorkSummary extends WorkProgress {
  step: ArenaStep;
}

export interface RatingsReport {
  board: BoardName;
  battles: number;
  unread: number;
  models: Rating[];
  reliability: Reliability;
  warnings: string[];
}

export interface ArenaOutputs {
  'arena.list': ArenaSummary[];
  'arena.import': ArenaImport;
  'arena.link': { found: number; missing: number };
  'arena.videos': Page<{ name: string; questions: number; missing: boolean; subtitles: boolean; topic: string | null }>;
  'arena.video': {
    video: ArenaVideo;
    questions: (ArenaQuestion & { id: number; author: string | null; battles: number })[];
  };
  'arena.ask': { id: number };
  'arena.unask': null;
  'arena.plan': Pick<RunPlan, 'estimate' | 'warnings'>;
  'arena.start': { runs: number[]; notes: string[] };
  'arena.work': WorkSummary[];
  'arena.control': null;
  'arena.wait': WorkSummary;
  'arena.sample': { battles: number[] };
  'arena.queue': { battles: BlindBattle[]; left: number; voted: number };
  'arena.vote': { winner: Winner | null; names: { left: string; right: string } | null; blind: boolean };
  'arena.undo': { battle: BlindBattle | null };
  'arena.battles': Page<BattleRow>;
  'arena.battle': BattleDetail;
  'arena.reveal': null;
  'arena.decide': { battle: number | null };
  'arena.gather': { battles: number[] };
  'arena.verdicts': Verdicts;
  'arena.reliability': Reliability;
  'arena.export': { files: string[]; records: number; warnings: string[] };
  'arena.sampleFile': { file: string; battles: number; warnings: string[] };
  'arena.gatherFile': { file: string; battles: number; warnings: string[] };
  'arena.rate': RatingsReport;
}
