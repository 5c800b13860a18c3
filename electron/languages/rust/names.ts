import type { Import } from '../../facts/source-facts.ts';
import type { Collector, Visitors } from '../base/collector.ts';
import { NONE, type Node, type SyntaxTree } from '../base/syntax-tree.ts';
import { attributeItems, attributeText } from './attributes.ts';
import type { Contexts } from './contexts.ts';
import { isLowerCase, rustType } from './types.ts';
import { MAX_PATH_SEGMENTS, STANDARD_CRATES, useLeaves } from './use.ts';

const PRELUDE_TYPES = [
  'Box',
  'Option',
  'Result',
  'String',
  'Vec',
  'str',
  'char',
  'bool',
  'f32',
  'f64',
].concat(['8', '16', '32', '64', '128', 'size'].flatMap((width) => [`i${width}`, `u${width}`]));
/** The standard library's types that pass a call on to the type that they hold. */
export const POINTER =
  /^(Box|Rc|Arc|Pin|Cow|ManuallyDrop|Ref|RefMut|PeekMut|AssertUnwindSafe|Lazy\w+|\w*Guard|Unique\w+)$/;

/** What brings a name into the file: `mod`, `use`, its own types and the prelude. */
export function nameVisitors(tree: SyntaxTree, facts: Collector, contexts: Contexts): Visitors {
  for (const name of [...PRELUDE_TYPES, ...STANDARD_CRATES]) {
    facts.origins.set(name, null);
    if (!POINTER.test(name)) facts.roots.set(name, 'std');
  }

  /** With its attributes, and with a macro such as `cfg_rt! { ... }` round it that holds nothing else. */
  function leaveOutImport(item: Node): void {
    facts.leaveOut(attributeItems(tree, item).at(-1) ?? item, item);
    const list = tree.parent(item);
    const braces = tree.parent(list);
    if (tree.type(braces) !== 'token_tree' || tree.next(item) !== NONE) return;
    const isImport = (each: Node): boolean =>
      /^(use_declaration|mod_item|attribute_item)$/.test(tree.type(each)) &&
      tree.field(each, 'body') === NONE;
    const invocation = tree.parent(braces);
    if (tree.children(list).every(isImport))
      facts.leaveOut(tree.type(invocation) === 'macro_invocation' ? invocation : braces);
  }

  function addImport(node: Node, found: Omit<Import, 'line'>): void {
    const { modules, isTest } = contexts.at(node);
    facts.imports.push({
      ...found,
      line: facts.line(node),
      ...(modules.length > 0 && { within: modules }),
      ...(isTest && { isTest }),
    });
  }

  /** The file's own `Result` or `Error` hides the standard library's. */
  function declareType(node: Node): undefined {
    const name = tree.text(tree.field(node, 'name'));
    facts.atEnd(() => {
      if (facts.origins.get(name) === null)
        for (const names of [facts.origins, facts.roots]) names.delete(name);
    });
  }

  return {
    mod_item(node) {
      const name = tree.text(tree.field(node, 'name')).replace(/^r#/, '');
      const body = tree.field(node, 'body');
      const { modules } = contexts.at(node);
      facts.roots.set(name, 'self');
      contexts.enter(node, {
        block: NONE,
        modules: body === NONE ? modules : [...modules, name].slice(0, MAX_PATH_SEGMENTS),
      });
      if (body !== NONE) return body;
      leaveOutImport(node);
      const [path] = attributeItems(tree, node).flatMap(
        (item) => /\bpath="([^"]*)"/.exec(attributeText(tree, item))?.[1] ?? [],
      );
      addImport(node, {
        specifier: name,
        kind: 'module',
        names: [],
        ...(path !== undefined && { file: path }),
      });
      return tree.after(node);
    },
    use_declaration(node) {
      contexts.enter(node, {});
      leaveOutImport(node);
      for (const { path, alias, isGlob } of useLeaves(tree, tree.field(node, 'argument'))) {
        addImport(node, {
          specifier: path.join('::'),
          kind: 'static',
          names: isGlob ? ['*'] : [],
          ...(alias !== undefined && { alias }),
        });
        if (isGlob) continue;
        const [name = '', module = 'crate'] = path.toReversed();
        const isStandard = STANDARD_CRATES.includes(path[0] ?? '');
        // Under `cfg`, one name may come from the member or from the standard library.
        if (!isStandard || !facts.origins.get(alias ?? name))
          facts.origins.set(alias ?? name, isStandard ? null : { name, module });
        if (!isStandard) facts.roots.set(alias ?? name, path[0] ?? '');
        else if (!facts.origins.get(alias ?? name) && !POINTER.test(name))
          facts.roots.set(alias ?? name, 'std');
        if (!alias || isStandard) continue;
        if (isLowerCase(name)) facts.refer(node, { name, via: 'path', scope: module, root: path[0] });
        else facts.refer(node, { name, via: 'alias', scope: alias, root: path[0] });
      }
      return tree.after(node);
    },
    struct_item: declareType,
    enum_item: declareType,
    type_item(node) {
      const { name = '_', root } = rustType(tree, tree.field(node, 'type')) ?? {};
      facts.refer(node, { name, via: 'alias', scope: tree.text(tree.field(node, 'name')), root });
    },
    extern_crate_declaration(node) {
      leaveOutImport(node);
      return tree.after(node);
    },
  };
}
