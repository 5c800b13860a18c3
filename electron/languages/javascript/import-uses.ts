import type { Import } from '../../facts/source-facts.ts';
import type { Collector, Visitors } from '../base/collector.ts';
import { NONE, type Node, type SyntaxTree } from '../base/syntax-tree.ts';

/** Nothing inside these is compiled to code, although `typeof a` and `A.B` hold plain identifiers. */
const TYPE_SYNTAX = [
  ...['type_annotation', 'type_arguments', 'type_parameters', 'type_query', 'nested_type_identifier'],
  ...['interface_declaration', 'type_alias_declaration', 'ambient_declaration', 'implements_clause'],
  ...['function_signature', 'method_signature', 'abstract_method_signature', 'function_type', 'object_type'],
];
const TYPE_DECLARATION = /^(interface|type_alias)_declaration$/;
/** JSX calls these without naming them. */
const JSX_FACTORY = /(?<=@jsx(?:Frag)?\s+)\w+/g;
const USUAL_JSX_FACTORIES = ['React', 'h', 'Fragment'];

/** One name that an import or a re-export takes. */
export interface Binding {
  /** As the target exports it; `*` for the whole module. */
  name: string;
  /** What the file calls it, or for a re-export what it is exported as. */
  as: string;
  /** It is written with the word `type`. */
  isType: boolean;
}

/** How a file uses what it imports, which decides whether TypeScript's compiler keeps each import. */
export class ImportUses {
  private readonly tree: SyntaxTree;
  private readonly facts: Collector;
  private readonly imported = new Map<Import, Binding[]>();
  private readonly values = new Set<string>();
  private readonly types = new Set<string>();
  private readonly inMetadata = new Set<string>();
  private readonly exportedTypes = new Set<string>();
  private typesUntil = NONE;
  private hasJsx = false;

  constructor(tree: SyntaxTree, facts: Collector) {
    this.tree = tree;
    this.facts = facts;
    facts.atEnd(() => this.finish());
  }

  visitors(): Visitors {
    const enterType = (node: Node): undefined => {
      this.typesUntil = Math.max(this.typesUntil, this.tree.after(node));
    };
    const enterJsx = (): undefined => void (this.hasJsx = true);
    return {
      ...Object.fromEntries(TYPE_SYNTAX.map((type) => [type, enterType])),
      type_identifier: (node) => void this.types.add(this.tree.text(node)),
      decorator: (node) => void this.noteMetadata(node),
      jsx_opening_element: enterJsx,
      jsx_self_closing_element: enterJsx,
    };
  }

  noteName(node: Node, name: string): void {
    // Where the parser lost its way, a type may look like a value.
    if (node < this.typesUntil || this.facts.unread.touches(this.facts.line(node))) this.types.add(name);
    else if (!this.facts.local(name, node)) this.values.add(name);
  }

  noteImport(fact: Import, bindings: Binding[]): void {
    this.imported.set(fact, bindings);
  }

  noteReExport(fact: Import, bindings: Binding[]): void {
    for (const { as, isType } of bindings) if (isType && as !== '*') this.exportedTypes.add(as);
    const passed = bindings.filter(({ name, isType }) => !isType || name === '*');
    if (passed.length > 0) fact.passesOn = passed.map(({ as, name }) => [as, name]);
    if (fact.kind === 'static' && bindings.every(({ name }) => name !== '*')) fact.erasable = {};
  }

