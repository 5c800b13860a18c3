import type { Family } from '../base/family.ts';
import { WITHOUT_CALLS } from '../base/without-calls.ts';
import { extractor } from './extractor.ts';
import { respellings } from './respellings.ts';

const CPP = [
  '.cc',
  '.cpp',
  '.cxx',
  '.c++',
  '.hh',
  '.hpp',
  '.hxx',
  '.h++',
  '.ipp',
  '.tpp',
  '.inl',
  '.cppm',
  '.ixx',
];

/** C++'s grammar extends C's, and a `.h` file may hold either, so that one reads both. */
export const c: Family = {
  ...WITHOUT_CALLS,
  name: 'c',
  endings: { '.c': 'c', '.h': 'c', ...Object.fromEntries(CPP.map((ending) => [ending, 'cpp'])) },
  codeOf: (_, text) => ({ grammar: 'cpp', text }),
  respellings,
  extractor,
  extractorVersion: 2,
  testPaths: [
    /((^|\/)(unit_?tests?\/.*|(tests?|tst)[-_][^/]*)|[-_](unit)?tests?|[a-z\d]Tests?)\.(c|cc|cpp|cxx|h|hh|hpp)$/,
  ],
  sidePaths: [/[-_](bench|benchmark|fuzzer)\.(c|cc|cpp|cxx)$/],
};
