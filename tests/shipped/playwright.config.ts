import { defineConfig } from '@playwright/test';

// What users get, tried outside the checkout: `npm run test:package` and `npm run test:install`.
export default defineConfig({
  outputDir: '../../test-results/shipped',
  timeout: 900_000,
  expect: { timeout: 30_000 },
  workers: 1,
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
});
