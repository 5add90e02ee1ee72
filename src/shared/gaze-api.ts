// The API's part for gaze, and for a person who answers questions.
import { z } from 'zod';
import type { Page } from './datasets';
import type { Fixation, GazeTrack } from './gaze';
import type { Item, MediaIds } from './items';
import { command, query } from './method';
import type { Outcome } from './outcomes';
import { force, type GazeSource, gazeSourceSchema, ringSchema } from './requests';

const text = z.string().min(1);
const id = z.number().int();
const positive = z.number().positive();
const ring = ringSchema.optional();
const person = z.object({ dataset: text, person: z.string().trim().min(1).max(80) });
const gazePath = ({ source }: { source: GazeSource | null }) => (source ? [source.path] : []);

export const gazeMethods = {
  'gaze.videos': query(['datasets'], z.object({ dataset: text, offset: id.min(0), limit: id.min(1).max(1000) })),
  'gaze.video': query(['datasets', 'runs'], z.object({ dataset: text, media: id, run: id.optional() })),
  /** With `source`, a preview of settings that are not saved. */
  'gaze.track': query(['datasets'], z.object({ media: id, source: gazeSourceSchema.optional() })),
  'gaze.columns': query(['datasets'], z.object({ path: text })),
  'gaze.attach': command(['datasets'], z.object({ dataset: text, media: id, source: gazeSourceSchema.nullable() }), {
    dataPaths: gazePath,
  }),
  'gaze.render': command(
    [],
    z.object({
      video: text,
      source: gazeSourceSchema,
      out: text,
      force,
      ring,
      start: z.number().min(0).optional(),
      end: positive.optional(),
    }),
    { task: 'render', dataPaths: gazePath },
  ),
  'gaze.renderDataset': command(
    ['datasets'],
    z.object({ dataset: text, media: id.optional(), out: text.optional(), ring }),
    { task: 'render' },
  ),
  'gaze.fixations': query(
    ['datasets'],
    z.object({
      source: gazeSourceSchema,
      video: text.optional(),
      radius: positive.optional(),
      minSeconds: positive.optional(),
      blinkSeconds: positive.optional(),
    }),
    { dataPaths: gazePath },
  ),
  'quiz.next': query(['datasets', 'runs'], person.extend({ task: text.optional() })),
  'quiz.answer': command(['runs'], person.extend({ item: text, reply: text, seconds: z.number().min(0) })),
};

export interface TimedItem {
  id: string;
  task: string;
  question: string;
  start: number;
  end: number | null;
  testPoint: boolean;
  outcome: Outcome | null;
}

export interface GazeOutputs {
  'gaze.videos': Page<{ id: number; name: string; missing: boolean; gaze: boolean; overlayVideo: boolean }>;
  'gaze.video': { name: string; source: GazeSource | null; items: TimedItem[] };
  'gaze.track': GazeTrack | null;
  'gaze.columns': string[];
  'gaze.attach': null;
  'gaze.render': { file: string; warnings: string[] };
  'gaze.renderDataset': { files: string[]; skipped: number; warnings: string[]; failures: string[] };
  'gaze.fixations': { format: string; samples: number; valid: number; fixations: Fixation[]; warnings: string[] };
  /** The item comes without its key. */
  'quiz.next': {
    next:
      | ({ item: Pick<Item, 'id' | 'task' | 'kind' | 'question' | 'options' | 'media' | 'moreMedia'> } & MediaIds)
      | null;
    answered: number;
    left: number;
    /** Those that are not asked, as the person has been shown their keys. */
    known: number;
    run: number | null;
  };
  'quiz.answer': null;
}