  /** `emitDecoratorMetadata` turns the types of a decorated member, or of a decorated class's constructor, into values. */
  private noteMetadata(decorator: Node): void {
    const { tree } = this;
    let holder = tree.parent(decorator);
    if (tree.type(tree.next(decorator)) === 'decorator') return;
    if (tree.type(holder) === 'class_body') holder = tree.next(decorator);
    else if (tree.type(holder).endsWith('_parameter')) holder = tree.parent(tree.parent(holder));
    else if (tree.type(holder) === 'export_statement') holder = tree.field(holder, 'declaration');
    const body = tree.field(holder, 'body');
    if (tree.type(body) === 'class_body')
      holder =
        tree.children(body).find((each) => tree.text(tree.field(each, 'name')) === 'constructor') ?? NONE;
    const annotations = [holder, ...tree.children(tree.field(holder, 'parameters'))].map((each) =>
      tree.child(each, 'type_annotation'),
    );
    // Of `Promise<Order>` and `Order[]` only the outer type is emitted.
    for (const type of annotations.flatMap((each) => tree.children(each))) {
      const named = tree.type(type) === 'generic_type' ? tree.first(type) : type;
      if (tree.type(named).endsWith('type_identifier'))
        this.inMetadata.add(tree.text(named).replace(/\..*/s, ''));
    }
  }

  /** By the file's own name, the names that `export { a as b }`, `export default a` or its declaration give it. */
  private readExports(): Map<string, string[]> {
    const { tree } = this;
    const exported = new Map<string, string[]>();
    const add = (name: string, as: string): unknown =>
      exported.get(name)?.push(as) ?? exported.set(name, [as]);
    const [ownTypes, ownValues] = [new Set<string>(), new Set<string>()];
    for (const statement of tree.children(0)) {
      const isExport = tree.type(statement) === 'export_statement';
      if (isExport && tree.field(statement, 'source') !== NONE) continue;
      let declaration = isExport ? tree.field(statement, 'declaration') : statement;
      if (/^(ambient_declaration|expression_statement)$/.test(tree.type(declaration)))
        declaration = tree.children(declaration)[0] ?? NONE;
      const isType = TYPE_DECLARATION.test(tree.type(declaration));
      const declarators = tree
        .children(declaration)
        .filter((each) => tree.type(each) === 'variable_declarator');
      for (const each of [declaration, ...declarators])
        (isType ? ownTypes : ownValues).add(tree.text(tree.field(each, 'name')));
      if (!isExport) continue;

      const name = tree.text(tree.field(declaration, 'name'));
      if (isType) add(name, tree.child(statement, '"default"') === NONE ? name : 'default');
      const value = tree.field(statement, 'value');
      if (tree.type(value) === 'identifier') add(tree.text(value), 'default');
      for (const each of tree.children(tree.child(statement, 'export_clause'))) {
        const own = tree.text(tree.field(each, 'name'));
        const as = tree.text(tree.field(each, 'alias')) || own;
        if ([statement, each].every((node) => tree.child(node, '"type"') === NONE)) add(own, as);
        else {
          this.exportedTypes.add(as);
          this.types.add(own);
        }
      }
    }
    for (const name of ownTypes.difference(ownValues))
      for (const as of exported.get(name) ?? []) this.exportedTypes.add(as);
    return exported;
  }

  private finish(): void {
    const exported = this.readExports();
    if (this.hasJsx)
      for (const name of [...USUAL_JSX_FACTORIES, ...(this.tree.source.match(JSX_FACTORY) ?? [])])
        this.values.add(name);
    for (const [fact, all] of this.imported) {
      for (const { as, isType } of all)
        if (isType) for (const name of exported.get(as) ?? []) this.exportedTypes.add(name);
      const bindings = all.filter(({ isType }) => !isType);
      const passed = bindings.flatMap(({ name, as }) =>
        (exported.get(as) ?? []).map((each): [string, string] => [each, name]),
      );
      if (passed.length > 0) fact.passesOn = passed;
      if (fact.kind !== 'static' || bindings.some(({ as }) => this.values.has(as))) continue;
      const inMetadata = bindings.filter(({ as }) => this.inMetadata.has(as)).map(({ name }) => name);
      const isUnused =
        all.length === 0 || bindings.some(({ as }) => !this.types.has(as) && !exported.has(as));
      fact.erasable = { ...(isUnused && { isUnused }), ...(inMetadata.length > 0 && { inMetadata }) };
    }
    if (this.exportedTypes.size > 0)
      this.facts.imports.push({ specifier: '', line: 1, kind: 'own types', names: [...this.exportedTypes] });
  }
}
