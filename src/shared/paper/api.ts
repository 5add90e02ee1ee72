// The API of figures and tables for a paper.
import { z } from 'zod';
import { command, long, query } from '../method';
import { READERS } from '../outcomes';
import { force, runRef } from '../requests';
import { FIGURE_FORMATS, type FigureFacts, type FigureItem, MOST_FRAMES } from './figure';
import { GRID_PARTS, type Grid } from './grid';

const text = z.string().min(1);
const runs = z.object({ runs: z.array(runRef).min(1, 'Name at least one run.'), reader: z.enum(READERS).optional() });
/** The file's ending gives the format. */
const output = { out: text, force };

const grid = runs.extend({
  by: z.array(z.enum(GRID_PARTS)).optional(),
  /** Marks the figures that a paired test cannot tell from the best. */
  ties: z.boolean().optional(),
});

const figure = runs.extend({
  /** Left out, those that are starred in any of the runs. */
  items: z.array(text).min(1).optional(),
  /** `column`, `page`, or a length such as `5.5in`. */
  width: text.optional(),
  frames: z.number().int().min(1).max(MOST_FRAMES).optional(),
  /** The times of the frames, by `FrameChoice.key`. Those under the empty key are for every other video. */
  at: z.record(z.string(), z.array(z.number().nonnegative()).min(1).max(MOST_FRAMES)).optional(),
  /** Shows each reply in the model's own words, and not as it was read. */
  replies: z.boolean().optional(),
  lines: z.number().int().min(1).max(100).optional(),
  /** False leaves out the other half of a conflicting pair. */
  pair: z.boolean().optional(),
  /** A font file, and another for bold. */
  fonts: z.array(text).max(2).optional(),
});

export const paperMethods = {
  /** The starred items, and `item`. */
  'paper.items': query(['datasets', 'runs'], runs.extend({ item: text.optional() })),
  // No topic: a run that is under way would have it drawn again at each reply.
  'paper.figure': query([], figure.extend({ format: z.enum(FIGURE_FORMATS) })),
  'paper.saveFigure': command([], figure.extend(output)),
  'paper.table': long(query(['datasets', 'runs'], grid)),
  'paper.saveTable': command(
    [],
    grid.extend({
      ...output,
      decimals: z.number().int().min(0).max(4).optional(),
      intervals: z.boolean().optional(),
      transpose: z.boolean().optional(),
    }),
  ),
};

export interface PaperOutputs {
  'paper.items': (FigureItem & { isStarred: boolean })[];
  'paper.figure': FigureFacts & { base64: string };
  'paper.saveFigure': FigureFacts & { file: string };
  'paper.table': Grid;
  'paper.saveTable': { file: string };
}
