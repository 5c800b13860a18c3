import { expect, test } from 'vitest';
import { describeCoverage } from '../../shared/describe-coverage.ts';
import { recount } from '../languages/census.ts';
import { coverageOf, qualifyEmpty, subjectOf } from './coverage.ts';
import { findFold } from './folds.ts';

const file = (path, { skipped = null, problem = null } = {}) => ({ path, skipped, problem });
const FILES = [
  file('README.md'),
  file('logo.png', { skipped: 'binary' }),
  file('a.py'),
  file('b.rs'),
  file('broken.py', { problem: 'syntax errors' }),
  file('huge.py', { skipped: 'oversized' }),
  file('utf16.py', { skipped: 'binary' }),
  file('vendor/c.go', { skipped: 'vendored' }),
  file('App.kt'),
  file('Cargo.toml'),
  file('web/package.json', { problem: 'Invalid JSON' }),
  file('pom.xml'),
];

const coverage = (name, files, { partialHistory = false, summary = null } = {}) =>
  coverageOf(findFold(name)!, { repo: 'app', census: recount({}, [], files), partialHistory }, summary);

test.each([
  ['git_heat', 'history'],
  ['ownership', 'history'],
  ['hotspots', 'functions'],
  ['complexity', 'functions'],
  ['duplicates', 'tokens'],
  ['import_graph', 'imports'],
  ['import_cycles', 'imports'],
  ['call_graph', 'calls'],
  ['dead_code', 'calls'],
  ['test_gaps', 'calls'],
  ['generic_cost', 'generics'],
  ['version_skew', 'manifests'],
])('%s has read a file if it has its %s', (name, subject) => {
  expect(subjectOf(findFold(name)!)).toBe(subject);
});

test('each lens counts the files that it is about', () => {
  const text = (name, options?) => describeCoverage([coverage(name, FILES, options)]);
  const source =
    'Read 2 of 6 source files. Not read in full: 1 binary, 1 in another language (.kt), 1 oversized, 1 with errors.';
  expect(text('complexity', { partialHistory: true })).toBe(`${source} Left out: 1 vendored.`);
  expect(text('import_cycles')).toBe(`${source} 1 manifest could not be read in full. Left out: 1 vendored.`);
  expect(text('version_skew', { summary: { passedOver: { path: 1, tag: 2 } } })).toBe(
    'Read 1 of 3 manifests. Not read in full: 1 of another ecosystem, 1 with errors. Passed over 3 requirements: 2 tag, 1 path.',
  );
  expect(text('churn', { partialHistory: true })).toBe(
    'Read 8 of 10 files. Not read in full: 1 binary, 1 oversized. Only part of the history of app is there. Left out: 1 binary, 1 vendored.',
  );
  expect(
    describeCoverage([coverage('generic_cost', [file('a.py'), file('b.rs'), file('c.cpp'), file('d.sh')])]),
  ).toBe(
    'Read 1 of 2 source files. Not read in full: 1 in another language (.cpp). Left out: 2 in a language to which it does not apply.',
  );
});

test('"none" is said only of what was read', () => {
  const why = (...files) => qualifyEmpty('No copies.', coverage('duplicates', files));
  expect(why(file('a.py'), file('vendor/c.go', { skipped: 'vendored' }))).toBe('No copies.');
  expect(why(file('a.py'), file('A.kt'))).toMatch(
    /^No copies\. That holds only for what was read\. Read 1 of 2/,
  );
  expect(why(file('A.kt'), file('B.kt'))).toBe(
    'Not known. Read 0 of 2 source files. Not read in full: 2 in another language (.kt).',
  );
  expect(why(file('a.py', { skipped: 'excluded' }))).toBe(
    'There is no source file to read. Left out: 1 excluded.',
  );
});

test('a census that is kept up equals a fresh one', () => {
  expect(recount(recount({}, [], FILES), FILES.slice(0, 7), [file('new.py')])).toEqual(
    recount({}, [], [...FILES.slice(7), file('new.py')]),
  );
});
