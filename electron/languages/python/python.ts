import type { Family } from '../base/family.ts';
import { extractor } from './extractor.ts';
import { pythonResolver } from './imports.ts';
import { pipfile } from './pipfile.ts';
import { pyproject } from './pyproject.ts';
import { respellings } from './respellings.ts';
import { requirementsTxt } from './requirements-txt.ts';
import { setupCfg, setupPy } from './setuptools.ts';

export const python: Family = {
  name: 'python',
  endings: { '.py': 'python', '.pyi': 'python' },
  reads: ['functions', 'tokens', 'imports', 'calls'],
  lacks: ['generics'],
  respellings,
  extractor,
  extractorVersion: 8,
  createResolver: pythonResolver,
  manifests: [pyproject, requirementsTxt, setupCfg, setupPy, pipfile],
  manifestsVersion: 5,
  testPaths: [/(^|\/)(conftest|test_[^/]*)\.py$/],
  sidePaths: [/(^|\/)setup\.py$/],
  traits: {
    unit: 'file',
    privacy: 'member',
    folderStems: ['__init__'],
    unboundName: 'any free function',
    qualifier: 'module or object',
    passesOnImports: true,
    dottedImports: true,
    overridesMethods: true,
    loading: 'by file',
    runOnLoad: [],
    destructors: [],
    calledBySyntax: [],
    generatedSeesParents: false,
  },
};
