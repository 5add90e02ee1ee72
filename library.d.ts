/** The options are the flags of `framejudge run`, in camel case. Any other is refused. */
export interface EvaluateOptions {
  /** A dataset's name in the workspace, or a path that is imported first. */
  dataset: string;
  /** These two default to the config's `defaults`. A null judge means none. */
  model?: string;
  judge?: string | null;
  /** The same as `judge`. */
  judgeModel?: string;
  workspace?: string;
  config?: string;
  /** Where to look for the media. */
  videos?: string;
  /** A benchmark's id, or the path of a benchmark file. */
  benchmark?: string;
  /** For a question file that is not UTF-8, or whose numbered answers leave their counting in doubt. */
  encoding?: string;
  answerIs?: 'letter' | 'index0' | 'index1' | 'text' | 'number' | 'spans' | 'box';
  /** Which column of a table holds each field, such as `{ media: 'clip', options: ['a', 'b'] }`. */
  map?: Record<string, string | string[]>;
  /** Checks and estimates the run, and sends nothing. */
  dryRun?: boolean;
  tasks?: string[];
  start?: number;
  /** 0 only checks the config and the data. */
  limit?: number;
  indices?: number[];
  available?: boolean;
  /** One part of the run, by whole videos, such as `2/4`. */
  shard?: string;
  concurrency?: number;
  frames?: number;
  maxSide?: number;
  reader?: 'robust' | 'official';
  fresh?: boolean;
  /** Whether a local server that moved to another port has the same weights, where it does not say so itself. */
  sameModel?: boolean;
  spacing?: 'even' | 'recent';
  shuffle?: boolean;
  subtitles?: boolean;
  /** A system prompt, in place of the model's. An empty one sends none. */
  system?: string;
  /** The path of a template with `{question}`, or a path for each task or kind of question, with `default` for the rest. */
  prompt?: string | Record<string, string>;
  /** The same as texts. Null leaves out the model's templates. */
  template?: string | Record<string, string> | null;
  /** The name of the run's row. */
  label?: string;
  gaze?: boolean;
  alert?: 'seen' | 'now';
  mode?: 'standard' | 'crop-black' | 'text-only';
  tools?: boolean;
  multipleChoice?: boolean;
  maxNullRetries?: number;
  dataFormat?: 'local' | 'url' | 'file';
  allowRemoteImages?: boolean;
  /** Agrees to download the questions and media that a benchmark's id or an address needs. */
  download?: boolean;
  /** In dollars. */
  budget?: number;
  /** Go through the provider's batch service. The call waits for the results, and the same call again collects them. */
  batch?: boolean;
  /** Where to write a log folder. Without it, none is written. */
  logDir?: string;
  /** Lets the log folder take the place of other files with its names. */
  force?: boolean;
  /** Pauses the run, and `evaluate` then rejects. The same call again resumes. */
  signal?: AbortSignal;
  /** Gets each sample's result line as it finishes. */
  onSample?(line: string): void;
}

export interface TaskScore {
  total: number;
  correct: number;
  matched: number;
  unread: number;
  failed: number;
  /** From 0 to 100, with its 95% interval. */
  accuracy: number;
  low: number;
  high: number;
  groups: Record<string, { total: number; correct: number }>;
  /** The rest are for VisualNeedle. */
  match_only?: { correct: number; accuracy: number };
  judge?: { ruled: number; correct: number };
  tools?: { calls: number; refused: number; items: number; by_name: Record<string, number> };
  tokens?: { input: number; output: number };
  target?: { items: number; found: number; never_found: number; found_but_misread: number } | null;
}

/** The score sheet that `framejudge run --json` prints, with a line for each item. */
export interface Evaluation {
  benchmark: string;
  reader: string;
  /** The run's name in the workspace; null where nothing was run. */
  run: string | null;
  tasks: Record<string, TaskScore>;
  /** The run's one figure, and the benchmark's others by name, from 0 to 100. A dry run has none. */
  headline?: number | null;
  metrics?: Record<string, number>;
  /** How many replies this call asked for, and how many were already in the workspace. */
  replies?: { new: number; stored: number };
  /** For a dry run: what is left to do. `cost` is in dollars, and null where a price is unknown. */
  estimate?: {
    requests: number;
    /** Further replies that are in the workspace already. */
    stored: number;
    inputTokens: number;
    outputTokens: number;
    cost: number | null;
    costRange: [low: number, high: number] | null;
  };
  items: { id: string; task: string; read: string | null; outcome: 'correct' | 'wrong' | 'unread' | 'failed' }[];
  /** Faults in the dataset, and what went wrong in the run. */
  warnings: string[];
}

/** Evaluates a model, continuing an earlier run with the same options. Rejects on bad input, or if the run is stopped. */
export function evaluate(options: EvaluateOptions): Promise<Evaluation>;
