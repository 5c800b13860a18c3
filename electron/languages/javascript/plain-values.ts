import { createRequire } from 'node:module';
import { posix } from 'node:path';
import type * as Babel from '@babel/parser';
import type { CallExpression, NewExpression, Node, Program } from '@babel/types';

/** Stands for the config's folder. It is deep enough for a path to climb out with `..`, and no text of the file is taken for it. */
const HERE = '/\0'.repeat(32);

/** From the config's folder, if the path was worked out from that. */
export function fromConfig(path: string): string | undefined {
  return path.startsWith('/\0') ? posix.relative(HERE, path) || '.' : undefined;
}

/** A function's value is what it returns. */
export type Value = undefined | string | Value[] | Map<string, Value> | ((...args: Value[]) => Value);
type Scope = (name: string) => Value;

const MAX_STEPS = 20_000;
const MAX_LENGTH = 10_000;

// Every thread imports the families, and only one that republishes such a file needs this parser.
const require = createRequire(import.meta.url);

const FILE = `${HERE}/config`;
const texts = (values: Value[]): string[] | undefined =>
  values.every((value) => typeof value === 'string') ? (values as string[]) : undefined;
const onTexts =
  (work: (...parts: string[]) => string) =>
  (...args: Value[]): Value => {
    const parts = texts(args);
    return parts && work(...parts);
  };
const same = (value: Value): Value => value;

function merge(a: Value, b: Value): Value {
  if (!(a instanceof Map && b instanceof Map)) return b ?? a;
  return new Map([...a, ...Array.from(b, ([key, value]) => [key, merge(a.get(key), value)] as const)]);
}

/** By the last part of their name, so that `path.resolve` is `resolve`. A tool runs in its config's folder. */
const KNOWN = new Map<string, Value>([
  ['__dirname', HERE],
  ['__filename', FILE],
  ['cwd', () => HERE],
  ['resolve', onTexts((...parts) => posix.resolve(HERE, ...parts))],
  ['join', onTexts((...parts) => posix.join(...parts))],
  ['dirname', onTexts((path = '') => posix.dirname(path))],
  ['URL', onTexts((path = '', base = '') => posix.join(base.replace(/[^/]*$/, ''), path))],
  ['fileURLToPath', same],
  ['normalizePath', same],
  ['defineConfig', same],
  ['defineProject', same],
  ['mergeConfig', merge],
  ['sveltekit', (options = new Map()) => new Map([['kit', options]])],
]);
const IMPORT_META = new Map<string, Value>([
  ['url', FILE],
  ['filename', FILE],
  ['dirname', HERE],
]);

/**
 * What a config file exports, as far as its text shows: literals, constants, small functions and the usual ways to spell
 * a path. All else is undefined, and nothing is run.
 */
