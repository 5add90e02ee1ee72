import { defineConfig } from '@playwright/test';

// One suite, two targets. `npm test` finds the browser and Electron, and names them in the environment.
export default defineConfig({
  testDir: 'tests/e2e',
  timeout: 240_000,
  expect: { timeout: 20_000 },
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  projects: [
    // The longest flows run once: in Electron where there is one.
    {
      name: 'chromium',
      testIgnore: ['desktop.spec.ts', 'security.spec.ts', 'shell.spec.ts'],
      grepInvert: process.env.FRAMEJUDGE_TEST_ELECTRON ? /@long/ : undefined,
    },
    { name: 'electron' },
  ],
});
