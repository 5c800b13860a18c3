import react from '@vitejs/plugin-react';
import { defineConfig } from 'electron-vite';
import { type Plugin, build } from 'vite';

/** electron-vite declares `require` in any chunk whose text has the word, and so breaks one that declares its own. */
const withoutCommonJsShim: Plugin = {
  name: 'without-commonjs-shim',
  configResolved({ plugins }) {
    delete plugins.find(({ name }) => name === 'vite:esm-shim')?.renderChunk;
  },
};

/** One CommonJS file with its packages inside, since Node starts that the fastest. */
async function buildWhole(entry: string, target: string): Promise<void> {
  await build({
    configFile: false,
    // These two find files beside their own.
    ssr: { noExternal: true, external: ['better-sqlite3', 'web-tree-sitter'] },
    build: {
      ssr: `electron/cli/${entry}.ts`,
      target,
      outDir: 'out/main',
      emptyOutDir: false,
      minify: true,
      rolldownOptions: {
        output: { format: 'cjs', entryFileNames: `${entry}.cjs`, codeSplitting: false },
      },
    },
  });
}

/** What git hooks load. */
const withShortcuts: Plugin = {
  name: 'with-shortcuts',
  async closeBundle() {
    await buildWhole('shortcut', 'node20');
    await buildWhole('check-main', 'node24');
  },
};

export default defineConfig({
  main: {
    plugins: [withoutCommonJsShim, withShortcuts],
    build: {
      target: 'node24',
      rolldownOptions: {
        input: {
          desktop: 'electron/desktop/main.ts',
          cli: 'electron/cli/main.ts',
          'fold-thread': 'electron/folding/fold-thread.ts',
          'republish-thread': 'electron/republish/republish-thread.ts',
          'parse-thread': 'electron/republish/parse-thread.ts',
          'build-thread': 'electron/builds/build-thread.ts',
          'change-thread': 'electron/changes/change-thread.ts',
          'query-thread': 'electron/queries/query-thread.ts',
        },
        // Flat, so that code in any chunk finds a thread's entry beside itself.
        output: { entryFileNames: '[name].js', chunkFileNames: '[name]-[hash].js' },
      },
    },
  },
  preload: {
    build: {
      target: 'node24',
      // A sandboxed preload can load neither an ES module nor a second file.
      externalizeDeps: false,
      rolldownOptions: {
        input: 'electron/desktop/preload.ts',
        output: { format: 'cjs', entryFileNames: 'preload.cjs' },
      },
    },
  },
  renderer: {
    root: 'renderer',
    plugins: [react()],
    build: {
      target: 'chrome146',
      minify: true,
      license: { fileName: 'LICENSES.md' },
      assetsInlineLimit: 0,
      // The page loads from disk, where one large file costs nothing.
      chunkSizeWarningLimit: 4000,
      rolldownOptions: { input: 'renderer/index.html' },
    },
  },
});
