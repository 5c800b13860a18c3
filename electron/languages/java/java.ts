import type { Family } from '../base/family.ts';
import { WITHOUT_CALLS } from '../base/without-calls.ts';
import { extractor } from './extractor.ts';
import { javaResolver } from './imports.ts';
import { respellings } from './respellings.ts';

export const java: Family = {
  ...WITHOUT_CALLS,
  name: 'java',
  endings: { '.java': 'java' },
  reads: ['functions', 'tokens', 'imports'],
  lacks: ['generics'],
  respellings,
  extractor,
  extractorVersion: 1,
  createResolver: javaResolver,
  // Maven's and Gradle's source sets. What is in `src/main` is no test, whatever its name.
  testPaths: [
    /(^|\/)src\/(it|[a-z]+Tests?|test[A-Z]\w*)\/(java|kotlin|resources)\//,
    /(^|\/)javatests\//,
    /(^|\/)(?<!src\/main\/java\/)(Test[A-Z]\w*|\w+(Tests?|TestCase|[a-z]IT))\.java$/,
  ],
  sidePaths: [/(^|\/)(src\/jmh|buildSrc|\.mvn)\//],
};
