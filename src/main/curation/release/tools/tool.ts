// What an export for another tool consists of.
import type { NextCommand } from '../../../../shared/curation/release-api';
import type { Item } from '../../../../shared/items';
import type { OutputFile } from '../../../datasets/format';
import type { Benchmark } from '../../../eval/benchmark';
import type { Services } from '../../../eval/services';
import type { MediaRequest } from '../../../media/service';
import type { Release } from '../../../store/releases';

/** A video or a picture of a question. */
export interface Clip {
  /** The medium's name, and what FrameJudge sends of it. */
  name: string;
  request: MediaRequest;
  kind: 'video' | 'image';
  /** The tool cannot use the file as it is: it has frames outside the window, or is of an unusual type. */
  needsCopy: boolean;
  /** Where the tool finds it, within the folder. */
  file: string;
}

/** One request to a model, as a run with the default settings makes it. */
export interface ToolQuestion {
  /** Several, where one reply is graded in several ways. */
  items: [Item, ...Item[]];
  parts: (string | Clip)[];
  clips: Clip[];
  /** The text that follows the media. */
  prompt: string;
}

export interface ToolExport {
  services: Services;
  release: Release;
  benchmark: Benchmark;
  questions: ToolQuestion[];
  /** The folder that is being filled, and whether it has the media. */
  folder: string;
  hasMedia: boolean;
}

export interface ToolFiles {
  files: OutputFile[];
  /** Those that were too large to hold, and are in the folder already. */
  written?: string[];
  /** What the hub loads as the test split. */
  dataFiles: string;
  /** `folder` is the export's path, quoted for a shell. */
  commands(folder: string): NextCommand[];
}

export interface Tool {
  /** Where its media go. Without one, it takes frames and no file. */
  mediaFolder?: string;
  /** It can ask a question without the release's media having been cut or sampled. */
  worksWithoutMedia(windows: number): boolean;
  /** What it cannot hold of these items. */
  limits(items: Item[], benchmark: Benchmark, hasMedia: boolean): (string | false)[];
  write(job: ToolExport): ToolFiles | Promise<ToolFiles>;
}

export const hasWindow = ({ start, end }: Pick<MediaRequest, 'start' | 'end'>): boolean => !!start || end !== undefined;
