// The API of figures and tables for a paper.
import { z } from 'zod';
import { command, query } from '../method';
import { READERS } from '../outcomes';
import { force, runRef } from '../requests';
import { GRID_PARTS, type Grid } from './grid';

const text = z.string().min(1);
const runs = z.object({ runs: z.array(runRef).min(1, 'Name at least one run.'), reader: z.enum(READERS).optional() });
/** The file's ending gives the format. */
const output = { out: text, force };

const grid = runs.extend({ by: z.array(z.enum(GRID_PARTS)).optional() });

export const paperMethods = {
  'paper.table': query(['datasets', 'runs'], grid),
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
  'paper.table': Grid;
  'paper.saveTable': { file: string };
}
