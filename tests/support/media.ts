// A media service on a new cache, and a way to run tests on each ffmpeg at hand.
import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, vi } from 'vitest';
import { ffmpegCandidates } from '../../src/main/media/ffmpeg';
import { type MediaRequest, MediaService } from '../../src/main/media/service';
import { FileCache } from '../../src/main/store/file-cache';
import { scratch } from './files';

export const FFMPEGS = [...new Set(ffmpegCandidates().map((path) => realpathSync(path)))];

export function withEachFfmpeg(tests: () => void): void {
  describe.each(FFMPEGS)('with %s', (binary) => {
    beforeAll(() => void vi.stubEnv('FRAMEJUDGE_FFMPEG', binary));
    afterAll(() => void vi.unstubAllEnvs());
    tests();
  });
}

export const file = (name: string): string => join(scratch(), name);

export function open(maxBytes = 2 ** 30) {
  const cache = new FileCache(file('cache'), maxBytes);
  return { cache, media: new MediaService(cache) };
}

export const request = (path: string, more: Partial<MediaRequest> = {}): MediaRequest => ({
  path,
  kind: 'video',
  frames: 8,
  maxSide: 768,
  ...more,
});

export const load = (path: string, more?: Partial<MediaRequest>) =>
  open().media.loaderFor([], new AbortController().signal)(request(path, more));
