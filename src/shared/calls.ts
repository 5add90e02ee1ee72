// What is kept of one exchange with a model.

import type { View } from './geometry';
import type { GazeSource, Ring } from './requests';
import type { SearchScore } from './search';

export interface Overlay {
  source: GazeSource;
  ring: Ring;
}

export interface Usage {
  /** All of the prompt, its cached tokens included. */
  input: number;
  /** All of the reply, its reasoning included. */
  output: number;
  cacheRead?: number;
  cacheWrite?: number;
  /** Dollars, where the provider itself says what the call cost. */
  billed?: number;
}

export interface ToolCall {
  id: string;
  name: string;
  /** JSON, as the model wrote it, so possibly broken. */
  arguments: string;
}

export interface Reply {
  /** Null where the model sent no content at all. */
  text: string | null;
  reasoning?: string;
  refusal?: string;
  toolCalls?: ToolCall[];
  /** The provider's own form of a turn that called tools. It goes back whole, as it may carry signatures. */
  native?: unknown;
  finishReason?: string;
  /** For an answer by likelihood: each option's probability by its label. They sum to 1. */
  probabilities?: Record<string, number>;
  usage?: Usage;
  /** The context that is known to have held the whole request, in tokens. */
  contextLength?: number;
  /** The model's own measure of the time that it took. */
  seconds?: number;
  warning?: string;
}

/** The pictures that went with a request: enough to draw them again, exactly, from the same file. */
export interface SentMedia {
  /** Identifies the file's content at the time. */
  fingerprint: string;
  path: string;
  /** The gaze that was drawn on the frames. */
  overlay?: Overlay & { key: string };
  /** The hardware decoder that was asked for, whose pixels may differ from those of software. */
  hardware?: string;
  /** Names what was corrected in the frames, such as `hdr`. */
  revision?: string;
  /** For a picture that a tool made. */
  view?: View;
  /** The address that was passed on in place of the picture. */
  url?: string;
  maxSide: number;
  width: number;
  height: number;
  /** Empty for a still picture. */
  frames: { index: number; time: number }[];
  /** Each frame followed a line that gave its time. */
  timestamps?: true;
  /** The lines that went among the frames. */
  subtitles?: string[];
}

export interface CallRecord {
  id: number;
  model: string;
  prompt: string;
  media: SentMedia[];
  /** Exactly one of `reply` and `error` is set. */
  reply: Reply | null;
  error: string | null;
  warnings: string[];
  attempts: number;
  seconds: number;
  /** Copied from an equal, earlier call, at no cost. */
  cached: boolean;
}

/** A verdict that came with a results file. A null `correct` means that nothing ruled on the reply. */
export interface RecordedVerdict {
  correct: boolean | null;
  matched: boolean;
  /** What the file's judge said, if one was asked. */
  judge?: string;
  reasoning?: string;
  /** For a visual search: its use of tools. */
  search?: SearchScore;
}

/** Each picture that went with a call, in order. */
export const sentWith = ({ media }: CallRecord) =>
  media.flatMap((sent) =>
    (sent.frames.length ? sent.frames : [undefined]).map((frame, position) => ({
      sent,
      place: position,
      time: frame?.time ?? null,
    })),
  );
