import { createRequire } from 'node:module';
import { visit } from 'jsonc-parser';
import { parse } from 'smol-toml';
import type * as TomlParser from 'toml-eslint-parser';
import type * as Yaml from 'yaml';
import type { Format, KeyPath, NoteLine } from './manifest-format.ts';

type Syntax = Pick<Format, 'parse' | 'findLines'>;

/** No requirement stands deeper. */
const MAX_KEYS = 7;

// Every thread imports the families, and only one that republishes such a file needs these parsers.
const require = createRequire(import.meta.url);

export const JSON_SYNTAX: Syntax = {
  parse: (text): unknown => JSON.parse(text),
  findLines(text, note) {
    visit(text, {
      onObjectBegin: (_offset, _length, _line, _column, pathOf) => pathOf().length < MAX_KEYS,
      onObjectProperty: (key, _offset, _length, line, _column, pathOf) => note([...pathOf(), key], line + 1),
    });
  },
};

function noteToml(node: TomlParser.AST.TOMLNode, at: KeyPath, note: NoteLine): void {
  if (at.length > MAX_KEYS) return;
  const enter = (keys: KeyPath, inner: readonly TomlParser.AST.TOMLNode[]): void => {
    keys.slice(0, MAX_KEYS).forEach((_, last) => note(keys.slice(0, last + 1), node.loc.start.line));
    for (const each of inner) noteToml(each, keys, note);
  };
  if (node.type === 'TOMLTable') enter(node.resolvedKey, node.body);
  else if (node.type === 'TOMLKeyValue')
    enter(
      [...at, ...node.key.keys.map((key) => (key.type === 'TOMLBare' ? key.name : key.value))],
      [node.value],
    );
  else if (node.type === 'TOMLArray')
    node.elements.forEach((element, index) => {
      note([...at, index], element.loc.start.line);
      noteToml(element, [...at, index], note);
    });
  else if ('body' in node) for (const each of node.body) noteToml(each, at, note);
}

export const TOML_SYNTAX: Syntax = {
  parse: (text) => parse(text, { integersAsBigInt: 'asNeeded' }),
  findLines(text, note) {
    const { parseTOML } = require('toml-eslint-parser') as typeof TomlParser;
    noteToml(parseTOML(text, { tomlVersion: 'latest' }), [], note);
  },
};

function parseYaml(text: string): { document: Yaml.Document; lineAt(offset: number): number } {
  const { parseDocument, LineCounter } = require('yaml') as typeof Yaml;
  const lineCounter = new LineCounter();
  // Every scalar stays text, or the version 1.10 would be the number 1.1.
  const document = parseDocument(text, {
    schema: 'failsafe',
    merge: true,
    uniqueKeys: false,
    logLevel: 'error',
    prettyErrors: false,
    lineCounter,
  });
  return { document, lineAt: (offset) => lineCounter.linePos(offset).line };
}

export const YAML_SYNTAX: Syntax = {
  parse(text): unknown {
    const { document, lineAt } = parseYaml(text);
    const [fault] = document.errors;
    if (fault)
      throw new Error(
        `Invalid YAML: ${fault.code.toLowerCase().replaceAll('_', ' ')} (line ${lineAt(fault.pos[0])})`,
      );
    return document.toJS({ maxAliasCount: 10_000 }) || {};
  },
  findLines(text, note) {
    const { isMap, isScalar } = require('yaml') as typeof Yaml;
    const { document, lineAt } = parseYaml(text);
    const walk = (node: unknown, at: KeyPath): void => {
      for (const { key, value } of isMap(node) && at.length < MAX_KEYS ? node.items : []) {
        if (!isScalar(key) || !key.range) continue;
        note([...at, String(key.value)], lineAt(key.range[0]));
        walk(value, [...at, String(key.value)]);
      }
    };
    walk(document.contents, []);
  },
};
