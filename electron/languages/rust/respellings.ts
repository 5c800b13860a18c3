import { type Respelling, asName, bracketed } from '../base/respell.ts';

const SQUARE = bracketed('[', ']');
const ITEM = String.raw`#|(pub|fn|async\s+(fn|unsafe)|const|default|unsafe|extern|impl|mod|use|trait|struct|enum|static|type)\b|[\w:]+!`;

export const respellings: readonly Respelling[] = [
  // A macro with the name of a type or a keyword: `str![...]`, `try!(...)`.
  { find: /\b(str|char|bool|try|[iuf](8|16|32|64|128|size))(?=!\s?[([{])/g, to: asName, always: true },
  // A script's manifest, between lines of dashes.
  { find: /^(#!.{0,200})?\s{0,200}(-{3,20})(?!-)[^]{0,10000}?\n\2/g, to: '', always: true },
  // The items of an extern block.
  { find: /\bsafe(?=\s+(fn|static)\b)|\bunsafe(?=\s+(static|mod)\b)|\bpub(?=\s+type\s+\w+;)/g, to: '' },
  // Attributes on a pattern's field, a closure, its parameter or a tuple's element.
  {
    find: new RegExp(String.raw`(?<=[{(,|=]\s{0,200})(#${SQUARE}\s*){1,10}(?!\s|${ITEM})`, 'g'),
    to: '',
  },
  // A unit struct with bounds.
  {
    find: new RegExp(
      String.raw`\bwhere\b(?<=\bstruct\s+\w+\s*(<[^;{]{0,300}>\s*)?where)([^;{[]|${SQUARE}){0,1000}(?=;)`,
      'g',
    ),
    to: '',
  },
  // Tokens that only a macro takes.
  { find: /~(?!const\b)|\$(?!\s?[\w(])/g, to: '@' },
  // The labelled blocks inside a macro: `cfg_variant! { stable: { ... }, unstable: { ... } }`.
  { find: /\b\w{1,50}:(?=\s\{)(?<=(^|\},)\s{0,200}\w+:)|,(?<=\},)(?=\s{0,200}(\w{1,50}:\s\{|$))/g, to: '' },
  // `Point { x, .. } = p`, `let Pair { 0: a } = p`, `f::<-1>()`, `dyn 'a + Trait`, `Fn::()`.
  { find: /\.\.(?=\s*\}\s*=[^=>])/g, to: '' },
  { find: /\d(?<=[{,]\s{0,200}\d)(?=\d?:[^:])/g, to: 'n' },
  { find: /-(?<=[<,]\s{0,200}-)(?=\d+\s*[,>])/g, to: '' },
  { find: /'(?<=\bdyn ')\w+\s*\+|::(?<=\bFn(Mut|Once)?::)(?=\()/g, to: '' },
  // What nightly code uses most.
  { find: /~const\b|\[const\]|\bconst(?<=\bimpl(<.{0,200}>)? const)|\b(const|auto)(?= trait\b)/g, to: '' },
  { find: /\bdefault(?= (type|const)\b)|\basync(?= Fn)|\bfor<[^<>]{0,100}>(?=\s*(move\s*)?\|)/g, to: '' },
  { find: /\b(box|become)(?= [\w(])/g, to: '' },
  { find: /\btrait(?= \w+(<[^=;{]{0,200}>)? =)/g, to: 'type' },
  { find: /f(?<=[\d_]f)(16|128)\b/g, to: 'f32' },
];
