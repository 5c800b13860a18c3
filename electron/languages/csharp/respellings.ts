import { withoutDirectives } from '../base/preprocessor.ts';
import { type Respelling, asName } from '../base/respell.ts';

export const respellings: readonly Respelling[] = [
  withoutDirectives,
  // An extension block is read as a struct. The grammar would take it for a constructor.
  {
    find: /\bextension(?<=[{};]\s{1,2000}extension)(<[^<>\n]{0,200}>)?\([^()\n]{0,200}\)(?=\s*(\{|where\b))/g,
    to: 'struct _',
    always: true,
  },
  // An empty collection, and `params` of a type that is no array.
  { find: /\[(?<=([=,?:>]\s{1,200}|\(|\breturn )\[)\]/g, to: '0', always: true },
  { find: /\bparams\b/g, to: '' },
  // What is left of `#if` a body `#else` none.
  { find: /;(?<=[;}]\s{1,2000};)/g, to: '' },
  // `where T : allows ref struct`.
  { find: /\ballows ref struct\b/g, to: 'struct' },
  // Words that are reserved in some places only, as names.
  { find: /\b(async|await|required|scoped|file|partial)(?=\s?[,;:)=.?&|])/g, to: asName },
];
