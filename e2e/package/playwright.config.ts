import { defineConfig } from '@playwright/test';
import base from '../../playwright.config.ts';

/** `npm run test:package`: the app's own journeys on the packaged app, and the ways to install the command. */
export default defineConfig(base, {
  testDir: '..',
  testMatch: ['package/*.spec.ts', 'journey.spec.ts', 'ssh.spec.ts'],
  testIgnore: [],
  outputDir: '../../test-results',
  globalSetup: './copy-app.fixture.ts',
});
