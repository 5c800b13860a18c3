import { parseRange } from './ranges.ts';

type Environment = Record<string, string>;

/** When a Python requirement applies. */
export interface Marker {
  holds(environment: Environment): boolean;
  /** By variable, the texts that it is compared with. */
  mentions: [variable: string, text: string][];
}

const TOKEN = /"[^"]*"|'[^']*'|[()]|[<>=!~]+|not\s+in\b|[\w.]+|\S/g;
const OPERATORS = /^(===?|!=|[<>]=?|~=|in|not in)$/;
const VARIABLES =
  /^(python(_full)?(_version)?|os_name|sys_platform|platform_\w+|implementation_(name|version)|extra)$/;
const PYTHON = /^python/;
/** Past it, two markers are taken never to hold together. */
const MAX_ENVIRONMENTS = 20_000;

/** Variables that go together. */
const FAMILIES: [variables: string[], values: string[][]][] = [
  [
    ['sys_platform', 'platform_system', 'os_name'],
    [
      ['linux', 'Linux', 'posix'],
      ['darwin', 'Darwin', 'posix'],
      ['win32', 'Windows', 'nt'],
      ['cygwin', 'CYGWIN_NT', 'posix'],
      ['emscripten', 'Emscripten', 'posix'],
      ['freebsd', 'FreeBSD', 'posix'],
    ],
  ],
  [
    ['implementation_name', 'platform_python_implementation'],
    [
      ['cpython', 'CPython'],
      ['pypy', 'PyPy'],
    ],
  ],
];

const MIRRORED: Record<string, string> = { '<': '>', '<=': '>=', '>': '<', '>=': '<=' };

/** `python` stands for the whole version, against a range. */
function comparisonOf(
  variable: string,
  operator: string,
  text: string,
  isTextFirst: boolean,
): Marker['holds'] {
  if (variable === 'extra') return () => true;
  const valueIn = ({ python = '', [variable]: other = '' }: Environment): string => {
    if (!PYTHON.test(variable)) return other;
    return variable === 'python_version' ? python.split('.', 2).join('.') : python;
  };
  if (operator.endsWith('in'))
    return (environment) =>
      (isTextFirst ? valueIn(environment).includes(text) : text.includes(valueIn(environment))) ===
      (operator === 'in');
  if (!PYTHON.test(variable) && /^[=!]=/.test(operator))
    return (environment) => (valueIn(environment) === text) === (operator !== '!=');
  const clause =
    variable === 'python' ? text : `${isTextFirst ? (MIRRORED[operator] ?? operator) : operator}${text}`;
  const range = parseRange('python', '', clause);
  if (!range) throw new SyntaxError('no version');
  return (environment) => range.accepts(valueIn(environment));
}

/** PEP 508's grammar. Undefined for what does not follow it. */
export function parseMarker(written: string): Marker | undefined {
  const tokens = (written.match(TOKEN) ?? []).reverse();
  const mentions: Marker['mentions'] = [];
  const take = (token: string): boolean => tokens.at(-1) === token && tokens.pop() !== undefined;
  const isText = (token: string): boolean => /^["']./.test(token);

  function atom(): Marker['holds'] {
    if (take('(')) {
      const inner = either();
      if (take(')')) return inner;
      throw new SyntaxError('unclosed');
    }
    const [left = '', sign = '', right = ''] = [tokens.pop(), tokens.pop(), tokens.pop()];
    const [name, quoted] = isText(left) ? [right, left] : [left, right];
    // PEP 345 wrote `sys.platform`.
    const [variable, operator, text] = [
      name.replace('.', '_'),
      sign.replace(/\s+/, ' '),
      quoted.slice(1, -1),
    ];
    if (!VARIABLES.test(variable) || !OPERATORS.test(operator) || !isText(quoted))
      throw new SyntaxError('no comparison');
    mentions.push([PYTHON.test(variable) ? 'python' : variable, text]);
    return comparisonOf(variable, operator, text, isText(left));
  }

  function series(word: string, part: () => Marker['holds']): Marker['holds'][] {
    const parts = [part()];
    while (take(word)) parts.push(part());
    return parts;
  }

  function either(): Marker['holds'] {
    const alternatives = series('or', () => {
      const all = series('and', atom);
      return (environment) => all.every((holds) => holds(environment));
    });
    return (environment) => alternatives.some((holds) => holds(environment));
  }

  try {
    const holds = either();
    return tokens.length === 0 ? { holds, mentions } : undefined;
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

/** Versions of Python 3 at and round those that are named. */
function pythonsNear(texts: readonly string[]): string[] {
  const named = texts.flatMap((text) => [...text.matchAll(/(?<![\d.])3\.(\d{1,3})(?:\.(\d{1,3}))?/g)]);
  const near = named.flatMap(([, minor, patch = 0]) => [
    `3.${Number(minor)}.0`,
    `3.${Number(minor)}.${Number(patch)}`,
    `3.${Number(minor)}.${Number(patch) + 1}`,
    `3.${Number(minor) + 1}.0`,
  ]);
  return [...new Set(['3.0.0', ...near])];
}

/** Whether some Python 3 on some machine meets them all. */
export function canHoldTogether(markers: readonly Marker[]): boolean {
  const byVariable = Map.groupBy(
    markers.flatMap(({ mentions }) => mentions),
    ([variable]) => variable,
  );
  const choices = new Map<unknown, Environment[]>();
  for (const [variable, mentions] of byVariable) {
    const texts = mentions.map(([, text]) => text);
    const family = FAMILIES.find(([variables]) => variables.includes(variable));
    const values = variable === 'python' ? pythonsNear(texts) : [...new Set([...texts, '0'])];
    choices.set(
      family ?? variable,
      family?.[1].map((row) => Object.fromEntries(family[0].map((name, at) => [name, row[at] as string]))) ??
        values.map((value) => ({ [variable]: value })),
    );
  }
  if (choices.values().reduce((count, { length }) => count * length, 1) > MAX_ENVIRONMENTS) return false;
  const environments = choices
    .values()
    .reduce<Environment[]>(
      (partial, options) => partial.flatMap((some) => options.map((more) => ({ ...some, ...more }))),
      [{}],
    );
  return environments.some((environment) => markers.every(({ holds }) => holds(environment)));
}