export function exportedValue(text: string): Value {
  let stepsLeft = MAX_STEPS;

  function nameOf(key: Node, isComputed: boolean, scope: Scope): Value {
    return key.type === 'Identifier' && !isComputed ? key.name : evaluate(key, scope);
  }

  /** A constant is worked out when it is first asked for. */
  function scopeOf(statements: readonly Node[], outer: Scope): Scope {
    const written = new Map<string, Node | null | undefined>();
    for (const each of statements) {
      const statement = each.type === 'ExportNamedDeclaration' ? each.declaration : each;
      if (statement?.type === 'FunctionDeclaration' && statement.id)
        written.set(statement.id.name, statement);
      if (statement?.type !== 'VariableDeclaration') continue;
      for (const { id, init } of statement.declarations)
        if (id.type === 'Identifier') written.set(id.name, init);
    }
    const values = new Map<string, Value>();
    const scope: Scope = (name) => {
      if (!written.has(name)) return outer(name);
      if (!values.has(name)) values.set(name, undefined).set(name, evaluate(written.get(name), scope));
      return values.get(name);
    };
    return scope;
  }

  function call({ callee, arguments: args }: CallExpression | NewExpression, scope: Scope): Value {
    const called = evaluate(callee, scope);
    return typeof called === 'function' ? called(...args.map((arg) => evaluate(arg, scope))) : undefined;
  }

  function concatenate(parts: Value[]): Value {
    const joined = texts(parts)?.join('');
    return joined && joined.length <= MAX_LENGTH ? joined : undefined;
  }

  function evaluate(node: Node | null | undefined, scope: Scope): Value {
    if (--stepsLeft < 0) throw new RangeError('too intricate');
    switch (node?.type) {
      case 'StringLiteral':
        return node.value.includes('\0') ? undefined : node.value;
      case 'TemplateLiteral':
        return concatenate(
          node.quasis.flatMap(({ value }, at) => [
            value.cooked ?? '',
            at < node.expressions.length ? evaluate(node.expressions[at], scope) : '',
          ]),
        );
      case 'BinaryExpression':
        return node.operator === '+'
          ? concatenate([evaluate(node.left, scope), evaluate(node.right, scope)])
          : undefined;
      case 'Identifier':
        return scope(node.name);
      case 'MetaProperty':
        return IMPORT_META;
      case 'MemberExpression': {
        const [object, name] = [evaluate(node.object, scope), nameOf(node.property, node.computed, scope)];
        if (typeof name !== 'string') return undefined;
        if (object instanceof Map) return object.get(name);
        if (object !== undefined) return name === 'pathname' ? object : undefined;
        return node.object.type === 'Identifier' && node.object.name !== 'require'
          ? KNOWN.get(name)
          : undefined;
      }
      case 'ArrayExpression':
        return node.elements.flatMap((element) => {
          const value = evaluate(element?.type === 'SpreadElement' ? element.argument : element, scope);
          stepsLeft -= Array.isArray(value) ? value.length : 0;
          return element?.type === 'SpreadElement' && Array.isArray(value) ? value : [value];
        });
      case 'ObjectExpression':
        return new Map(
          node.properties.flatMap((property): [string, Value][] => {
            if (property.type === 'ObjectMethod') return [];
            if (property.type === 'SpreadElement') {
              const spread = evaluate(property.argument, scope);
              return spread instanceof Map ? [...spread] : [];
            }
            const name = nameOf(property.key, property.computed, scope);
            return typeof name === 'string' ? [[name, evaluate(property.value, scope)]] : [];
          }),
        );
      case 'ArrowFunctionExpression':
      case 'FunctionExpression':
      case 'FunctionDeclaration':
        return (...args) =>
          evaluate(node.body, (name) => {
            const at = node.params.findIndex((param) => param.type === 'Identifier' && param.name === name);
            return at < 0 ? scope(name) : args[at];
          });
      case 'BlockStatement':
        return evaluate(
          node.body.find((statement) => statement.type === 'ReturnStatement')?.argument,
          scopeOf(node.body, scope),
        );
      case 'CallExpression':
      case 'NewExpression':
        return call(node, scope);
      case 'TSAsExpression':
      case 'TSSatisfiesExpression':
      case 'TSNonNullExpression':
        return evaluate(node.expression, scope);
      default:
        return undefined;
    }
  }

  try {
    const { parse } = require('@babel/parser') as typeof Babel;
    const { program } = parse(text, { sourceType: 'module', plugins: ['typescript'], errorRecovery: true });
    const exported = evaluate(
      exportOf(program),
      scopeOf(program.body, (name) => KNOWN.get(name)),
    );
    return typeof exported === 'function' ? exported() : exported;
  } catch (error) {
    // The file is source too, and is listed with its syntax errors as such.
    if (error instanceof SyntaxError || error instanceof RangeError) return undefined;
    throw error;
  }
}

function exportOf({ body }: Program): Node | undefined {
  for (const statement of body) {
    if (statement.type === 'ExportDefaultDeclaration') return statement.declaration;
    if (statement.type !== 'ExpressionStatement' || statement.expression.type !== 'AssignmentExpression')
      continue;
    const { left, right } = statement.expression;
    if (
      left.type === 'MemberExpression' &&
      left.property.type === 'Identifier' &&
      left.property.name === 'exports'
    )
      return right;
  }
  return undefined;
}
