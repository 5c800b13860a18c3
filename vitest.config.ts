import { join } from 'node:path';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{electron,renderer,shared,bench,scripts}/**/*.test.{ts,tsx}'],
    maxWorkers: '100%',
    // Tests start the command line and its threads from source, which this spares compiling each time.
    env: { NODE_COMPILE_CACHE: join(import.meta.dirname, 'node_modules/.cache/node') },
    // Generous: the limits only end a hung test. No test asserts on time.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 60_000 } },
  },
});
