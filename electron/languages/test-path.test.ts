import { expect, test } from 'vitest';
import { isSidePath, isTestPath } from './test-path.ts';

test.each([
  'tests/io.rs',
  'src/sync/tests.rs',
  'src/compile_fail/must_use.rs',
  'cmd_test.go',
  'app/test_db.py',
  'conftest.py',
  'ui/row.spec.tsx',
  'src/__tests__/a.js',
  'crates/parser/test_data/ok/a.rs',
  'src/TestData/A.cs',
  'axum-extra/test_files/script.js',
  'src/__fixtures__/a.ts',
  'src/__testfixtures__/a.input.ts',
  'src/rustc_fixtures/a.rs',
  'internal/testutil/fs.go',
  'playground/hmr/src/main.ts',
  'packages/ui/playground/main.ts',
  'src/test/java/com/acme/A.java',
])('%s is test code', (path) => expect(isTestPath(path)).toBe(true));

test.each([
  'src/contest.rs',
  'latest/a.go',
  'src/flask/testing.py',
  'lenses/test-gaps.ts',
  'lenses/test-gaps/reach.ts',
  'src/playground/editor.ts',
  'web/app/playground/page.tsx',
  'latest_data/load.py',
  'util/genfixture/src/main.rs',
  'tokio-test/src/io.rs',
  'src/main/java/org/acme/spec/A.java',
])('%s is not', (path) => expect(isTestPath(path)).toBe(false));

test.each([
  ['_examples/chat/main.go', true],
  ['rayon-demo/src/main.rs', true],
  ['packages/create-vite/template-vue/src/main.js', true],
  ['{{cookiecutter.slug}}/app.py', true],
  ['examples/shop/src/main/java/com/acme/A.java', true],
  ['src/main/java/com/example/demo/A.java', false],
  ['lib/audio/samples/load.ts', false],
  ['src/templates/render.py', false],
])('%s is an example: %s', (path, isExample) => expect(isSidePath(path)).toBe(isExample));
