import { posix } from 'node:path';
import { z } from 'zod';
import { type Entry, type Format, type Neighbours, passOver } from '../base/manifest-format.ts';
import { type Written, entryPointsIn, fromPep508, normalise, scopeByClassifiers } from './pep508.ts';

/** By `SECTION KEY`: the lines of its value. */
type Settings = Map<string, Written[]>;

/** As Python's configparser reads it: a value goes on over the lines that are indented deeper than its key. */
function parseSettings(text: string): Settings {
  const settings: Settings = new Map();
  let section = '';
  let open: { indent: number; value: Written[] } | undefined;
  text.split(/\r\n?|\n/).forEach((source, index) => {
    const [code, indent, line] = [source.trim(), source.search(/\S/), index + 1];
    if (/^([#;]|$)/.test(code)) return;
    const add = (value: string): void => {
      const bare = value.replace(/(?<!\S)#.*/, '').trim();
      if (bare !== '') open?.value.push({ text: bare, line });
    };
    if (open && indent > open.indent) return add(code);
    const [, header, key, value = ''] = /^(?:\[(.+)\]|([^=:]+)[=:](.*))/.exec(code) ?? [];
    if (header === undefined && key === undefined)
      throw new Error(`line ${line} should read "[section]" or "key = value"`);
    section = header ?? section;
    open = key === undefined ? undefined : { indent, value: [] };
    if (open) settings.set(`${section} ${key?.trim().toLowerCase().replaceAll('-', '_')}`, open.value);
    add(value);
  });
  return settings;
}

const SCOPES: [RegExp, Entry['scope']][] = [
  [/^options install_requires$/, 'runtime'],
  [/^options\.extras_require /, 'optional'],
  [/^options setup_requires$/, 'build'],
  [/^options tests_require$/, 'dev'],
];

/** On one line a semicolon parts requirements, unless a marker follows. `file:` names one that is read where it stands. */
function requirementsIn(value: readonly Written[]): Written[] {
  return value
    .filter(({ text }) => !/^(file:|%\()/.test(text))
    .flatMap(({ text, line }) =>
      (/["']/.test(text) ? [text] : text.split(';').filter(Boolean)).map((one) => ({ text: one, line })),
    );
}

export const setupCfg: Format = {
  ecosystem: 'python',
  fileName: /\/setup\.cfg$/,
  parse: parseSettings,
  read(document, _path, _neighbours, report) {
    const settings = document as Settings;
    const textsOf = (key: string): string[] => (settings.get(key) ?? []).map(({ text }) => text);
    const [[name], [version = ''], [python]] = [
      textsOf('metadata name'),
      textsOf('metadata version'),
      textsOf('options python_requires'),
    ];
    const entries = [...settings].flatMap(([key, value]) => {
      const scope = SCOPES.find(([keys]) => keys.test(key))?.[1];
      return scope
        ? fromPep508(requirementsIn(value), scope, report).map((entry) => ({ ...entry, python }))
        : value.flatMap(({ text }) => entryPointsIn(text));
    });
    if (name === undefined) return entries;
    const scope = scopeByClassifiers(textsOf('metadata classifiers'));
    return [
      { role: 'publishes', name: normalise(name), requirement: version.includes(':') ? '' : version, scope },
      ...entries,
    ];
  },
};

/** `install_requires=[...]`, as an argument or a key, if the list holds only plain strings and comments. */
const PLAIN_LIST =
  /\binstall_requires["']?\s*[=:]\s*[[(]((?:[\s,]|#.*\n|"[^"\n]*"|'[^'\n]*')*)[\])]\s*[,)}]/d;

const SETUP_CALL = /(?<![\w.]|def )(?:setuptools\.|(?:distutils\.)?core\.)?setup\(/g;
/** A string, a comment, a bracket, a comma, or the code between those. */
const TOKEN =
  /"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?|#.*|[()[\]{},]|[^"'#()[\]{},]+/y;

/** Those of each call of `setup`, as written but for comments. `Extension(name="x")` among them is one argument. */
function argumentsOfSetup(text: string): string[] {
  const written: string[] = [];
  let readUntil = 0;
  for (const { 0: call, index } of text.matchAll(SETUP_CALL)) {
    if (index < readUntil) continue;
    let [depth, argument] = [1, ''];
    readUntil = index + call.length;
    while (depth > 0 && readUntil < text.length) {
      TOKEN.lastIndex = readUntil;
      const [token] = TOKEN.exec(text) as RegExpExecArray;
      readUntil += token.length;
      if ('([{'.includes(token)) depth++;
      if (')]}'.includes(token)) depth--;
      if (depth === 0 || (depth === 1 && token === ',')) {
        written.push(argument.trim());
        argument = '';
      } else if (!token.startsWith('#')) argument += token;
    }
  }
  return written;
}

const namedProject = z.object({ project: z.object({ name: z.string() }) });
const namedSettings = z.instanceof(Map).refine((settings) => settings.has('metadata name'));

/** A name that the program computes is listed as empty, so that an answer can say that it is not known. */
function publicationOf(text: string, path: string, neighbours: Neighbours): Entry[] {
  const beside = (name: string): string => posix.join(path, '..', name);
  if (
    neighbours.documentAt(beside('pyproject.toml'), namedProject) ??
    neighbours.documentAt(beside('setup.cfg'), namedSettings)
  )
    return [];
  const written = argumentsOfSetup(text);
  const valueOf = (key: string): string | undefined =>
    written.find((each) => /^(\w+)\s*=/.exec(each)?.[1] === key)?.replace(/^\w+\s*=\s*/, '');
  const plain = (key: string): string | undefined => /^(["'])([\w.!+-]+)\1$/.exec(valueOf(key) ?? '')?.[2];
  const scope = scopeByClassifiers(valueOf('classifiers')?.split(/["']/) ?? []);
  const name = plain('name');
  if (name) return [{ role: 'publishes', name: normalise(name), requirement: plain('version') ?? '', scope }];
  const isComputed = valueOf('name') !== undefined || written.some((each) => each.startsWith('**'));
  return isComputed ? [{ role: 'publishes', name: '', scope, ...passOver('computed by the build') }] : [];
}

/** It is a program, and is read only as far as its text shows. */
export const setupPy: Format = {
  ecosystem: 'python',
  fileName: /\/setup\.py$/,
  parse: (text) => text.replace(/\r\n?/g, '\n').replace(/^[ \t]*#.*/gm, ''),
  read(document, path, neighbours) {
    const text = document as string;
    const list = PLAIN_LIST.exec(text);
    const entries = [...publicationOf(text, path, neighbours), ...entryPointsIn(text)];
    if (!list) {
      const computed = {
        role: 'requires',
        name: '',
        scope: 'runtime',
        ...passOver('computed by the build'),
      } as const;
      return /\binstall_requires\b/.test(text) ? [computed, ...entries] : entries;
    }
    const first = text.slice(0, list.indices?.[1]?.[0]).split('\n').length;
    const written = (list[1] ?? '')
      .split('\n')
      .flatMap((source, index) =>
        [...source.matchAll(/#.*|(["'])(.*?)\1/g)].flatMap(([, , item]) =>
          item ? { text: item, line: first + index } : [],
        ),
      );
    // A problem of this file would say that its source was not read whole. What is unreadable is counted all the same.
    return [...fromPep508(written, 'runtime', () => undefined), ...entries];
  },
};
