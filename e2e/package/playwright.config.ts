import { defineConfig } from '@playwright/test';
import base from '../../playwright.config.ts';

/** `npm run test:package`: the app's own journeys on the packaged app, and the ways to install the command. */
export default defineConfig(base, {
  testDir: '..',
  testIgnore: [],
  outputDir: '../../test-results',
  globalSetup: './set-up.fixture.ts',
  // Most of the time goes to npm's installs, which wait for the network.
  workers: 2,
  fullyParallel: true,
  projects: [
    {
      name: 'use',
      testMatch: ['package/*.spec.ts', 'e2e/journey.spec.ts', 'e2e/ssh.spec.ts'],
      teardown: 'remove',
    },
    { name: 'remove', testMatch: 'package/remove.teardown.ts' },
  ],
});
