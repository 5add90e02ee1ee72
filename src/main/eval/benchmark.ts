// What a benchmark supplies. Running, judging, scoring and the screens are common to all.

import type { CallRecord, RecordedVerdict, Reply } from '../../shared/calls';
import type { Manifest } from '../../shared/datasets';
import type { Size } from '../../shared/geometry';
import type { Finding, Item } from '../../shared/items';
import type { Score } from '../../shared/outcomes';
import type { RunSettings } from '../../shared/runs';
import type { Trace } from '../../shared/search';
import type { Source } from '../formats/source';
import type { MediaRequest } from '../media/service';
import type { ModelRequest } from '../models/model';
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
  findings: Finding[];
}

/** One model's replies, as read from result files. */
export interface ResultSet {
  model: string;
  path: string;
  /** An item's question is empty where the file leaves it out. */
  entries: { item: Item; reply: string | null; recorded: RecordedVerdict | null; absent?: boolean }[];
  isGiven?: ParsedDataset['isGiven'];
  /** The model saw the gaze overlay. */
  gaze?: boolean;
  /** Where the media are, if the files say. */
  media?: Map<string, string>;
  findings: Finding[];
}

export interface Contents {
  dataset: ParsedDataset | null;
  results: ResultSet[];
}

export interface GradedItem {
  item: Item;
  /** Null where the item failed. */
  reply: string | null;
  grade: Score;
  /** What a judge said, if one ruled. */
  judge: string | null;
  /** The call's wall time, and the model's own measure of it where it gives one. */
  seconds: number;
  modelSeconds: number;
}

export interface ExportedRun {
  gaze: boolean;
  sheet: object;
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
}

/** For a benchmark whose answer may take several calls. Each part depends only on the replies so far, so a resume needs no state. */
export interface Dialogue {
  /** The prompt files that it needs besides the item's own. */
  prompts: string[];
  judgePrompt: string;
  /** Whether another call follows these replies. */
  continues(replies: Reply[], settings: RunSettings): boolean;
  /** `original` is the picture's size, unless only its address is known. */
  request(
    item: Item,
    picture: (MediaRequest & { original?: Size }) | undefined,
    replies: Reply[],
    settings: RunSettings,
  ): ModelRequest;
  /** The part of a reply that may be graded. */
  spoken(reply: Reply): string;
  /** Whether a reply moves the work on, with an answer or a tool call. */
  isUsable(reply: Reply, earlier: Reply[], settings: RunSettings): boolean;
  trace(item: Item, calls: CallRecord[], settings: RunSettings): Trace;
}

export interface Benchmark {
  id: string;
  title: string;
  /** What to give the importer, for the message about an unknown layout. */
  layout: string;
  /** Where the media can be had. */
  mediaSource: string | null;
  /** Recognises its files by content. Null if the source holds none. `wanted` lets it skip what will not be used. */
  read(source: Source, wanted: 'dataset' | 'both'): Promise<Contents | null>;
  /** The prompt file that puts an item to a model. */
  promptName(item: Item, settings: Pick<RunSettings, 'alert' | 'textOnly' | 'search'>): string;
  /** Frames for each video, where the benchmark's reference run does not send 8. */
  frames?: number;
  /** What a Python model is told, where that is not the window's end. */
  questionTime?(item: Item): number;
  /** The authors' scripts leave an item whose video was missing out of the total. */
  officialOmitsAbsent?: boolean;
  /** The authors' rule, quirks and all; null where it reads nothing. Left out, the robust reader is the rule. */
  readOfficially?(item: Item, reply: string): { read: string | null; correct: boolean } | null;
  /** For long videos: up to this many frames, at most one a second, with subtitles among them. */
  longVideoFrames?: number;
  /** Where every reply is graded by a judge who watches the video. */
  judging?: {
    prompt: string;
    frames: number;
    maxSide: number;
    values(item: Item, reply: string): Record<string, string>;
    /** Null where the judge's reply holds no verdict. */
    grade(item: Item, verdict: string): Pick<Score, 'outcome' | 'why' | 'tieCredit'> | null;
  };
  dialogue?: Dialogue;
  /** The tasks whose plain mean is the headline figure. */
  headlineTasks?: string[];
  /** The questions in the benchmark's own layout. */
  write?(items: Item[], info?: Map<string, MediaInfo>): Layout;
  /** Its layout has no ids, so an item's id is its place, and an export that leaves items out renumbers the rest. */
  idsArePlaces?: boolean;
  /** An item's unknown fields as one flat record, where `extra` is not that already. */
  unknownFields?(item: Item): Record<string, unknown>;
  /** The benchmark's own result files, by format name. */
  exports: Record<string, (model: string, graded: GradedItem[], run: ExportedRun) => OutputFile[]>;
}
