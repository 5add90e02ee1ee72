import { z } from 'zod';
import { READERS } from './outcomes';
import { runRef } from './requests';
import type { PairedTask, SettingDifference } from './stats/compare';

export const compareInputs = {
  'runs.compare': z.object({ a: runRef, b: runRef, reader: z.enum(READERS).optional() }),
};

export interface Comparison {
  a: string;
  b: string;
  tasks: Record<string, PairedTask>;
  settings: SettingDifference[];
}

export interface CompareOutputs {
  'runs.compare': Comparison;
}
