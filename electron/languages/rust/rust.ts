import type { Family } from '../base/family.ts';
import { cargoToml } from './cargo-toml.ts';
import { extractor } from './extractor.ts';
import { rustResolver } from './imports.ts';
import { respellings } from './respellings.ts';
import { findTestModules } from './test-modules.ts';
import { seenUnder } from './visibility.ts';

/** The most used of Option, Result, Iterator, strings and collections. */
const STANDARD_METHODS = new Set(
  `all and_then any as_deref as_mut as_ref as_str chain clone cloned collect contains contains_key entry enumerate
  expect extend filter filter_map find flat_map flatten fold for_each get get_mut insert into into_iter is_empty is_err
  is_none is_ok is_some iter iter_mut join len lock map map_err map_or next ok ok_or ok_or_else or_else parse pop push
  remove skip split starts_with take then to_owned to_string unwrap unwrap_or unwrap_or_else zip`.split(
    /\s+/,
  ),
);

export const rust: Family = {
  name: 'rust',
  endings: { '.rs': 'rust' },
  reads: ['functions', 'tokens', 'imports', 'calls', 'generics'],
  respellings,
  extractor,
  extractorVersion: 9,
  createResolver: rustResolver,
  findTestModules,
  manifests: [cargoToml],
  manifestsVersion: 4,
  testPaths: [/(^|\/)compile[-_]fail\//],
  sidePaths: [/(^|\/)build\.rs$/],
  traits: {
    unit: 'file',
    privacy: 'member',
    seenUnder,
    folderStems: ['mod'],
    unboundName: 'any free function',
    // Inline modules and re-exports under `cfg` make a module's name no proof of a file.
    qualifier: 'module or outside type',
    passesOnImports: true,
    overridesMethods: false,
    // Nothing tells which code expands a macro or reads a static table.
    loading: 'unseen',
    runOnLoad: [],
    destructors: ['Drop'],
    calledBySyntax: ['Drop', 'Deref', 'DerefMut', 'Future', 'Iterator'],
    standardMethods: STANDARD_METHODS,
    generatedSeesParents: true,
  },
};
