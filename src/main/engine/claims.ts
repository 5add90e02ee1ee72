// Marks the requests that are in flight, so that a run in any process waits for an equal one instead of paying for it again.
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { statOf } from '../formats/source';

const POLL_MS = 40;
/** A claim is empty between being created and being written. */
const WRITING_MS = 2000;
const CLAIM_FILE = /^request-[\da-f]{32}$/;

function holderOf(file: string): number | undefined {
  try {
    return Number(readFileSync(file, 'utf8'));
  } catch {
    return undefined;
  }
}

/** A claim is a file that holds a run's id. It is void once that run has stopped, however it stopped. */
export class Claims {
  constructor(
    private readonly folder: string,
    private readonly isRunning: (runId: number) => boolean,
  ) {}

  /** Removes what stopped runs left, and what this run left before it was started again. */
  sweep(runId: number): void {
    for (const name of readdirSync(this.folder).filter((name) => CLAIM_FILE.test(name))) {
      const file = join(this.folder, name);
      const holder = holderOf(file);
      if (Number.isInteger(holder) && (holder === runId || !this.stands(file))) rmSync(file, { force: true });
    }
  }

  private stands(file: string): boolean {
    const holder = holderOf(file);
    return holder ? this.isRunning(holder) : Date.now() - (statOf(file)?.mtimeMs ?? 0) < WRITING_MS;
  }

  /** Waits until no other run has this request in flight, and returns the way to release it. */
  async take(requestKey: string, runId: number, halt: AbortSignal): Promise<() => void> {
    const file = join(this.folder, `request-${requestKey}`);
    for (;;) {
      try {
        writeFileSync(file, String(runId), { flag: 'wx' });
        return () => rmSync(file, { force: true });
      } catch (error) {
        // Two items of one run never share a reply. A fault of the disk is reported when the call is saved.
        if ((error as NodeJS.ErrnoException).code !== 'EEXIST' || holderOf(file) === runId) return () => undefined;
      }
      if (this.stands(file)) await sleep(POLL_MS, undefined, { signal: halt });
      else if (statOf(file)) rmSync(file, { force: true });
    }
  }
}
