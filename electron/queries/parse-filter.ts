const OPERATORS = ['>=', '<=', '!=', '>', '<', '=', ':'] as const;
export type Operator = (typeof OPERATORS)[number];

export interface Comparison {
  column: string;
  operator: Operator;
  /** Empty while it is still being typed. */
  value: string;
  /** The whole term, as typed. */
  text: string;
}

export interface Filter {
  /** A phrase in double quotes is one word. */
  words: string[];
  comparisons: Comparison[];
}

// No space may stand round a colon, since "score: fix" is the start of a commit's subject.
const COMPARISON = /([a-z_][a-z\d_]*)(?: *([<>!=]?=|[<>]) *|(:)(?=\S))(?:"([^"]*)"(?!\S)|(\S*))/iy;
const WORD = /"([^"]+)"(?!\S)|(\S+)/y;

/** `columnOf` gives the column that a name stands for. With any other name a term is a word, as `Vec<T>` is. */
export function parseFilter(typed: string, columnOf: (name: string) => string | undefined): Filter {
  const text = typed.replace(/[\s\p{Cc}]/gu, ' ');
  const filter: Filter = { words: [], comparisons: [] };
  for (let at = 0; at < text.length;) {
    COMPARISON.lastIndex = WORD.lastIndex = at;
    const [term = '', name = '', sign, colon, quoted, bare] = COMPARISON.exec(text) ?? [];
    const column = columnOf(name);
    if (column !== undefined) {
      const operator = OPERATORS.find((known) => known === (sign ?? colon)) ?? '=';
      filter.comparisons.push({ column, operator, value: quoted ?? bare ?? '', text: term });
      at += term.length;
      continue;
    }
    const [whole = ' ', phrase, word = phrase] = WORD.exec(text) ?? [];
    if (word !== undefined && !filter.words.includes(word)) filter.words.push(word);
    at += whole.length;
  }
  return filter;
}
