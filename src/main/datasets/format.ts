// How a benchmark's files are read, written and edited. `eval/benchmark.ts` adds how it is run and scored.

import type { BenchmarkDefinition } from '../../shared/benchmark-file';
import type { About, DownloadSource } from '../../shared/benchmark-source';
import type { RecordedVerdict, Reply } from '../../shared/calls';
import type { FieldName } from '../../shared/curation/edit';
import type { Manifest, TableReading } from '../../shared/datasets';
import type { Finding, Item } from '../../shared/items';
import type { Label } from '../../shared/labels-api';
import type { ReaderName } from '../../shared/outcomes';
import type { JudgeSettings, RunSettings } from '../../shared/runs';
import type { Source } from '../formats/source';
import type { MediaInfo } from '../store/datasets';

export interface ParsedDataset {
  /** A name to use if the user gives none. */
  name: string;
  /** The path of its first file of questions. */
  file?: string;
  /** For questions that FrameJudge exported. */
  manifest?: Manifest;
  items: Item[];
  /** Whether an id is the source's own. Any other is a position, so a later import knows the item by its content. */
  isGiven?(id: string): boolean;
  /** Where each of the items' media is expected, by name. */
  media: Map<string, string>;
  mediaInfo?: Map<string, MediaInfo>;
  /** The content of media that the source holds in itself. Their paths, and those of pictures on the web, are relative to the workspace. */
  embedded?: Map<string, () => Uint8Array>;
  /** For those of them that join a folder of frames: that folder. */
  joinedFrom?: Map<string, string>;
  /** For a table: what each column was taken for. */
  table?: TableReading & { definition: Partial<BenchmarkDefinition> };
  findings: Finding[];
}

export interface ResultEntry {
  item: Item;
  reply: string | null;
  recorded: RecordedVerdict | null;
  absent?: boolean;
  /** The rest come only from FrameJudge's own exports: all of the reply, or why there is none, and the judge's call. */
  whole?: Reply | null;
  error?: string;
  label?: Label;
  verdict?: { text: string | null; error?: string; inputHash: string; usable: boolean };
  /** The repeats and rotations after the first, in the order of `attemptsOf`. */
  further?: ResultEntry[];
}

/** One model's replies, as read from result files. */
export interface ResultSet {
  model: string;
  path: string;
  /** An item's question is empty where the file leaves it out. */
  entries: ResultEntry[];
  /** For FrameJudge's own exports: the run that they came from. */
  run?: { name: string; settings: RunSettings; judge: JudgeSettings | null; reader: ReaderName };
  /** Says what its items lack, where that makes a dataset of them unfit to be run. */
  lacks?: string;
  isGiven?: ParsedDataset['isGiven'];
  table?: ParsedDataset['table'];
  /** How entries are matched to a dataset's items, surest first, where the usual ways do not fit these files. */
  matchBy?: ((item: Item) => string)[];
  /** The model saw the gaze overlay. */
  gaze?: boolean;
  /** Where the media are, if the files say. */
  media?: Map<string, string>;
  findings: Finding[];
}

/** Replies that name their questions by id alone, and so mean nothing without the dataset. */
export interface Predictions {
  model: string;
  path: string;
  rows: { id: string; prediction: unknown; place: string }[];
  /** They are a model's own words, so a number among them is never an option's position. */
  areReplies?: boolean;
  findings: Finding[];
}

export interface Contents {
  dataset: ParsedDataset | null;
  results: ResultSet[];
  predictions?: Predictions[];
}

/** The runs that FrameJudge exported into a source, and that source less their files. */
export interface ExportedRuns {
  runs: { benchmark: DatasetFormat; set: ResultSet }[];
  rest: Source;
  findings: Finding[];
}

export interface OutputFile {
  /** Relative, with `/` between folders. */
  name: string;
  content: string;
}

export interface Layout {
  files: OutputFile[];
  /** Where each medium belongs, by its name, and where its subtitles do. */
  media: Map<string, string>;
  subtitles?: Map<string, string>;
  /** Where a video's raw gaze belongs, less its extension, and where its copy with the overlay does. */
  gaze?: Map<string, { stem: string; overlayVideo: string }>;
}

/** What a benchmark's files let an edit change, and what else has to follow when it does. */
export interface EditFormat {
  /** Besides the question and the key. */
  fields(item: Item): FieldName[];
  /** The key is written as its option's whole line, not as its label. */
  keyAsLine?: boolean;
  /** An item without options is a yes/no question or an open one, as its key says. An open one with a key stays open. */
  kindFromKey?: boolean;
  /** Brings the rest of an edited item into line. */
  follow?(edited: Item, before: Item): Item;
  /** `other`, an item on the same medium, as it must be after this edit. `reword` gives it the edited question. */
  link?(other: Item, edited: Item, reword: (item: Item) => Item, peers: Item[]): Item;
}

export interface DatasetFormat {
  id: string;
  title: string;
  /** What to give the importer, for the message about an unknown layout. */
  layout: string;
  /** Where the media can be had. */
  mediaSource: string | null;
  about?: About;
  download?: DownloadSource;
  /** An environment variable that names the folder of its media. */
  mediaVariable?: string;
  /**
   * Recognises its files by content. Null if the source holds none. `wanted` lets it skip what will not be used.
   * With `isNamed` the user has chosen this benchmark, so files that nearly fit are refused with the reason.
   */
  read(source: Source, wanted: 'dataset' | 'both', isNamed?: boolean): Promise<Contents | null>;
  /** It is recognised by its files' names, some of which another benchmark's files may have too. */
  byFileNames?: boolean;
  /** The questions in the benchmark's own layout. */
  write(items: Item[], info?: Map<string, MediaInfo>): Layout;
  edit: EditFormat;
  /** Its layout has no ids, so an item's id is its position, and an export that leaves items out renumbers the rest. */
  idsArePositions?: boolean;
  /** An item's unknown fields as one flat record, where `extra` is not that already. */
  unknownFields?(item: Item): Record<string, unknown>;
  /** How a prediction that is a whole number counts a question's options. */
  predictionsAre?: 'index0' | 'index1';
  /** For a benchmark that a user's file defines. Its datasets and releases keep this. */
  definition?: BenchmarkDefinition;
}
