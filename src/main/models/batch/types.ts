// What the engine sees of a provider's batch service.
import type { BatchResult } from '../../../shared/batches';

/** A batch that is ready to be submitted. */
export interface BatchFile {
  /** FrameJudge's name for the batch. Each request's id begins with it. */
  label: string;
  /** Holds a line for each request. */
  path: string;
  endpoint: string;
}

export interface Submission {
  /** Stops the submit only while nothing can have been bought. */
  halt: AbortSignal;
  abort: AbortSignal;
  /** Called just before the bytes that make the provider take the batch. Until then nothing is bought. */
  commit(): void;
}

/** What is known of a batch whose submit got no reply. */
export interface Intent {
  label: string;
  requests: number;
  submittedAt: number;
  /** Whether the provider's batch with this id is known to be another one. */
  isOther(remoteId: string): boolean;
}

export interface RemoteBatch {
  hasEnded: boolean;
  /** Requests that the provider has finished, where it says. */
  finished: number | null;
  /** The addresses of its result files. */
  files: string[];
  /** Stands for each request that those files do not mention. */
  missing: BatchResult;
  /** It was turned down as a whole because too much was queued. */
  isQueueFull?: boolean;
  /** The uploaded requests. */
  input?: string;
}

/** The types of a request and its context are parameters, since a `Model` holds its client. */
export interface BatchClient<Request, Context> {
  /** The most that one batch holds. */
  limits: { requests: number; bytes: number };
  /** Digests of the server's address and of the key. */
  server: string;
  account: string;
  /** Only requests with the same endpoint can share a batch. `line` takes the request's id. */
  entry(request: Request, context: Context): Promise<{ endpoint: string; line(id: string): string }>;
  /** Gives the provider's id, or undefined if it may or may not have taken the batch. Fails only if it has not. */
  submit(batch: BatchFile, submission: Submission): Promise<string | undefined>;
  /** The id, or `absent`, or `unsure` while a batch that may be this one has yet to end. */
  find(intent: Intent, signal: AbortSignal): Promise<{ id: string } | 'absent' | 'unsure'>;
  /** Undefined where the provider knows no such batch. */
  poll(id: string, signal: AbortSignal): Promise<RemoteBatch | undefined>;
  /** In any order. `read` takes the number of earlier replies in the request. */
  results(
    batch: RemoteBatch,
    endpoint: string,
    signal: AbortSignal,
  ): AsyncIterable<{ id: string; read(turn: number): BatchResult }>;
  cancel(id: string, signal: AbortSignal): Promise<void>;
  /** Deletes the uploaded requests, if it can. */
  discard(batch: RemoteBatch, signal: AbortSignal): Promise<void>;
}
