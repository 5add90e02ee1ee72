import * as fc from 'fast-check';
import { afterAll, vi } from 'vitest';
import { removeScratch, scratch } from './files';

fc.configureGlobal({ seed: 20_240_301, numRuns: 200 });
// The developer's own config must never be read, or written, by a test.
for (const name of ['FRAMEJUDGE_CONFIG', 'VISUALNEEDLE_MODEL_CONFIG', 'FRAMEJUDGE_WORKSPACE', 'FRAMEJUDGE_DOWNLOADS'])
  delete process.env[name];
process.env.XDG_CACHE_HOME = scratch();
afterAll(() => {
  // The next file may run in this process.
  vi.unstubAllEnvs();
  removeScratch();
});
