import { renameSync } from 'node:fs';

const HELD = ['EPERM', 'EBUSY', 'EACCES'];
const WAITS_MS = [10, 40, 150, 300, 500, 1000];

/** Windows refuses to rename what another program has open, and a virus scanner opens each new file for a moment. */
export function renamePatiently(from: string, to: string): void {
  for (const wait of process.platform === 'win32' ? WAITS_MS : []) {
    try {
      renameSync(from, to);
      return;
    } catch (error) {
      if (!HELD.includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, wait);
    }
  }
  renameSync(from, to);
}
