import type { Entry, Format } from '../base/manifest-format.ts';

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
    const [code = '', comment = ''] = source.split('//');
    const words = (code.match(/[()]|[^\s()]+/g) ?? []).map((word) => word.replace(/^["`]|["`]$/g, ''));
    if (words.length === 0) return;
    if (words.at(-1) === ')') block = undefined;
    else if (words[1] === '(') block = words[0];
    else directives.push({ verb: block ?? words.shift() ?? '', words, comment, line: index + 1 });
  });
  if (block !== undefined) throw new Error(`the "${block} (" block is never closed`);
  return directives;
}

export const goMod: Format = {
  ecosystem: 'go',
  fileName: /^go\.mod$/,
  parse: parseDirectives,
  read(document, _path, _neighbours, report) {
    const directives = document as Directive[];
    const module = directives.find(({ verb }) => verb === 'module')?.words[0];
    // An empty go.mod is the usual way to fence a folder off from the module above it.
    if (module === undefined && directives.length === 0) return [];
    if (module === undefined) throw new Error('it has no "module" line');

    // A module's version is a git tag, which no manifest states.
    const entries: Entry[] = [{ role: 'publishes', name: module, requirement: '', scope: 'runtime' }];
    // `MODULE =>` replaces every version, and `MODULE VERSION =>` that one.
    const replaced = new Set(
      directives.filter(({ verb }) => verb === 'replace').map(({ words }) => words.slice(0, 2).join(' ')),
    );
    for (const { verb, words, comment, line } of directives) {
      if (verb !== 'require') continue;
      const [name = '', version = ''] = words;
      if (words.length !== 2 || !/^v\d/.test(version)) {
        report(`line ${line} should read "MODULE vX.Y.Z"`);
      } else if (!replaced.has(`${name} =>`) && !replaced.has(`${name} ${version}`)) {
        const scope = /^\s*indirect\b/.test(comment) ? 'indirect' : 'runtime';
        entries.push({ role: 'requires', name, requirement: version, scope });
      }
    }
    return entries;
  },
};
