import { posix } from 'node:path';
import { z } from 'zod';
import { foldersAbove } from '../../facts/folders.ts';
import {
  type Entry,
  type Format,
  type Neighbours,
  type Report,
  type Wanted,
  passOver,
} from '../base/manifest-format.ts';

interface Directive {
  verb: string;
  words: string[];
  comment: string;
  line: number;
}

/** One directive a line; `verb (` opens a block whose lines share the verb. */
function parseDirectives(text: string): Directive[] {
  const directives: Directive[] = [];
  let block: string | undefined;
  text.split('\n').forEach((source, index) => {
    const tokens: string[] = source.match(/\/\/.*|"[^"]*"|`[^`]*`|[()]|(?:(?!\/\/)[^\s()])+/g) ?? [];
    const comment = tokens.at(-1)?.startsWith('//') ? (tokens.pop() as string).slice(2) : '';
    const words = tokens.map((word) => word.replace(/^["`]|["`]$/g, ''));
    if (words.length === 0) return;
    if (words.at(-1) === ')') block = undefined;
    else if (words[1] === '(') block = words[0];
    else directives.push({ verb: block ?? words.shift() ?? '', words, comment, line: index + 1 });
  });
  if (block !== undefined) throw new Error(`the "${block} (" block is never closed`);
  return directives;
}

const directivesShape = z.custom<Directive[]>(Array.isArray);

/** What stands in a module's place: a folder, from the member's root, or another module. */
type Replacement = { folder: string } | { module: string; version: string };

/** By `MODULE`, which replaces every version, or by `MODULE VERSION`. */
function replacementsIn(
  directives: readonly Directive[],
  dir: string,
  report?: Report,
): Map<string, Replacement> {
  const replacements = new Map<string, Replacement>();
  for (const { words, line } of directives.filter(({ verb }) => verb === 'replace')) {
    const arrow = words.indexOf('=>');
    const [module, version] = words.slice(arrow + 1);
    if (arrow < 1 || arrow > 2 || module === undefined)
      report?.(`line ${line} should read "MODULE => REPLACEMENT"`);
    else
      replacements.set(
        words.slice(0, arrow).join(' '),
        version === undefined ? { folder: folderOf(dir, module) } : { module, version },
      );
  }
  return replacements;
}

function folderOf(dir: string, written: string): string {
  const path = written.replace(/\\+/g, '/');
  return (path.startsWith('/') ? path : posix.join(dir, path)).replace(/\/$/, '');
}

function moduleOf(directives: readonly Directive[] = []): string | undefined {
  return directives.find(({ verb }) => verb === 'module')?.words[0];
}

const workspaces = new WeakMap<Directive[], { used: Set<string>; replacements: Map<string, Replacement> }>();

/** What the nearest go.work replaces, if it uses this module. The modules that it uses replace their own releases. */
function replacedByWorkspace(
  path: string,
  neighbours: Neighbours,
): ReadonlyMap<string, Replacement> | undefined {
  for (const dir of foldersAbove(path)) {
    const work = neighbours.documentAt(posix.join(dir, 'go.work'), directivesShape);
    if (!work) continue;
    let known = workspaces.get(work);
    if (!known) {
      const used = work.flatMap(({ verb, words: [folder = ''] }) =>
        verb === 'use' ? folderOf(dir, folder) : [],
      );
      known = { used: new Set(used), replacements: replacementsIn(work, dir) };
      for (const folder of used) {
        const module = moduleOf(neighbours.documentAt(posix.join(folder, 'go.mod'), directivesShape));
        if (module !== undefined) known.replacements.set(module, { folder });
      }
      workspaces.set(work, known);
    }
    return known.used.has(posix.dirname(path)) ? known.replacements : undefined;
  }
  return undefined;
}

function wantedOf(
  name: string,
  version: string,
  replacement: Replacement | undefined,
): Wanted & Pick<Entry, 'imported'> {
  if (!replacement) return { requirement: version };
  if ('folder' in replacement)
    return { ...passOver('from a path'), imported: { as: name, from: replacement.folder } };
  return replacement.module === name
    ? { requirement: replacement.version }
    : { ...passOver('replaced'), imported: { as: name, from: null } };
}

export const goMod: Format = {
  ecosystem: 'go',
  fileName: /\/go\.mod$/,
  parse: parseDirectives,
  read(document, path, neighbours, report) {
    const directives = document as Directive[];
    const module = moduleOf(directives);
    // An empty go.mod is the usual way to fence a folder off from the module above it.
    if (module === undefined && directives.length === 0) return [];
    if (module === undefined) throw new Error('it has no "module" line');

    // A module's version is a git tag, which no manifest states.
    const entries: Entry[] = [{ role: 'publishes', name: module, requirement: '', scope: 'runtime' }];
    const tables = [
      replacedByWorkspace(path, neighbours),
      replacementsIn(directives, posix.dirname(path), report),
    ];
    for (const { verb, words, comment, line } of directives) {
      if (verb !== 'require') continue;
      const [name = '', version = ''] = words;
      if (words.length !== 2 || !/^v\d/.test(version)) {
        report(`line ${line} should read "MODULE vX.Y.Z"`);
        continue;
      }
      const [replacement] = tables.flatMap(
        (table) => table?.get(`${name} ${version}`) ?? table?.get(name) ?? [],
      );
      const scope = /^\s*indirect\b/.test(comment) ? 'indirect' : 'runtime';
      entries.push({ role: 'requires', name, scope, line, ...wantedOf(name, version, replacement) });
    }
    return entries;
  },
};

/** Read by the modules that it uses. */
export const goWork: Format = {
  ecosystem: 'go',
  fileName: /\/go\.work$/,
  parse: parseDirectives,
  read(document, path, _neighbours, report) {
    replacementsIn(document as Directive[], posix.dirname(path), report);
    return [];
  },
};
