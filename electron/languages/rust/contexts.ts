import type { Collector, ValueType, Visitors } from '../base/collector.ts';
import { NONE, type Node, type SyntaxTree } from '../base/syntax-tree.ts';
import { attributeAfter, attributeItems, attributeText, referInAttribute } from './attributes.ts';
import { isTestAttribute } from './cfg.ts';
import { rustType } from './types.ts';

/** Not `doc(test(attr(allow(...))))`, which is about the examples. */
const MAY_BE_UNUSED = /^(?!doc\().*\b(allow|expect)\([^)]*\b(dead_code|unused|warnings)\b/s;
/** The attributes that give nobody a way to call the function. */
const INERT_ATTRIBUTE =
  /^(cfg|cfg_attr|inline|cold|doc|must_use|track_caller|deprecated|allow|expect|warn|deny|forbid|target_feature|rustfmt|(tracing::)?instrument)\b/;

/** What an item inherits from the modules, blocks and macros round it. */
interface Context {
  until: Node;
  modules: string[];
  isTest: boolean;
  isDecorated: boolean;
  /** The impl block or trait. */
  block: Node;
  /** What it stands in most closely. A macro's items may stand in blocks of their own, and are still the impl block's. */
  place: 'items' | 'macro among items' | 'body';
}

function applyAttributes(context: Context, attributes: string[]): void {
  context.isTest ||= attributes.some(isTestAttribute);
  context.isDecorated ||= attributes.some((attribute) => MAY_BE_UNUSED.test(attribute));
}

export function ownerOf(tree: SyntaxTree, block: Node): ValueType | undefined {
  return rustType(tree, tree.field(block, tree.type(block) === 'trait_item' ? 'name' : 'type'));
}

/** Where the walk of a file stands. It must be asked in document order. */
export class Contexts {
  /** The first node after the outermost macro call so far. */
  macroEnd = NONE;
  readonly #tree: SyntaxTree;
  readonly #file: Context;
  readonly #open: Context[] = [];

  constructor(tree: SyntaxTree) {
    this.#tree = tree;
    this.#file = {
      until: tree.size,
      modules: [],
      isTest: false,
      isDecorated: false,
      block: NONE,
      place: 'items',
    };
  }

  at(node: Node): Context {
    while ((this.#open.at(-1)?.until ?? Infinity) <= node) this.#open.pop();
    return this.#open.at(-1) ?? this.#file;
  }

  enter(item: Node, changes: Partial<Context>): Context {
    const tree = this.#tree;
    const context = { ...this.at(item), ...changes, until: tree.after(item) };
    const attributes = attributeItems(tree, item).map((each) => attributeText(tree, each));
    applyAttributes(context, attributes);
    context.isDecorated ||= !attributes.every((attribute) => INERT_ATTRIBUTE.test(attribute));
    this.#open.push(context);
    return context;
  }

  /** From this attribute to the end of the item that it stands on. */
  enterTest(attribute: Node, item: Node): void {
    this.#open.push({ ...this.at(attribute), isTest: true, until: this.#tree.after(item) });
  }

  /** The impl block that `self` and `Self` mean here. */
  selfType(node: Node): ValueType | undefined {
    return ownerOf(this.#tree, this.at(node).block);
  }
}

/** Impl blocks, traits and attributes. */
export function contextVisitors(tree: SyntaxTree, facts: Collector, contexts: Contexts): Visitors {
  /** Whatever the attribute stands on is test code: a constant, a macro or a statement too. */
  function enterTestCode(attribute: Node): void {
    let item = attribute;
    while (tree.type(item) === 'attribute_item') item = tree.next(item);
    if (item === NONE) return;
    facts.markAsTest(attributeItems(tree, item).at(-1) ?? attribute, item);
    contexts.enterTest(attribute, item);
  }

  return {
    impl_item: (node) => void contexts.enter(node, { block: node, place: 'items' }),
    trait_item: (node) => void contexts.enter(node, { block: node, place: 'items' }),
    inner_attribute_item(node) {
      applyAttributes(contexts.at(node), [attributeText(tree, node)]);
      if (isTestAttribute(attributeText(tree, node))) facts.markAsTest(tree.parent(node));
      return tree.after(node);
    },
    attribute_item(node) {
      if (!contexts.at(node).isTest && isTestAttribute(attributeText(tree, node))) enterTestCode(node);
      referInAttribute(tree, facts, tree.child(node, 'attribute'));
      return tree.after(node);
    },
    '"#"': (node) => void referInAttribute(tree, facts, attributeAfter(tree, node)),
  };
}
