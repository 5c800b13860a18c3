import type { Family } from '../base/family.ts';
import { WITHOUT_CALLS } from '../base/without-calls.ts';
import { extractor } from './extractor.ts';
import { respellings } from './respellings.ts';

export const csharp: Family = {
  ...WITHOUT_CALLS,
  name: 'csharp',
  endings: { '.cs': 'csharp' },
  codeOf: (_, text) => ({ grammar: 'c-sharp', text }),
  respellings,
  extractor,
  extractorVersion: 1,
  // A project of tests is a folder such as `Shop.Tests` or `Shop.UnitTests`.
  testPaths: [/(^|\/|\.)(\w*Tests|(Unit|Integration)?Test|Specs)(\.[\w.]+)?\/.*\.cs$/, /[a-z\d]Tests\.cs$/],
  sidePaths: [/\.(Benchmarks?|Samples?|Examples?)\/.*\.cs$/],
};
