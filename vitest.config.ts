import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['tests/{unit,integration}/**/*.test.ts'],
    setupFiles: ['tests/support/setup.ts'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // One more than CI's cores, since many tests wait for a process or a server.
    maxWorkers: 3,
    reporters: ['dot'],
  },
});
