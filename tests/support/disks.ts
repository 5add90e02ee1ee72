// Small disks of the tests' own. They take Linux and the right to mount, and tests that need one skip without.
import { execFileSync, spawnSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { TestContext } from 'vitest';
import { scratch } from './files';

export function smallDisk({ skip, onTestFinished }: TestContext, megabytes = 40) {
  const path = scratch();
  const mounted =
    process.platform === 'linux' &&
    spawnSync('mount', ['-t', 'tmpfs', '-o', `size=${megabytes}m`, 'tmpfs', path]).status === 0;
  skip(!mounted, 'no disk can be mounted here');
  let attached = true;
  const unplug = () => {
    if (attached) execFileSync('umount', ['--lazy', path]);
    attached = false;
  };
  onTestFinished(unplug);
  const filler = join(path, 'filler');
  return {
    path,
    unplug,
    remount: (mode: 'ro' | 'rw') => execFileSync('mount', ['-o', `remount,${mode}`, path]),
    /** Takes all of the room, or all but `left` bytes. */
    fill(left = 0) {
      writeFileSync(`${filler}-spare`, Buffer.alloc(left));
      try {
        writeFileSync(filler, Buffer.alloc(megabytes * 2 ** 20));
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== 'ENOSPC') throw error;
      }
      rmSync(`${filler}-spare`);
    },
    free: () => rmSync(filler),
  };
}
