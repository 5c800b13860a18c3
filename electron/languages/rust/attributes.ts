import type { Collector } from '../base/collector.ts';
import { NONE, type Node, type SyntaxTree } from '../base/syntax-tree.ts';

/** A word on its own, the end of a path, or a call. Not the words of a sentence. */
const NAME_IN_ATTRIBUTE = /(?<=^"?|::)[a-z_]\w*(?="?$|::<)|\b[a-z_]\w*(?=\()/g;

export function attributeText(tree: SyntaxTree, item: Node): string {
  return tree.text(tree.child(item, 'attribute')).replace(/\s+/g, '');
}

export function attributeItems(tree: SyntaxTree, item: Node): Node[] {
  const items = [];
  const statement = tree.type(tree.parent(item)) === 'expression_statement' ? tree.parent(item) : item;
  for (let each = tree.previous(statement); tree.type(each) === 'attribute_item'; each = tree.previous(each))
    items.push(each);
  return items;
}

/** Among a macro's tokens, where no attribute is parsed as one. */
export function attributeAfter(tree: SyntaxTree, hash: Node): Node {
  return tree.type(hash + 1) === 'token_tree' && tree.type(hash + 2) === '"["' ? hash + 1 : NONE;
}

/** `#[serde(default = "port")]` and `#[arg(value_parser = parse)]` name functions. */
export function referInAttribute(tree: SyntaxTree, facts: Collector, attribute: Node): void {
  const [name = NONE, ...rest] = tree.descendants(
    attribute,
    'identifier',
    'string_literal',
    'raw_string_literal',
  );
  if (/^(cfg|allow|derive|doc|deprecated|must_use|path)$/.test(tree.text(name))) return;
  // `#[serde(with = "hex")]` calls two functions of the module that it names.
  if (rest.some((each) => tree.text(each) === 'with'))
    for (const called of ['serialize', 'deserialize']) facts.refer(name, { name: called, via: 'text' });
  for (const each of rest)
    for (const [name] of tree
      .text(each)
      .replace(/^r#*(?=")|#+$/g, '')
      .matchAll(NAME_IN_ATTRIBUTE))
      facts.refer(each, { name, via: 'text' });
}
