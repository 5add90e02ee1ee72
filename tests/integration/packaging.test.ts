// What decides whether an ffmpeg may go into the packaged app. tests/shipped/ tries the app itself.
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { stageFfmpeg } from '../../bin/package/ffmpeg.js';
import { toolsFolder } from '../../bin/setup/tools-folder.js';
import { ROOT, scratch, write } from '../support/files';

/** A script that prints what an ffmpeg of this kind would. */
function posing(flags: string, encoders = 'libx264'): string {
  const answers = `-version) echo "ffmpeg version 7.0 ${flags}";; -encoders) echo ${encoders};; -L) echo "under the GPL";;`;
  const path = write(join(scratch(), 'ffmpeg'), `#!/bin/sh\ncase $1 in ${answers} esac\n`);
  chmodSync(path, 0o755);
  return path;
}

describe.runIf(process.platform === 'linux')('the packaged ffmpeg', () => {
  test('goes in with its own account of its build and licence', () => {
    const folder = scratch();
    stageFfmpeg(folder, posing('--enable-gpl'));
    expect(existsSync(join(folder, 'bin/ffmpeg'))).toBe(true);
    expect(readFileSync(join(folder, 'BUILD.txt'), 'utf8')).toMatch(/7\.0 --enable-gpl.*under the GPL/s);
  });

  test.each([
    ['is not there', () => join(scratch(), 'ffmpeg')],
    ['may not be passed on', () => posing('--enable-gpl --enable-nonfree')],
    ['lacks libx264', () => posing('', 'mpeg4')],
    ['does not run', () => write(join(scratch(), 'ffmpeg'), 'text')],
    // Like a distribution's ffmpeg, this loads libraries of the system's.
    ['which other machines may lack', () => '/bin/bash'],
  ])('is refused, and no older one is left to be packaged: %s', (fault, source) => {
    const folder = scratch();
    write(join(folder, 'BUILD.txt'), 'from an earlier build');
    expect(() => stageFfmpeg(folder, source())).toThrow(fault);
    expect(existsSync(folder)).toBe(false);
  });
});

test("tools go into a checkout, but for an installed copy into the user's cache", () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv('XDG_CACHE_HOME', join(homedir(), 'elsewhere'));
  expect([ROOT, scratch()].map(toolsFolder)).toEqual([
    join(ROOT, '.tools'),
    join(homedir(), 'elsewhere/framejudge-tools'),
  ]);
});

test("Windows' notifications go under the id of the installer's shortcut", () => {
  const idIn = (file: string, pattern: RegExp) => pattern.exec(readFileSync(join(ROOT, file), 'utf8'))?.[1];
  const installed = idIn('electron-builder.config.js', /appId: '(.+?)'/);
  expect(idIn('src/main/hosts/desktop/main.ts', /setAppUserModelId\('(.+?)'/) ?? 'none').toBe(installed);
});
