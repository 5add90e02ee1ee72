import type { Reply } from '../../shared/calls';
import type { MediaRequest } from '../media/service';
import type { Model, ModelRequest } from '../models/model';
import type { SavedCall } from '../store/calls';

export interface Step {
  /** Names this call within its job. */
  name: string;
  /** A digest of what the call is about. A saved call with another is stale. */
  inputHash: string;
  model: Model;
  /** A function is called when the step is reached. If it fails on bad input, that fails this step alone. */
  request: ModelRequest | (() => ModelRequest | Promise<ModelRequest>);
  /** Whether a reply is whole. One that is not is saved, but never cached, and is asked for again on a retry. */
  isUsable(reply: Reply): boolean;
  /** Later calls rest on the saved one, so it is not asked for again even if it is not usable. */
  keep?: boolean;
  /** Gives a picture an address, for a request whose pictures go by address. */
  upload?(jpeg: Buffer): Promise<URL>;
}

/** Ends a job for now, as its next call is in a batch or has to wait for one. The job is run again later. */
export class Deferred extends Error {}

/** For calls that do not rest on each other: one that is deferred lets the others join its batch. `false` ends the loop. */
export async function forEachCall<T>(list: T[], work: (member: T) => Promise<unknown>): Promise<void> {
  let deferred: Deferred | undefined;
  for (const member of list) {
    try {
      if ((await work(member)) === false) break;
    } catch (error) {
      if (!(error instanceof Deferred)) throw error;
      deferred = error;
    }
  }
  if (deferred) throw deferred;
}

/** Gives the saved call for a step, making the call first if there is none. It may throw `Deferred`. */
export type Ask = (step: Step) => Promise<SavedCall>;

/**
 * One item's work, which may be several calls. A resume runs `work` again from the top, and `ask` hands back what is
 * saved, so a job needs no state of its own to continue in the middle.
 */
export interface Job {
  id: string;
  /** What the job will ask for, so that each video is decoded once for the whole run. */
  media: MediaRequest[];
  /** For a job whose media are still to be downloaded. It is begun once this resolves. */
  ready?(halt: AbortSignal): Promise<void>;
  work(ask: Ask): Promise<void>;
}
