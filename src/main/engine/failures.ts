import { AppError } from '../../shared/errors';
import type { SavedCall } from '../store/calls';

/** Failures in a row that stop a run: where nothing has worked yet, and otherwise. */
const FROM_THE_START = 5;
const LATER = 20;
/** One error on this many videos or pictures is not about any of them. */
const SEVERAL_MEDIA = 3;

interface Streak {
  calls: number;
  /** Without their numbers, which differ from call to call. */
  errors: Set<string>;
  media: Set<string>;
  followsReply: boolean;
}

/** Stops a run whose every call fails, by what happens and not by what the errors say. */
export class FailureWatch {
  private readonly streaks = new Map<string, Streak>();

  constructor(private readonly hasReplied: (model: string) => boolean) {}

  /** A call that had failed before says nothing new: a retry of bad items must reach the end. */
  note({ model, step, job, reply, error, attempts, fingerprint }: SavedCall, failedBefore: boolean): void {
    // A turn that calls a tool is no answer yet, and every later turn may be refused.
    if (attempts === 0 || (reply ? reply.toolCalls : failedBefore)) return;
    // A model may answer well, and fail as its own judge.
    const role = `${step === 'verdict'} ${model}`;
    const known = reply ? undefined : this.streaks.get(role);
    const streak = known ?? { calls: 0, errors: new Set(), media: new Set(), followsReply: reply !== null };
    this.streaks.set(role, streak);
    if (reply) return;
    streak.calls += 1;
    streak.errors.add(String(error).replace(/\w*\d\w*/g, ''));
    streak.media.add(fingerprint ?? job);
    const isOneCause = !streak.followsReply && streak.errors.size === 1 && streak.media.size >= SEVERAL_MEDIA;
    if (streak.calls >= LATER || (streak.calls >= FROM_THE_START && (isOneCause || !this.hasReplied(model))))
      throw new AppError(
        'model',
        `${streak.calls} calls in a row to "${model}" failed. Check its server and its settings, and that it takes the frames and tools that this run sends, then resume. The last said: ${error}`,
      ).coded('calls-failing');
  }
}
