import type { BatchOffer, Waiting } from './batches';
import type { CallRecord, RecordedVerdict } from './calls';
import type { BenchmarkTraits } from './datasets';
import type { DownloadPlan, DownloadProgress } from './downloads';
import type { ErrorCode } from './errors';
import type { Finding, Item, MediaIds } from './items';
import type { ShownLabel } from './labels';
import type { Attempt, Outcome, ReaderName, Score } from './outcomes';
import type { Place } from './places';
import type { BenchmarkOptions, PROMPT_SOURCES, Ring, Selection } from './requests';
import type { Condition, SearchSettings, Trace } from './search';
import type { Metric } from './stats/metrics';
import type { Tally } from './stats/scores';
import { count, dollars } from './text';

export const DEFAULT_FRAMES = 8;
export const DEFAULT_FRAME_SIDE = 768;
export const DEFAULT_PICTURE_SIDE = 2048;

/** Everything about a model that can change its replies. Never its key. */
export interface ModelIdentity {
  type: string;
  model: string;
  server?: string;
  parameters?: Record<string, unknown>;
  /** Set once other weights or code have been seen behind the same settings. */
  revision?: string;
}

export interface PromptFile {
  text: string;
  hash: string;
  source: (typeof PROMPT_SOURCES)[number];
}

/** Such as `ffmpeg: 7.1`. */
export type Versions = Record<string, string>;

/** Where a shard's model or judge was called, and digests of what its files or its server told of its weights. */
export interface MergedModel {
  name: string;
  server?: string;
  facts: Record<string, string>;
}

export interface RunOrigin {
  merge?: { shards: number; models: MergedModel[] };
  bundle?: { file: string; versions: Versions };
  /** It was made afresh to repeat another run. */
  reproduces?: { run: number; versions: { original: Versions; now: Versions } };
}

/** What a run was asked to do. Two requests with equal settings are one run. */
export interface RunSettings {
  model: ModelIdentity;
  selection: Selection;
  /** Absent for imported results that do not say. */
  sampling?: {
    frames: number;
    frameSide: number;
    pictureSide: number;
    perSecond?: boolean;
    subtitles?: boolean;
    spacing?: 'recent';
    shuffle?: true;
    /** With it, `frames` is the most that a video gets. */
    fps?: number;
    timestamps?: true;
  };
  /** Present where frames carry the gaze overlay. */
  gaze?: { ring: Ring; overlayVideos?: string };
  /** The benchmark's own options, where they are not at their defaults. */
  options?: BenchmarkOptions;
  /** No picture or frame goes to the model or the judge. */
  textOnly?: true;
  /** Each answer is the likeliest option, and none is generated. */
  likelihood?: true;
  /** How many times each item is asked, where that is more than once. */
  repeats?: number;
  /** For the model. A run on a sample gives it the sample's seed. */
  seed?: number;
  /** A choice question is right only under every rotation of its options. */
  circular?: true;
  /** The training step of the model's weights. */
  step?: number;
  search?: SearchSettings;
  /** Absent where pictures are embedded in the request. */
  delivery?: 'url' | 'file';
  /** What the user allows. It moves no score, so a later request may change it. */
  allowed?: {
    remoteImages?: boolean;
    budget?: number /** By earlier batches of work, which the budget does not cover. */;
    spentBefore?: number;
    /** Calls go through the provider's batch service. */
    batch?: boolean;
  };
  /** The user's name for the run's row. A later request may change it, unless the run has a step. */
  label?: string;
  /** No part of its identity. */
  origin?: RunOrigin;
  /** The prompt files by name, with any `system` prompt and templates. */
  prompts: Record<string, PromptFile>;
}

/** What a run withholds from its model, if anything. */
export function conditionOf({ textOnly, search, sampling }: RunSettings): Condition | 'shuffled' {
  if (textOnly) return 'text-only';
  if (sampling?.shuffle) return 'shuffled';
  if (search && !search.tools) return 'no-tools';
  return search?.tools?.black ? 'crop-black' : 'standard';
}

/** For a run on a sample or a shard, or one that lacks replies, the words that go with its score. */
export function sampleText(
  { sample, seed, shard }: Selection = {},
  partial?: { items: number; total: number },
): string | undefined {
  const words = [sample && `sample of ${sample}`, sample && seed && `seed ${seed}`, shard && `shard ${shard}`];
  if (partial) words.push(`partial: ${partial.items.toLocaleString('en-US')} of ${count(partial.total, 'item')}`);
  return words.filter(Boolean).join(', ') || undefined;
}

