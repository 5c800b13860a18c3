import { type Respelling, asName } from '../base/respell.ts';

export const RESERVED =
  '(break|case|catch|class|const|continue|default|delete|do|else|export|extends|false|finally|for|function|if|import|in|instanceof|new|null|return|switch|this|throw|true|try|typeof|var|void|while|with)';
const pattern = (source: string): RegExp => new RegExp(source, 'g');

/** The extractor finds the `type`, the `defer` and the `import("...")` that these hide in the file's own text. */
export const respellings: readonly Respelling[] = [
  // JSX: a bare `&` in text or in an attribute, and reserved words as attributes and tags.
  { find: /&/g, to: '|' },
  { find: /\b(class|for)(?==["'{])/g, to: asName, always: true },
  {
    find: pattern(String.raw`(?<=\s)${RESERVED}(?==["'{]|\s*/>|>|\s+(?!${RESERVED}\b)[\w-]+=["'{])`),
    to: asName,
  },
  {
    find: pattern(String.raw`(?<=</?(\w{1,100}\.)?)(?!this|void|null)${RESERVED}(?=\s*/?>|\s+[\w-]+=["'{])`),
    to: asName,
  },

  // Imports and exports.
  { find: /\btype(?<=\bexport\s+type)(?=\s*\*)/g, to: '' },
  { find: /\b(with|assert)(?<=['"]\s{0,200}\w+)\s*\{[^{}]{0,500}\}/g, to: '' },
  {
    find: /(?<=\bimport\s{0,9})(\bdefer(?=\s*\*)|\bsource(?=\s+\w+\s+from\b)|\.(defer|source)(?=\())/g,
    to: '',
  },
  { find: pattern(String.raw`(?<=\w as )(?!const|default)${RESERVED}(?=\s*[,}])`), to: asName },
  { find: pattern(String.raw`(?<=[{,]\s{0,200})(?!this|default)${RESERVED}(?= as \w+\s*[,}])`), to: asName },
  // The grammar takes `f<typeof import('a')>(x)` for two comparisons, without an error.
  { find: /\bimport(?<=<\s{0,200}(?:typeof )?import)\((['"])[^'"\n]{0,300}\1\)/g, to: oneName, always: true },
  {
    find: /\bimport\((['"])[^'"\n]{0,300}\1(,[^()\n]{0,200})?\)(?=\s*\.(?!then\b|catch\b|finally\b))/g,
    to: oneName,
  },

  // A generic call signature or a generator method that only a line break parts from the member before.
  {
    find: /[ \t](?=<[^]{1,500}?>\s{0,9}\(|\*[\w#[])(?<=([\w\])}'"`]|[^=]>)\s{0,2000}\n[ \t]{1,200})/g,
    to: ';',
  },
  // `interface Box<in out T>`.
  { find: /\b(?=in|out)(?<=[<,]\s{0,200}(const )?)(in out|in|out)(?= \w+(\s*[,>=]| extends\b))/g, to: '' },
  // `using` with a type, or in a loop.
  { find: /\b(await )?using(?= \w+(\s*:| of\b))/g, to: 'const' },
  // Modifiers in an order or a place that the grammar does not expect.
  {
    find: /\baccessor(?= [\w#['"])|\bdeclare(?<=static declare)(?= \w)|\bstatic(?= (readonly )?\[\w+:)/g,
    to: '',
  },
  { find: /\boverride(?<=abstract override)(?= \w)|\bglobal(?<!declare global)(?= \{)/g, to: '' },
  // Words that are reserved in some places only, as names.
  { find: /\b(abstract|accessor|using)(?=\??\s*[:=(])|\b(in|instanceof)(?=\??:)/g, to: asName },
  {
    find: /\b(any|boolean|never|number|object|string|symbol|unknown)(?=\??:)(?<=[[,.]\s{0,200}\w+)/g,
    to: asName,
  },
];

function oneName(found: string): string {
  return '_'.repeat(found.length);
}
