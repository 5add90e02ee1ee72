import { z } from 'zod';
import type { Validation } from './findings';
import type { ReviewState } from './review';

const text = z.string().min(1);
const dataset = z.object({ dataset: text });

export const curationInputs = {
  'curation.datasets': z.object({}),
  'curation.validate': dataset,
};

/** Read from counts that are kept up to date, so it costs the same for any number of items. */
export interface CuratedDataset {
  name: string;
  benchmark: string;
  benchmarkTitle: string;
  items: number;
  states: Record<ReviewState, number>;
  tasks: string[];
  groups: string[];
  /** What an undo would take back. */
  lastChange: string | null;
}

export interface CurationOutputs {
  'curation.datasets': CuratedDataset[];
  'curation.validate': Validation;
}
