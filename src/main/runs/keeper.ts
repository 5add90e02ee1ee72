// Sees that what is paid for reaches the disk, though the disk be full or another process be writing.
import { setTimeout as sleep } from 'node:timers/promises';
import { faultOf } from '../formats/faults';
import type { SavedCall } from '../store/calls';
import type { Store } from '../store/store';

type NewCall = Omit<SavedCall, 'id'>;

const BREATH_MS = 200;

export class Keeper {
  /** Replies that the disk refused, oldest first. */
  private readonly held: NewCall[] = [];

  constructor(private readonly store: Store) {}

  /** Throws where a reply could not be saved, and so must not be bought. */
  beforeCall(): void {
    this.store.checkRoom();
  }

  /** Waits out another process's write, however long. On any other fault it throws, and holds the reply for `saveHeld`. */
  async save(call: NewCall, abort: AbortSignal): Promise<SavedCall> {
    for (;;) {
      try {
        return this.store.calls.save(call);
      } catch (error) {
        if (faultOf(error) !== 'busy' || abort.aborted) {
          if (call.reply && call.attempts > 0) this.held.push(call);
          throw error;
        }
      }
      await sleep(BREATH_MS);
    }
  }

  saveHeld(): void {
    for (; this.held[0]; this.held.shift()) this.store.calls.save(this.held[0]);
  }
}
