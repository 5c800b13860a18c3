import type { Exposure, Visibility } from '../../facts/source-facts.ts';
import type { Collector, Visitors } from '../base/collector.ts';
import { NONE, type Node, type SyntaxTree } from '../base/syntax-tree.ts';
import { attributeItems, attributeText } from './attributes.ts';
import { type Contexts, ownerOf } from './contexts.ts';
import { INCLUDES, bindPattern, referInTypes } from './references.ts';
import { rustGeneric, rustType } from './types.ts';

/** With these a file shares its private names with files that may stand anywhere. */
const PLACES_FILES = /\bpath\s*=\s*"[^"]*\.rs"|#\[path\b/;
const DECLARES_MODULE = /\bmod\s+[\w#$]+\s*;|\bautomod\b/;

/** Lists each function, with who can call it. */
export function functionVisitors(tree: SyntaxTree, facts: Collector, contexts: Contexts): Visitors {
  let privateVisibility: Visibility = DECLARES_MODULE.test(tree.source) ? 'folder' : 'module';
  if (INCLUDES.test(tree.source) || PLACES_FILES.test(tree.source)) privateVisibility = 'crate';

  function visibilityOf(item: Node): Visibility | undefined {
    const written = tree.text(tree.child(item, 'visibility_modifier')).replace(/\s+/g, '');
    if (written === 'pub') return undefined;
    if (written === '' || written === 'pub(self)') return privateVisibility;
    return written === 'pub(super)' && privateVisibility !== 'crate' ? 'parent' : 'crate';
  }

  return {
    function_item(node) {
      const { block: around, place } = contexts.at(node);
      const isLocal = place === 'body' || (place === 'items' && tree.type(tree.parent(node)) === 'block');
      const block = isLocal ? NONE : around;
      const context = contexts.enter(node, { block, place: 'body' });
      const named = tree.field(node, 'name');
      const name = tree.text(named);
      const trait =
        tree.type(block) === 'trait_item' ? ownerOf(tree, block) : rustType(tree, tree.field(block, 'trait'));
      const parameters = tree
        .children(tree.field(node, 'parameters'))
        .filter((each) => tree.type(each) !== 'attribute_item');

      let exposure: Exposure = 'private';
      if (trait || (name === 'main' && block === NONE)) exposure = 'implicit';
      else if (tree.text(tree.child(node, 'visibility_modifier')) === 'pub') exposure = 'public';
      else if (context.isDecorated || name.startsWith('_')) exposure = 'decorated';

      // The compiler calls it wherever the macro is used.
      if (attributeItems(tree, node).some((item) => attributeText(tree, item).startsWith('proc_macro')))
        facts.refer(named, { name, via: 'name' });
      // A nested function is compiled once, however many copies there are of the one round it.
      if (facts.current) facts.current.size -= tree.tokenCount(node);
      const symbol = facts.enter(node, named, {
        name,
        owner: block === NONE ? null : (ownerOf(tree, block)?.name ?? '_'),
        params: parameters.length,
        isTest: context.isTest,
        kind: block === NONE ? 'function' : 'method',
        exposure,
      });
      const visibility = trait ? undefined : visibilityOf(node);
      if (trait) symbol.trait = trait.name;
      if (visibility) symbol.visibility = visibility;
      const hasSelf = tree.descendants(parameters[0] ?? NONE, 'self').length > 0;
      if (block !== NONE && !hasSelf) symbol.isStatic = true;
      const generic = rustGeneric(tree, node, block, parameters);
      if (generic) symbol.generic = generic;
      const docs = [node, ...attributeItems(tree, node)].map((each) => tree.textBefore(each)).reverse();
      if (hasDoctest(docs.join(''))) symbol.hasDoctest = true;

      for (const each of parameters)
        bindPattern(
          tree,
          facts,
          tree.field(each, 'pattern'),
          node,
          tree.after(node),
          rustType(tree, tree.field(each, 'type')),
        );
      referInTypes(tree, facts, ...parameters, tree.field(node, 'return_type'));
      return tree.field(node, 'body');
    },
    function_signature_item(node) {
      referInTypes(tree, facts, node);
      return tree.after(node);
    },
  };
}

function hasDoctest(comments: string): boolean {
  if (!comments.includes('```')) return false;
  const fences = [...comments.matchAll(/^\s*\/\/\/\s*```(.*)$/gm)];
  return fences.some(
    ([, tags = ''], index) => index % 2 === 0 && /^(rust|should_panic|edition\d+|[\s,])*$/.test(tags),
  );
}
