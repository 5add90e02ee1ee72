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
    // Where there is an Electron, a browser runs only the flows in which it differs: files, downloads and the token.
    process.env.FRAMEJUDGE_TEST_ELECTRON
      ? { name: 'chromium', testMatch: /(?:web-token|workspace|confirm|compare)\.spec/ }
      : { name: 'chromium', testIgnore: ['desktop.spec.ts', 'security.spec.ts', 'shell.spec.ts'] },
    { name: 'electron' },
  ],
});
