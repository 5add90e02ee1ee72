import type { Mapping, TableChoices } from './files-api';
import type { Finding, Item, MediaIds } from './items';
import type { Outcome } from './outcomes';
import type { AnswerForm } from './read-options';

export interface Page<T> {
  total: number;
  rows: T[];
}

/** What an exported dataset says of itself in release.json. */
export interface Manifest {
  name: string;
  /** Null for a dataset that was exported without being frozen. */
  version: string | null;
  licence: string | null;
  /** The texts that replace bundled prompts, by the prompt's name. */
  prompts: Record<string, string>;
}

/** What an import took each column of a table for. */
export interface TableReading {
  file: string;
  columns: string[];
  /** The first rows as text, with a cell for each column. */
  rows: string[][];
  mapping: Mapping;
  unused: string[];
  /** Where the user, the benchmark or the numbers themselves say how the answers name their options. */
  answerIs?: AnswerForm;
}

/** What keeps a table from being imported: a field with no column, answers that count in doubt, or anything else. */
export type TableNeed = 'question' | 'media' | 'answerIs' | 'correction';

/** The JSON of `import --dry-run`. Outside scripts read it, so fields may be added, never renamed. */
export interface ImportPreview extends Omit<TableReading, 'answerIs' | 'file'> {
  dry_run: true;
  /** The table. Null for another layout. */
  file: string | null;
  /** Null for predictions by id, which belong to whichever dataset has those ids. */
  benchmark: string | null;
  title: string | null;
  /** The built-in ones. */
  benchmarks: { id: string; title: string }[];
  /** The input that reads it in this way again, with what was remembered from its last import. */
  choices: TableChoices & { path: string; name?: string; benchmark?: string };
  /** Null if it can be imported. Else the first finding says why not. */
  needs: TableNeed | null;
  items: number;
  kinds: Partial<Record<Item['kind'], number>>;
  /** Items with no key. */
  ungradable: number;
  answer_is: AnswerForm | null;
  media: number;
  missing: number;
  /** The dataset that it would bring up to date, and how many items would join and leave that. */
  updates: { dataset: string; added: number; removed: number } | null;
  /** It is a folder whose videos could be imported by themselves, as an arena. */
  has_videos?: true;
  results: { model: string; replies: number }[];
  /** The first items, each with the path of each medium and whether that is there. */
  sample: { item: Item; paths: string[]; found: boolean[]; embedded: boolean[] }[];
  /** Its missing media are downloaded as runs need them. */
  downloadable?: true;
  findings: Finding[];
}

/** One of a benchmark's own settings, for a flag or a form. */
export interface OptionField {
  name: string;
  title: string;
  description: string;
  type: 'string' | 'number' | 'boolean';
  choices?: string[];
  default: string | number | boolean;
}

/** What the screens need to know of a benchmark, so that they name none. */
export interface BenchmarkTraits {
  options: OptionField[];
  /** The model may use tools, so its runs have traces and ablations. */
  searches: boolean;
  /** The authors' rule differs from the robust reader. */
  hasOfficialRule: boolean;
  /** What its breakdown's rows are called. */
  groupTitle: string;
}

export interface DatasetSummary {
  /** Whether any question is about a video, and whether any is asked at a moment of one. */
  hasVideo: boolean;
  hasWindows: boolean;
  traits: BenchmarkTraits;
  name: string;
  benchmark: string;
  benchmarkTitle: string;
  source: string;
  revision: number;
  items: number;
  tasks: { task: string; items: number }[];
  groups: string[];
  media: number;
  missing: number;
  sets: number;
  /** Videos with raw gaze or an overlay video. */
  gaze: number;
  findings: number;
  /** Where this benchmark's media can be had. */
  mediaSource: string | null;
  /** It was made of a download, which can give its missing media. */
  downloadable: boolean;
  /** For a dataset that was imported from an export, with the names of the prompts that it brought. */
  release?: Omit<Manifest, 'prompts'> & { prompts: string[] };
}

export interface ItemRow {
  id: string;
  task: string;
  question: string;
  media: string;
  groups: string[];
  missing: boolean;
}

/** One run's answer to one item. */
export interface Answer {
  run: number;
  runName: string;
  model: string;
  outcome: Outcome;
  /** The option chosen, or the start of the reply. */
  text: string;
  /** The number, spans or box that was read, for a question of such a kind. */
  read: string | null;
  /** This run gave the same answer to a sibling whose key differs. */
  oneAnswer: boolean;
}

export interface ItemDetail extends MediaIds {
  item: Item;
  answers: Answer[];
}

export interface SetRow {
  id: string;
  clips: number;
  groups: string[];
  missing: number;
  /** Models that gave one answer to opposite members. */
  oneAnswer: string[];
}

export interface SetDetail {
  id: string;
  clips: { name: string; mediaId: number; kind: 'video' | 'image'; start?: number; end?: number }[];
  /** Matching questions, with a slot for each clip in the order of `clips`. */
  questions: { task: string; group: string; counts: boolean; members: (ItemDetail | null)[] }[];
}

export interface ImportReport {
  dataset: DatasetSummary;
  /** The source held replies, and no questions of its own. */
  onlyResults: boolean;
  runs: { id: number; name: string }[];
  findings: Finding[];
}

export interface VideoFacts {
  /** Each frame's start, in seconds from the first presented frame. */
  times: number[];
  duration: number;
  /** Where the file begins, for a clip that was cut from a video and keeps its times. */
  offset?: number;
  /** As displayed: after rotation, with square pixels. */
  width: number;
  height: number;
  codec: string;
  /** Plays through a cached H.264 copy. */
  converted: boolean;
  /** Changes when the file does, so that a browser never shows an old copy. */
  fingerprint: string;
  warnings: string[];
}

export function pageOf<T, R>(
  all: readonly T[],
  { offset, limit }: { offset: number; limit: number },
  toRow: (value: T) => R,
): Page<R> {
  return { total: all.length, rows: all.slice(offset, offset + limit).map(toRow) };
}
