// Saves each reply. Retries while the database is locked, buffers if the disk is full, and sets replies aside after damage.
import { setTimeout as sleep } from 'node:timers/promises';
import { faultOf } from '../formats/faults';
import type { NewCall, SavedCall } from '../store/calls';
import type { Store } from '../store/store';
import { cacheUnsavedReplies, setRepliesAside } from '../store/unsaved-replies';

const RETRY_DELAY_MS = 200;

/** A failed attempt that was billed is saved as a step of its own, so that it is costed and yet settles nothing. */
export const BILLED_STEP = 'billed-failure';

const isPaid = ({ reply, billed, attempts }: NewCall): boolean => Boolean(reply ?? billed) && attempts > 0;

export class CallWriter {
  /** Replies that the disk refused, oldest first. */
  private readonly held: NewCall[] = [];
  /** The ids of the paid replies that were saved. A restore from an earlier backup would lose them too. */
  private readonly saved: number[] = [];

  constructor(private readonly store: Store) {}

  /** Throws where a reply could not be saved, and so must not be bought. */
  beforeCall(): void {
    this.store.checkRoom();
    try {
      this.store.db.assertSound();
    } finally {
      this.setAsideIfLost();
    }
  }

  /** For a reply that is kept elsewhere if this fails. */
  saveNow(call: NewCall): SavedCall {
    const saved = this.store.calls.save(call);
    if (isPaid(call)) this.saved.push(saved.id);
    return saved;
  }

  /** Waits out another process's write, however long. On any other fault it throws, and holds the reply for `saveHeld`. */
  async save(call: NewCall, abort: AbortSignal): Promise<SavedCall> {
    for (;;) {
      try {
        await this.store.db.writable();
        return this.saveNow(call);
      } catch (error) {
        if (faultOf(error) !== 'busy' || abort.aborted) {
          if (isPaid(call)) this.held.push(call);
          this.setAsideIfLost();
          throw error;
        }
      }
      await sleep(RETRY_DELAY_MS);
    }
  }

  saveHeld(): void {
    try {
      for (; this.held[0]; this.held.shift()) this.saved.push(this.store.calls.save(this.held[0]).id);
      cacheUnsavedReplies(this.store);
    } finally {
      this.setAsideIfLost();
    }
  }

  private setAsideIfLost(): void {
    const { db, calls, folder } = this.store;
    if (!db.isLost) return;
    // The open connection can often still read them, from its cache or its log.
    for (const id of this.saved.splice(0)) {
      try {
        const call = calls.byId(id);
        if (call) this.held.push(call);
      } catch {
        // That one lay in the damaged part.
      }
    }
    try {
      if (this.held.length) setRepliesAside(folder, this.held);
      this.held.length = 0;
    } catch {
      // They stay held, and are tried again.
    }
  }
}
