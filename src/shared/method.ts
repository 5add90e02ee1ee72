// How a method of the API is declared: its input's schema, and the topics that it reads or changes.
import type { z } from 'zod';
import type { TaskKind } from './tasks';

/** `workspace` says that it was restored, after which an id may stand for something else. */
export const TOPICS = ['workspace', 'backups', 'datasets', 'runs', 'models', 'arena', 'curation'] as const;
export type Topic = (typeof TOPICS)[number];

interface MethodOptions<Schema extends z.ZodType> {
  /** Set for a call that may take long: it reports its progress under this kind, and can be cancelled. */
  task?: TaskKind;
  /** The user's data files among its input. `--encoding NAME` is for these. */
  dataPaths?(input: z.output<Schema>): string[];
}

export interface MethodSpec<Schema extends z.ZodType = z.ZodType> extends MethodOptions<Schema> {
  input: Schema;
  reads?: Topic[];
  changes?: Topic[];
  long?: true;
}

/** A method that only reads. A screen that shows its answer asks again when one of `reads` changes. */
export const query = <Schema extends z.ZodType>(
  reads: Topic[],
  input: Schema,
  options?: MethodOptions<Schema>,
): MethodSpec<Schema> => ({ input, reads, ...options });

/** A method that acts. Every window then hears of `changes`. The engine announces a run in progress by itself. */
export const command = <Schema extends z.ZodType>(
  changes: Topic[],
  input: Schema,
  options?: MethodOptions<Schema>,
): MethodSpec<Schema> => ({ input, changes, ...options });

/** For a method that computes on whole runs or files, and needs no typed key or running work. A second core may answer it. */
export const long = <Schema extends z.ZodType>(spec: MethodSpec<Schema>): MethodSpec<Schema> => ({
  ...spec,
  long: true,
});
