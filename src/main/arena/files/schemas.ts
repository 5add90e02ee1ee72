// FrameJudge's own fields in a battle file.
import { z } from 'zod';
import { studySchema } from '../../../shared/arena/study-api';
import {
  type ArenaContents,
  CRITERIA,
  EVOLUTION_STATUSES,
  type Evolution,
  type Vote,
} from '../../../shared/arena/types';

const winner = z.enum(['a', 'b', 'tie', 'bad']);
const side = z.enum(['a', 'b']);
const sides = z.object({ a: z.string(), b: z.string() });
const status = z.enum(EVOLUTION_STATUSES);
const time = z.number().int().nonnegative();
const difficulty = z.partialRecord(z.enum([...CRITERIA, 'Overall']), z.number());

const rating = z.number().int().min(1).optional();
const scaleSchema = z
  .object({ a: rating, b: rating, points: z.number().int().min(2) })
  .refine(({ a = 1, b = 1, points }) => Math.max(a, b) <= points);

export const voteSchema: z.ZodType<Vote> = z.object({
  uid: z.string(),
  judge: z.string(),
  kind: z.enum(['person', 'model']),
  winner: winner.nullable(),
  swapped: z.boolean(),
  blind: z.boolean(),
  undone: z.boolean(),
  time,
  detail: z.object({
    seconds: z.number().optional(),
    criteria: z.record(z.string(), winner).optional(),
    scales: z.record(z.string(), scaleSchema).optional(),
    note: z.string().optional(),
    faults: z.array(z.object({ side, text: z.string() })).optional(),
    namesHeld: z.boolean().optional(),
    response: z.string().optional(),
    sections: z.record(z.string(), z.string()).optional(),
  }),
});

export const evolutionSchema: z.ZodType<Evolution> = z.object({
  status,
  examiner: z.string().nullable(),
  faults: sides,
  weaknesses: sides,
  question: z.string(),
  proposed: z.string().optional(),
  difficulty: z.object({ old: difficulty, new: difficulty }).optional(),
  response: z.string().optional(),
  given: z.object({ faults: sides, weaknesses: sides }).optional(),
  earlier: z.array(z.string()).optional(),
  withdrawn: z.array(z.string()).optional(),
  decision: z.object({ by: z.string().optional(), from: status }).optional(),
});

export const votesSchema = z.array(voteSchema);
export const cutOffSchema = z.array(side);
export const shownSchema = z.array(z.object({ person: z.string(), model: z.string(), time }));

export const contentsSchema: z.ZodType<ArenaContents> = z.object({
  videos: z.array(z.object({ name: z.string().min(1), length: z.number().optional(), topic: z.string().optional() })),
  questions: z.array(
    z.object({
      videoId: z.string(),
      qid: z.string(),
      persona: z.string(),
      question: z.string(),
      round: z.number().int().nonnegative(),
      author: z.string().nullable(),
    }),
  ),
  study: studySchema.optional(),
});
