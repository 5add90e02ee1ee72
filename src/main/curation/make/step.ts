// What the kinds of model work that make questions have in common.

import { z } from 'zod';
import type { MakeStep } from '../../../shared/curation/make-api';
import { type Call, callFor, type Shape } from '../../engine/estimate';
import type { StepTask, WorkStep } from '../../engine/steps';
import type { Services } from '../../eval/services';
import type { MediaRequest } from '../../media/service';
import type { ModelCapabilities } from '../../models/capabilities';
import type { Dataset } from '../../store/datasets';

/** Text in a reply, which must not be blank. */
export const line = z.string().trim().min(1);

export const NO_VIDEO = 'The dataset has no video yet. Add some, or make a conflicting set.';

export interface MakingStep extends WorkStep {
  /** What is left to do, the calls that it takes, and why anything else cannot be done yet. */
  due(): { tasks: StepTask[]; calls: number; waiting?: string };
}

export interface Scope {
  services: Services;
  dataset: Dataset;
  request: MakeStep;
}

export interface Question<T> {
  /** The prompt file, which also names the call within its job. */
  prompt: string;
  values: Record<string, string>;
  /** What is shown before the text. If this fails on a bad file, that fails this task alone. */
  media?(): MediaRequest[] | Promise<MediaRequest[]>;
  /** The JSON that the reply must hold. */
  reply: z.ZodType<T>;
}

/** Undefined where the call failed, or its reply was not as asked. */
export type AskFor = <T>(question: Question<T>) => Promise<T | undefined>;

export interface MakeJob {
  id: string;
  work(ask: AskFor, model: string): Promise<void>;
}

export const REPLY_TOKENS = 300;

/** What a call with this text is likely to take, on videos of this shape. */
export type CallGuess = (capabilities: ModelCapabilities, video: Shape, text: string, frames?: number) => Call;

export const showing =
  (media?: MediaRequest): CallGuess =>
  (capabilities, video, text) =>
    callFor(capabilities, media, video, text, REPLY_TOKENS);

export interface StepKind {
  /** Each is asked once for a task. */
  prompts: Record<string, CallGuess>;
  /** For a request that gives none. It is stored with the run, and a run that was stored with none shows no frames. */
  frames?: number;
  /** What is left to do, and why anything else cannot be done yet. A task leaves this list once its result is stored. */
  pending(scope: Scope): { tasks: MakeJob[]; waiting?: string };
}
