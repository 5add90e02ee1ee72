import type { CallRecord, Reply } from '../../../shared/calls';
import type { Item, ItemMedia } from '../../../shared/items';
import type { RunRequest } from '../../../shared/requests';
import type { RunSettings } from '../../../shared/runs';
import type { Trace } from '../../../shared/search';
import type { MediaService } from '../../media/service';
import type { ModelCapabilities } from '../../models/capabilities';
import type { ModelRequest } from '../../models/model';
import type { ItemMediaPlan } from '../item-media';

export type PromptSettings = Pick<RunSettings, 'options' | 'textOnly' | 'search' | 'gaze'>;

export interface SolverContext {
  settings: RunSettings;
  shown: ItemMediaPlan;
  media: MediaService;
}

/** Puts an item to a model. Each step depends only on the replies so far, so a resume needs no state. */
export interface Solver {
  sampling: {
    frames: number;
    /** For long videos: `frames` at most, and at most one a second. */
    perSecond?: boolean;
    subtitles?: boolean;
    /** For pictures whose detail the usual size would lose. */
    pictureSide?: number;
  };
  /** What a Python model is told, where that is not the window's end. */
  questionTime?(item: Item): number;
  /** Where the run's options change the item's own window. */
  window?(item: Item, settings: PromptSettings): Pick<ItemMedia, 'start' | 'end'>;
  /** For the estimate, where an item takes several calls of one size. */
  mostCalls?(item: Item): number;
  /** Its window or its prompt holds a key, so it cannot be asked with the keys withheld. */
  showsKey?(item: Item): boolean;
  /** The prompt that holds the item's question, and the others that a run with these settings needs. */
  promptName(item: Item, settings: PromptSettings): string;
  otherPrompts(settings: PromptSettings): string[];
  /** By name, the prompts that have no file. */
  promptTexts?: Record<string, string>;
  request(item: Item, replies: Reply[], context: SolverContext): Promise<ModelRequest>;
  /** Whether another call follows these replies. */
  continues(replies: Reply[], settings: RunSettings, item: Item): boolean;
  /** Where a score rests on all of an item's replies: the one text that stands for them, in scores and result files. */
  joinReplies?(item: Item, replies: Reply[]): string | undefined;
  /** Whether a reply moves the work on. One that does not is asked for again on a retry. */
  isUsable(reply: Reply, earlier: Reply[], settings: RunSettings): boolean;
  /** The part of the last reply that is scored. */
  answerText(reply: Reply): string | null;
  /** For a solver that lets the model use tools. */
  tools?: {
    settings(request: RunRequest, model: string, capabilities: ModelCapabilities): NonNullable<RunSettings['search']>;
    trace(item: Item, calls: CallRecord[], settings: RunSettings): Trace;
  };
}

export function promptNames({ promptName, otherPrompts }: Solver, items: Item[], settings: PromptSettings): string[] {
  return [...new Set(items.map((item) => promptName(item, settings))), ...otherPrompts(settings)];
}
