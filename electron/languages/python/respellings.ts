import { type Respelling, bracketed } from '../base/respell.ts';

export const respellings: readonly Respelling[] = [
  // The default of a type parameter is read as one more parameter.
  {
    find: new RegExp(String.raw`\b(class|def|type) +\p{ID_Continue}+ *${bracketed('[', ']')}`, 'gu'),
    to: (found) => found.replaceAll('=', ','),
  },
  // `Alias[K][V]` in an annotation.
  { find: /\]\[/g, to: ',' },
  // `*[1], *(2,)` in a tuple without brackets.
  { find: /\*(?<=([=,]|\b(return|yield|in)) ?\*)(?=[[({'"])/g, to: '' },
  // Inside brackets a line may be indented less than its statement.
  { find: /\n(?<=([-+/%|&^=<>]|[\w)\]]\.|\b(and|or|not|in|if|else)) {0,9}\n)/g, to: ' ' },
];