export const notCalledText = (model: string): string =>
  `"${model}" was not called: every reply was already stored. If the model has changed under the same name, run it with --fresh.`;

/** Can change over a run's life without asking the tested model again. */
export interface JudgeSettings {
  name: string;
  model: ModelIdentity;
  prompts: Record<string, PromptFile>;
}

/** `stopped` is by a fatal error; `interrupted` is a run whose process went away. Any of these can be resumed. One that is `waiting` goes on by itself when a batch ends, and one that is `partial` was left once a comparison was decided. */
export type RunStatus =
  'running' | 'pausing' | 'waiting' | 'paused' | 'cancelled' | 'stopped' | 'interrupted' | 'partial' | 'done';

export const isActive = (status: RunStatus): boolean => ['running', 'pausing', 'waiting'].includes(status);

export interface RunSummary {
  id: number;
  name: string;
  dataset: string;
  benchmark: string;
  model: string;
  /** The user's name for its row, in place of the model's. */
  label: string | null;
  /** The training step of its model's weights. */
  step: number | null;
  /** What sets it apart from the other runs under the same label or model, if anything. It always names a sample. */
  variant: string;
  /** Such as `sample of 50` or `shard 2/4`. Null for any other run. */
  sample: string | null;
  judge: string | null;
  reader: ReaderName;
  imported: boolean;
  origin: RunOrigin;
  /** A person's own answers. */
  person: boolean;
  gaze: boolean;
  condition: Condition | 'shuffled';
  /** In dollars. */
  budget: number | null;
  status: RunStatus;
  error: string | null;
  errorCode: ErrorCode | null;
  createdAt: number;
  tasks: string[];
  total: number;
  done: number;
  /** Failed items, and replies or verdicts that came back empty or cut off. */
  retryable: number;
  overall: Tally;
  /** What `overall.accuracy` is: `accuracy`, `mean of tasks`, `mAP`. */
  measure: string;
  /** Only in a partial list: its replies are still being graded, so of the counts and scores only `total` is known. */
  grading?: true;
  secondsLeft: number | null;
  /** Calls made, not copied. `cost` is null where a model has no price. */
  spent: { calls: number; input: number; output: number; cost: number | null };
  waiting: Waiting | null;
}

export interface RunDetail extends RunSummary {
  /** Every setting that can move a score. */
  settings: Record<string, unknown>;
  readers: ReaderName[];
  warnings: { message: string; calls: number }[];
  /** Replies that were copied from earlier runs, with no call. */
  copied: number;
  /** Its items whose keys are withheld. */
  withheld: number;
  formats: string[];
  metrics: Metric[];
  traits: BenchmarkTraits;
  /** What its intervals are clustered by. */
  clusters: 'video' | 'picture';
  /** The same model's runs on this dataset in the other gaze condition. The closest in settings comes first. */
  twins: { id: number; label: string }[];
  /** The runs that were started with it, and what they have spent with it, in dollars. */
  together: { ids: number[]; spent: number };
  /** While this process fetches its dataset's media. */
  downloading: DownloadProgress | null;
  /** Why its first failed item failed. */
  firstFailure: string | null;
  /** It is a visual search, made here, so it has traces and ablations. */
  searches: boolean;
}

/** How a run ended by itself, in words for a notification. */
export interface RunEnding {
  title: string;
  detail: string;
  place: Place;
}

/** What is left to buy. */
export interface Estimate {
  requests: number;
  /** Further replies that are in the workspace already, and cost nothing. */
  stored: number;
  inputTokens: number;
  outputTokens: number;
  /** In dollars; null where a price is unknown. */
  cost: number | null;
  /** The least and the most that it is likely to be. */
  costRange: [low: number, high: number] | null;
  /** What the figures rest on. */
  basis: string;
}

export function totalEstimate(estimates: Estimate[]): Estimate {
  const sum = (measure: (estimate: Estimate) => number | null | undefined) =>
    estimates.reduce((total, estimate) => total + (measure(estimate) ?? 0), 0);
  const isKnown = estimates.every(({ cost }) => cost !== null);
  const sentences = estimates.flatMap(({ basis }) => (basis ? basis.split(/(?<=\.) /) : []));
  return {
    requests: sum(({ requests }) => requests),
    stored: sum(({ stored }) => stored),
    inputTokens: sum(({ inputTokens }) => inputTokens),
    outputTokens: sum(({ outputTokens }) => outputTokens),
    cost: isKnown ? sum(({ cost }) => cost) : null,
    costRange: isKnown ? [sum(({ costRange }) => costRange?.[0]), sum(({ costRange }) => costRange?.[1])] : null,
    basis: [...new Set(sentences)].join(' '),
  };
}

