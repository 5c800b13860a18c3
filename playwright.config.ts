import { defineConfig } from '@playwright/test';

export default defineConfig({
  testDir: 'e2e',
  testIgnore: 'package/**',
  workers: 1,
  forbidOnly: true,
  // On a loaded machine Playwright can miss the page's first load. A test that needs its retry is listed as flaky.
  retries: process.env.CI ? 1 : 0,
  reporter: 'list',
  // Generous: the limits only end a hung test. No test asserts on time.
  timeout: 300_000,
  expect: { timeout: 90_000 },
});
