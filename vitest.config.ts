import { defineConfig } from 'vitest/config';

const ALL = 'tests/{unit,integration}/**/*.test.ts';
/** These replace a global or a module, or depend on what their process has cached. The others reuse a process, which saves loading the app for each. */
const ISOLATED = [
  'tests/*/{rename,large-tables,together,web-host,diagnosis,kept-grades,experiments,cache,crash,damage,disk-faults}.test.ts',
  'tests/*/{*network,*model,local-*,media,media-keys,same-frames,paper-figure}.test.ts',
];

export default defineConfig({
  test: {
    setupFiles: ['tests/support/setup.ts'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // One more than CI's cores, since many tests wait for a process or a server.
    maxWorkers: 3,
    reporters: ['dot'],
    projects: [
      { extends: true, test: { name: 'shared', include: [ALL], exclude: ISOLATED, isolate: false } },
      { extends: true, test: { name: 'isolated', include: ISOLATED } },
    ],
  },
});
