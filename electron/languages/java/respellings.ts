import type { Respelling } from '../base/respell.ts';

export const respellings: readonly Respelling[] = [
  // `import module java.base;` names no file.
  { find: /\bimport module [\w.]+;/g, to: '' },
  // The qualified name of a record in a pattern, and `final` before a pattern.
  {
    find: /(?<=\b(case|instanceof) |[(,] ?)(\w{1,100}\.){1,20}(?=[A-Z]\w*(<[^()\n]{0,100}>)?\((?:[\w.<>?[\]]+ \w|[A-Z_)]))/g,
    to: '',
  },
  { find: /\bfinal(?<=case final)/g, to: '' },
  // `case Circle _, Square _ ->` is one branch.
  { find: /,(?<=\w _,)(\s{1,200}[\w.<>?]+ _,?){1,50}(?=\s*(->|:|when\b))/g, to: '' },
  // An annotation between a type and its `...`.
  { find: /@\w+(?= ?\.\.\.)/g, to: '' },
];
