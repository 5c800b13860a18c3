import type { SymbolFact } from '../../facts/source-facts.ts';
import type { Collector } from './collector.ts';
import type { Family } from './family.ts';
import type { Node } from './syntax-tree.ts';

/** What a family has whose calls and manifests are not read. No feed or lens asks about its traits. */
export const WITHOUT_CALLS = {
  reads: ['functions', 'tokens'],
  createResolver: () => ({ resolve: () => [] }),
  manifests: [],
  manifestsVersion: 1,
  traits: {
    unit: 'file',
    privacy: 'member',
    folderStems: [],
    unboundName: 'any free function',
    qualifier: 'module or object',
    overridesMethods: true,
    loading: 'unseen',
    runOnLoad: [],
    destructors: [],
    calledBySyntax: [],
    generatedSeesParents: false,
  },
} as const satisfies Partial<Family>;

/** Lists a function of which nothing tells who calls it. */
export function enterUncalled(
  facts: Collector,
  node: Node,
  named: Node,
  declared: Pick<SymbolFact, 'name' | 'owner' | 'params'>,
): SymbolFact {
  const kind = declared.owner === null ? 'function' : 'method';
  return facts.enter(node, named, { ...declared, kind, exposure: 'public', isTest: false });
}
