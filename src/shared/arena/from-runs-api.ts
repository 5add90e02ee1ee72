import { z } from 'zod';
import { command, long, query } from '../method';
import { runRef } from '../requests';
import type { ArenaSummary } from './api';

const request = z.object({
  runs: z.array(runRef).min(2),
  /** A new arena, or one to add to. */
  name: z.string().trim().min(1),
  /** Only where the two runs gave different answers. */
  disagree: z.boolean().optional(),
});

export const fromRunsMethods = {
  'arena.planFromRuns': long(query(['datasets', 'runs', 'arena'], request)),
  'arena.fromRuns': long(command(['datasets', 'arena'], request)),
};

export interface BattlesFromRuns {
  /** Each run's name on the board. */
  contestants: { run: number; name: string }[];
  /** All that these runs give, of which `added` are new to the arena. */
  battles: number;
  added: number;
  warnings: string[];
}

export interface FromRunsOutputs {
  'arena.planFromRuns': BattlesFromRuns;
  'arena.fromRuns': BattlesFromRuns & { arena: ArenaSummary };
}
