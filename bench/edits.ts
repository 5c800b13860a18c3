import type { Language } from '../electron/facts/raw-tables.ts';
import { extract } from '../electron/languages/extract.ts';

/** What the benchmark's pushes do, in turn. */
export const EDITS = ['adds a function', 'edits a body', 'changes the README'] as const;
export type Edit = (typeof EDITS)[number];

const ECMASCRIPT = (name: string, callee: string): string =>
  `function ${name}(n) {\n  return n > 1 ? ${callee}(n) : n;\n}`;
/** The languages whose files are edited: those in which a function may follow the last line. */
const FUNCTIONS: Partial<Record<Language, (name: string, callee: string) => string>> = {
  rust: (name, callee) => `fn ${name}(n: u8) -> u8 {\n    if n > 1 { ${callee}(n) } else { n }\n}`,
  python: (name, callee) => `def ${name}(n):\n    return ${callee}(n) if n > 1 else n`,
  go: (name, callee) => `func ${name}(n int) int {\n\treturn ${callee}(n)\n}`,
  typescript: ECMASCRIPT,
  tsx: ECMASCRIPT,
  javascript: ECMASCRIPT,
};

/** The edits of one source file. Each has a new name, and an edit of a body moves the lines of all that follows it. */
export async function editsOf(
  language: Language,
  text: string,
): Promise<((edit: Edit, name: string) => string) | null> {
  const write = FUNCTIONS[language];
  if (!write) return null;
  const lines = text.split('\n');
  const { symbols } = await extract(language, text);
  const bodies = symbols.filter(
    ({ line, endLine }) => endLine > line + 1 && /[{:]$/.test(lines[line - 1] ?? ''),
  );
  const middle = bodies[bodies.length >> 1];
  if (middle === undefined) return null;
  const indent = /^\s*/.exec(lines[middle.line] ?? '')?.[0];
  return (edit, name) =>
    edit === 'adds a function'
      ? `${text}\n${write(name, middle.name)}\n`
      : lines.toSpliced(middle.line, 0, `${indent}${name}();`).join('\n');
}
