import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';

const tests = ['**/*.test.{ts,tsx}', '**/*.fixture.ts', 'e2e/**'];

/** The folders of electron/. Each imports only from those before it. Tests may set up any of them. */
const LAYERS = [
  ...['sqlite', 'threads', 'facts', 'git', 'dispatch', 'binary'],
  ...['control', 'jera'],
  ...['languages', 'warehouse', 'workspace', 'republish', 'builds'],
  ...['feeds', 'lenses', 'findings'],
  ...['folding', 'chain', 'members', 'changes'],
  ...['check', 'impact', 'past', 'queries', 'alerts', 'monitoring'],
  ...['transport', 'demo', 'engine', 'mcp', 'cli', 'desktop'],
];
for (const name of readdirSync(join(import.meta.dirname, 'electron'))) {
  if (!name.startsWith('.') && !LAYERS.includes(name))
    throw new Error(`electron/${name} has no place in LAYERS, in eslint.config.js.`);
}

// Not no-restricted-imports, which passes over `import()`.
const IMPORTS =
  ':matches(ImportDeclaration, ImportExpression, TSImportType, ExportAllDeclaration, ExportNamedDeclaration)';
const layerOrder = LAYERS.slice(0, -1).map((layer, place) => {
  const later = new RegExp(`^(\\.\\./)+(electron/)?(${LAYERS.slice(place + 1).join('|')})/`);
  const message = `${layer}/ imports only from the folders before it in LAYERS. Hand it what it needs.`;
  return {
    files: [`electron/${layer}/**`],
    ignores: tests,
    rules: { 'no-restricted-syntax': ['error', { selector: `${IMPORTS}[source.value=${later}]`, message }] },
  };
});

const electron = { regex: '^electron(/|$)', message: 'Only electron/desktop may import Electron.' };
const react = { regex: '^(react|react-dom|zustand)(/|$)', message: 'Only the renderer may import React.' };
const node = { regex: '^node:', message: 'This code also runs in the window, which has no Node.' };
const folders = (names, message) => ({ regex: `^(\\.\\./)+(${names.join('|')})/`, message });
const renderer = folders(['renderer'], 'Reach the window through the contract.');
const engine = folders(['electron'], 'Reach the engine through the contract.');
const forbid = (files, ...patterns) => ({
  files,
  ignores: tests,
  rules: { 'no-restricted-imports': ['error', { patterns }] },
});

export default defineConfig(
  globalIgnores(['out', 'dist', '.toolchain', 'test-results', 'playwright-report', 'coverage']),
  js.configs.recommended,
  ts.configs.strict,
  { languageOptions: { globals: globals.node } },
  {
    files: ['{electron,renderer,shared,bench,scripts}/**/*.{ts,tsx}'],
    ignores: tests,
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/no-misused-promises': 'error',
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
      eqeqeq: 'error',
    },
  },
  { files: tests, rules: { '@typescript-eslint/no-non-null-assertion': 'off' } },
  {
    files: ['renderer/**'],
    plugins: { 'react-hooks': reactHooks },
    rules: { 'react-hooks/rules-of-hooks': 'error', 'react-hooks/exhaustive-deps': 'error' },
  },
  layerOrder,
  forbid(['shared/**'], electron, react, node, renderer, engine),
  forbid(['renderer/**'], electron, node, engine),
  forbid(['electron/**'], electron, react, renderer),
  forbid(['electron/desktop/**'], react, renderer),
  forbid(
    ['electron/jera/**'],
    electron,
    react,
    renderer,
    folders(['git', 'facts'], 'Jera knows nothing of git or lenses.'),
  ),
  forbid(
    ['electron/{feeds,lenses}/**'],
    electron,
    react,
    renderer,
    {
      regex: '^(node:(fs|child_process)|better-sqlite3)',
      message: 'A fold is a pure function of its inputs.',
    },
    folders(
      ['sqlite', 'threads', 'git', 'dispatch', 'control', 'jera', 'warehouse', 'workspace'],
      'A fold is a pure function of its inputs.',
    ),
  ),
);
