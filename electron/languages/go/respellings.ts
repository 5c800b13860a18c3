import { type Respelling, asName, bracketed } from '../base/respell.ts';

export const respellings: readonly Respelling[] = [
  // `new` of a value, and a function of one's own that is called `new` or `make`.
  { find: /\b(new|make)(?=\((?!\[|(map|chan|func|struct|interface)\b|<-))/g, to: asName },
  { find: /\bnew(?=\((\[|map\[|struct\b|func\b)[^\n]{0,200}\}\))/g, to: asName },
  // A method's own type parameters.
  {
    find: new RegExp(String.raw`(?=\[)(?<=\nfunc \([^()]{1,200}\) \w+)${bracketed('[', ']')}`, 'g'),
    to: '',
  },
];