export const withCostTimes = ({ cost, costRange, ...rest }: Estimate, factor: number): Estimate => ({
  ...rest,
  cost: cost && cost * factor,
  costRange: costRange && [costRange[0] * factor, costRange[1] * factor],
});

export function estimateText({ requests, stored, inputTokens, outputTokens, cost, costRange }: Estimate): string {
  const rough = (tokens: number) => Number(tokens.toPrecision(2)).toLocaleString('en-US');
  const money =
    cost === null
      ? 'cost unknown, as a price is not set'
      : cost > 0
        ? `about ${dollars(cost)} (${costRange?.map(dollars).join(' to ')})`
        : 'no cost';
  const reused = stored > 0 ? ` beside ${count(stored, 'stored reply', 'stored replies')}` : '';
  return `${count(requests, 'request')}${reused}, about ${rough(inputTokens)} tokens in and ${rough(outputTokens)} out, ${money}`;
}

export interface RunPlan {
  estimate: Estimate;
  /** Null where none of its models can have a batch service. */
  batch: BatchOffer | null;
  /** Limits of the provider that the run would pass, and the like. */
  warnings: string[];
  /** What validation says of the chosen items, errors first, and how many there are in all. */
  findings: Finding[];
  findingCount: number;
  /** Items left out because a review rejected them. */
  rejected: number;
  /** The hosts of pictures that are only on the web. */
  remoteHosts: string[];
  /** The long side of what is sent, at most. */
  side: number;
  items: number;
  /** Items that no call will be made for, because their media are missing. */
  missing: number;
  missingNames: string[];
  /** What must be fetched for the items that are left. Those do not count as missing. */
  download: DownloadPlan | null;
  /** Frames for each video, at most. */
  frames: number;
  /** How many of its videos have subtitles, and whether those are sent. Null where there is no choice. */
  subtitles: { videos: number; sent: boolean } | null;
  /** Items that only a judge can grade. */
  needJudge: number;
  /** The run that these settings continue. */
  resumes: { id: number; name: string; done: number } | null;
}

/** The text for a run's first item. Exactly one of `text` and `problem` is set. */
export interface PromptPreview {
  item: string;
  text: string | null;
  problem: string | null;
}

export interface ResultRow {
  id: string;
  task: string;
  question: string;
  media: string;
  outcome: Outcome;
  read: string | null;
  key: string | null;
  label: ShownLabel;
}

export interface ResultDetail extends MediaIds {
  run: number;
  label: ShownLabel;
  item: Item;
  score: Score;
  answer: CallRecord;
  verdict: CallRecord | null;
  recorded: RecordedVerdict | null;
  trace: Trace | null;
  /** Where it was asked several times: each repeat and rotation, with the options as they were shown. */
  attempts?: (Pick<ResultDetail, 'item' | 'score' | 'answer' | 'verdict' | 'trace'> & Attempt)[];
  /** The item's file, or its gaze, is no longer what the model was shown. */
  mediaChanged: boolean;
}

export function runLabel({
  model,
  label,
  gaze,
  condition,
  variant,
}: Pick<RunSummary, 'model' | 'gaze'> & { condition: string; label?: string | null; variant?: string }): string {
  const name = label ?? `${model}${gaze ? ' + gaze' : ''}${condition === 'standard' ? '' : `, ${condition}`}`;
  return variant ? `${name} (${variant})` : name;
}

export function runName(dataset: string, model: string, settings: RunSettings): string {
  const condition = conditionOf(settings);
  const oneFrame = settings.sampling?.frames === 1 && '1-frame';
  const sample = settings.selection.sample && `sample-${settings.selection.sample}`;
  return [
    dataset,
    model,
    settings.gaze && 'gaze',
    condition !== 'standard' && condition,
    oneFrame,
    sample,
    settings.selection.shard && `shard-${settings.selection.shard.replace('/', '-of-')}`,
    settings.likelihood && 'likelihood',
    settings.circular && 'circular',
    settings.step !== undefined && `step-${settings.step}`,
  ]
    .filter(Boolean)
    .join('-');
}
