// What the arena's four kinds of model work have in common.
import type { StepRequest } from '../../../shared/arena/api';
import type { Reply } from '../../../shared/calls';
import type { SavedCall } from '../../store/calls';
import type { Store } from '../../store/store';

export interface Scope {
  store: Store;
  arenaId: number;
  /** The name of the model that does the work. */
  model: string;
  request: StepRequest;
}

export interface ArenaJob {
  id: string;
  videoId: string;
}

/** Sends the task's video with a prompt file, filled in with `values` and followed by `postscript`. */
export type AskAboutVideo = (
  name: string,
  prompt: string,
  values: Record<string, string>,
  isUsable: (reply: Reply) => boolean,
  postscript?: string,
) => Promise<SavedCall>;

export const isCutOff = (reply: Reply | null | undefined): boolean => reply?.finishReason === 'length';

/** A reply that was cut off may end in half a question, and counts as empty. */
export const wholeText = (reply: Reply | null | undefined): string => (isCutOff(reply) ? '' : (reply?.text ?? ''));

export interface StepKind {
  prompts: string[];
  frames: number;
  maxSide: number;
  /** Said of a job whose reply could not be used. */
  unusable: string;
  /** What is left to do. A task leaves this list only once its result is stored, so a crash in between loses nothing. */
  pending(scope: Scope): ArenaJob[];
  work(scope: Scope, task: ArenaJob, ask: AskAboutVideo): Promise<void>;
}

/** The battles that a request is about. */
export function chosen<T extends { id: number }>(battles: T[], { battles: only }: StepRequest): T[] {
  const wanted = only && new Set(only);
  return battles.filter(({ id }) => wanted?.has(id) ?? true);
}
