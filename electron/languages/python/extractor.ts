import type { Exposure, Import } from '../../facts/source-facts.ts';
import type { Collector, Extractor, Visitors } from '../base/collector.ts';
import { NONE, type Node, type SyntaxTree } from '../base/syntax-tree.ts';

/** The decorators that hand the function to nobody. */
const INERT_DECORATOR = /^@(staticmethod|classmethod)$/;
/** With these a file reaches its functions, or only its methods, by names that it computes. */
const COMPUTES_NAMES = /\b(globals|locals|vars)\(\)/;
const COMPUTES_METHODS = /\bgetattr\(\s*(self|cls)\s*,(?!\s*["']\w+["']\s*[,)])/;

/** What may stand between an assignment and the names that it binds. */
const UNPACKING =
  /^(pattern_list|(tuple|list|list_splat|dictionary_splat)(_pattern)?|parenthesized_expression|as_pattern_target)$/;
const SCOPES = new Set(['function_definition', 'class_definition', 'lambda', '']);

export const extractor: Extractor = {
  atoms: ['identifier', 'string_content'],
  branches: ['"if"', '"elif"', '"for"', '"while"', 'except_clause', '"and"', '"or"'],
  importLists: ['import_statement', 'import_from_statement', 'future_import_statement'],
  seesOtherFiles: (imports) => imports.some(({ names }) => names.includes('*')),
  visitors,
};

function visitors(tree: SyntaxTree, facts: Collector): Visitors {
  const computesNames = COMPUTES_NAMES.test(tree.source);
  const computesMethods = COMPUTES_METHODS.test(tree.source);
  let typeCheckingUntil = NONE;
  let mainGuardUntil = NONE;
  const globals = new Set<string>();
  /** The names that are given a value where they stand, and so refer to nothing. */
  const targets = new Set<Node>();

  /** Nested classes apart, only `if` and `try` stand between a method and its class. */
  function classOf(definition: Node): Node {
    let node = tree.parent(definition);
    while (node !== NONE && !/^(class|function)_definition$/.test(tree.type(node))) node = tree.parent(node);
    return tree.type(node) === 'class_definition' ? node : NONE;
  }

  function exposureOf(name: string, owner: Node, decorators: string[]): Exposure {
    if (/^__\w+__$/.test(name)) return 'implicit';
    const mayBeComputed = computesNames || (computesMethods && owner !== NONE);
    if (mayBeComputed || !decorators.every((each) => INERT_DECORATOR.test(each))) return 'decorated';
    if (owner === NONE && facts.current) return 'private';
    if (!name.startsWith('_')) return 'public';
    const bases = tree
      .children(tree.field(owner, 'superclasses'))
      .filter((base) => tree.text(base) !== 'object');
    return bases.length > 0 && !name.startsWith('__') ? 'implicit' : 'private';
  }

  function addImport(node: Node, specifier: string, names: string[]): Import {
    const kind: Import['kind'] = node < typeCheckingUntil ? 'type' : facts.current ? 'deferred' : 'static';
    const fact = { specifier, line: facts.line(node), kind, names };
    facts.imports.push(fact);
    return fact;
  }

  function importedNames(statement: Node): { name: string; alias: string }[] {
    return tree
      .children(statement)
      .filter((child) => tree.role(child) === 'name')
      .map((child) => ({
        name: tree.text(tree.type(child) === 'aliased_import' ? tree.field(child, 'name') : child),
        alias: tree.text(tree.field(child, 'alias')),
      }));
  }

  /** The variables of a target such as `a, (b, *c)`. `a.b` and `a[b]` have none. */
  function declare(target: Node): string[] {
    const names = [];
    for (let node = target; node < tree.after(target);) {
      const type = tree.type(node);
      if (type === 'identifier') {
        targets.add(node);
        names.push(tree.text(node));
      }
      node = type !== 'identifier' && UNPACKING.test(type) ? node + 1 : tree.after(node);
    }
    return names;
  }

  function bindParameters(definition: Node): void {
    const body = tree.field(definition, 'body');
    for (const each of tree.children(tree.field(definition, 'parameters')))
      for (const name of declare(tree.type(each).endsWith('_parameter') ? tree.first(each) : each))
        facts.bind(name, body, tree.after(definition));
  }

  /** Only a function's variables hide anything: a module's replace its functions, and a class's are not seen by its methods. */
  function bindTarget(target: Node, from = target, names = declare(target)): undefined {
    if (!facts.current || names.length === 0) return;
    let scope = tree.parent(target);
    while (!SCOPES.has(tree.type(scope))) scope = tree.parent(scope);
    if (tree.type(scope) !== 'function_definition') return;
    for (const name of names) {
      if (globals.has(name)) continue;
      facts.bind(name, from, facts.currentEnd);
      facts.hoist(name, scope);
    }
  }

  function bindLeft(node: Node): undefined {
    bindTarget(tree.field(node, 'left'), tree.after(tree.field(node, 'right')));
  }

  /** What the first `for` runs over is worked out before any of its variables exists. */
  function bindComprehension(node: Node): undefined {
    const clauses = tree.children(node).filter((child) => tree.type(child) === 'for_in_clause');
    const [first = NONE] = clauses;
    for (const name of clauses.flatMap((clause) => declare(tree.field(clause, 'left')))) {
      facts.bind(name, tree.after(first), tree.after(node));
      facts.bind(name, node, first);
    }
  }

  /** In `case Point(x=a, y=Axis.ZERO)` only `a` is a variable. */
  function bindCaptures(pattern: Node): void {
    for (const name of tree.descendants(pattern, 'identifier')) {
      const holder = tree.parent(name);
      const isValue =
        tree.type(holder) === 'dotted_name' &&
        (tree.tokenCount(holder) > 1 || tree.type(tree.parent(holder)) === 'class_pattern');
      if (tree.type(holder) === 'keyword_pattern') targets.add(name);
      else if (!isValue) bindTarget(name);
    }
  }

  /** `if TYPE_CHECKING:`, or `try:` with `except ImportError: yaml = None`. */
  function leaveOutIfOnlyImports(statement: Node): undefined {
    const isImport = (node: Node): boolean => tree.type(node).startsWith('import_');
    const isFallback = (node: Node): boolean =>
      tree.type(node) === 'pass_statement' ||
      (tree.type(node + 1) === 'assignment' && tree.tokenCount(node) === 3);
    if (!isImport(tree.first(tree.child(statement, 'block')))) return;
    const statements = tree.descendants(statement, 'block').flatMap((block) => tree.children(block));
    if (statements.every((each) => isImport(each) || isFallback(each))) facts.leaveOut(statement);
  }

  const lastPart = (dotted: string): string => dotted.slice(dotted.lastIndexOf('.') + 1);

  return {
    function_definition(node) {
      const named = tree.field(node, 'name');
      const name = tree.text(named);
      const owner = classOf(node);
      const ownerName = owner === NONE ? null : tree.text(tree.field(owner, 'name'));
      const isDecorated = tree.type(tree.parent(node)) === 'decorated_definition';
      const decorators = isDecorated
        ? tree
            .children(tree.parent(node))
            .slice(0, -1)
            .map((each) => tree.text(each))
        : [];
      // An overload is a signature for the type checker.
      if (decorators.some((each) => /^@(\w+\.)?overload$/.test(each))) return tree.after(node);
      const parameters = tree
        .children(tree.field(node, 'parameters'))
        .filter((each) => !tree.type(each).endsWith('_separator'));
      const symbol = facts.enter(node, named, {
        name,
        owner: ownerName,
        params: parameters.length,
        isTest: false,
        kind: owner === NONE ? 'function' : 'method',
        exposure: exposureOf(name, owner, decorators),
      });
      if (ownerName && ['__init__', '__new__', '__post_init__'].includes(name)) symbol.alias = ownerName;
      bindParameters(node);
      return tree.after(named);
    },
    case_clause(node) {
      if (tree.text(tree.child(node, 'case_pattern')) !== '_') facts.branch();
      for (const each of tree.children(node)) if (tree.type(each) === 'case_pattern') bindCaptures(each);
    },
    if_statement(node) {
      leaveOutIfOnlyImports(node);
      const condition = tree.field(node, 'condition');
      if (tree.text(tree.first(condition)) === '__name__' && tree.child(condition, '"=="') !== NONE)
        mainGuardUntil = tree.after(tree.field(node, 'consequence'));
      if (tree.tokenCount(condition) <= 3 && lastPart(tree.text(condition)) === 'TYPE_CHECKING')
        typeCheckingUntil = Math.max(typeCheckingUntil, tree.after(tree.field(node, 'consequence')));
    },
    import_statement(node) {
      for (const { name, alias } of importedNames(node)) {
        addImport(node, name, []);
        const module = alias ? lastPart(name) : (name.split('.')[0] ?? name);
        facts.importAs(alias || module, { name: module, module });
      }
      return tree.after(node);
    },
    import_from_statement(node) {
      const specifier = tree.text(tree.field(node, 'module_name')).replace(/\s+/g, '');
      const imported = importedNames(node);
      const fact = addImport(
        node,
        specifier,
        tree.child(node, 'wildcard_import') === NONE ? imported.map(({ name }) => name) : ['*'],
      );
      if (imported.some(({ alias }) => alias))
        fact.passesOn = imported.map(({ name, alias }) => [alias || name, name]);
      for (const { name, alias } of imported) {
        const module = lastPart(specifier) || '__init__';
        facts.importAs(alias || name, { name, module });
        // Importing a private name, even only to pass it on, is a use of it.
        if (name.startsWith('_')) facts.refer(node, { name, via: 'path', scope: module });
      }
      return tree.after(node);
    },
    try_statement: leaveOutIfOnlyImports,
    expression_statement(node) {
      if (/assignment$/.test(tree.type(node + 1)) && tree.text(tree.first(node + 1)) === '__all__')
        facts.leaveOut(node);
    },
    assignment: bindLeft,
    for_statement: bindLeft,
    as_pattern_target: (node) => bindTarget(node),
    named_expression: (node) => bindTarget(tree.first(node), tree.after(node)),
    // A class with a constructor is found as a nested function is.
    class_definition(node) {
      if (facts.current && !/def __(init|new|post_init)__/.test(tree.text(node)))
        bindTarget(node, tree.after(node), [tree.text(tree.field(node, 'name'))]);
    },
    lambda: (node) => void bindParameters(node),
    list_comprehension: bindComprehension,
    set_comprehension: bindComprehension,
    dictionary_comprehension: bindComprehension,
    generator_expression: bindComprehension,
    // `Annotated[Db, Depends(_open)]` names a function.
    type: (node) => (tree.descendants(node, 'call').length > 0 ? undefined : tree.after(node)),
    global_statement(node) {
      for (const each of tree.children(node)) globals.add(tree.text(each));
      return tree.after(node);
    },
    identifier(node) {
      const role = tree.role(node);
      if (role === 'name' || targets.has(node)) return;
      const name = tree.text(node);
      if (role !== 'attribute') {
        // What `if __name__ == "__main__"` starts is an entry point: importing the file does not run it.
        const started = node < mainGuardUntil ? facts.symbols.filter((each) => each.name === name) : [];
        for (const each of started) each.exposure = 'implicit';
        if (started.length > 0) return;
        // A class body sees its own methods by bare name: `size = property(_get_size)`.
        const inClassBody = name.startsWith('_') && classOf(node) !== NONE;
        return void facts.refer(node, { name, via: inClassBody ? 'text' : 'name' });
      }
      const object = tree.first(tree.parent(node));
      // A method that extends its base class's is called by whoever calls that one, which may be a framework.
      if (facts.current?.name === name && tree.text(tree.first(object)) === 'super')
        facts.current.exposure = 'implicit';
      const qualifier = tree.type(object) === 'identifier' ? tree.text(object) : '';
      // `module.function` and `package.module.function`.
      const outer = tree.type(object) === 'attribute' ? tree.first(object) : object;
      const root = tree.type(outer) === 'identifier' ? tree.text(outer) : '';
      if (facts.origins.has(root) && !facts.local(root, node))
        facts.refer(node, {
          name,
          via: 'path',
          scope: qualifier || tree.text(tree.field(object, 'attribute')),
        });
      else if (qualifier === 'self' || qualifier === 'cls')
        facts.refer(node, { name, via: 'member', scope: facts.current?.owner ?? undefined });
      else facts.refer(node, { name, via: 'member' });
    },
    // `getattr(x, "_load")`, `patch("app.db._connect")`, `__all__`.
    string_content(node) {
      const name = /^(?:\w+[.:])*(_\w+)$/.exec(tree.text(node))?.[1];
      if (name) facts.refer(node, { name, via: 'text' });
    },
  };
}
