import { join } from 'node:path';
import { ESLint } from 'eslint';
import ts from 'typescript-eslint';
import { expect, test } from 'vitest';

const eslint = new ESLint({
  cwd: join(import.meta.dirname, '..'),
  overrideConfig: ts.configs.disableTypeChecked,
});

test.each([
  ['git/a.ts', "import { a } from '../facts/a.ts';", false],
  ['git/a.ts', "import { a } from '../chain/a.ts';", true],
  ['git/a.ts', "import type { A } from '../chain/a.ts';", true],
  ['git/a.ts', "export type A = import('../chain/a.ts').A;", true],
  ['git/a.ts', "export * from '../chain/a.ts';", true],
  ['transport/a.ts', "await import('../engine/a.ts');", true],
  ['languages/go/a.ts', "import { a } from '../../feeds/a.ts';", true],
])('in %s, the linter refuses `%s`: %s', async (file, code, isRefused) => {
  const [result] = await eslint.lintText(code, { filePath: `electron/${file}` });
  expect(result!.messages.some(({ message }) => message.includes('LAYERS'))).toBe(isRefused);
});
