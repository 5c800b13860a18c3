/** Text from repositories stays text: control characters, and those that reorder a line, are shown as escapes. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\p{Bidi_Control}]/gu, (character) => {
    const short = JSON.stringify(character).slice(1, -1);
    return short === character ? `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}` : short;
  });
}

function printableLines(text: string): string {
  return `${text.split('\n').map(printable).join('\n')}\n`;
}

export function print(text: string): void {
  process.stdout.write(printableLines(text));
}

export function warn(text: string): void {
  process.stderr.write(printableLines(text));
}

let printedJson = false;

export function hasPrintedJson(): boolean {
  return printedJson;
}

export function printJson(value: unknown): void {
  printedJson = true;
  // JSON leaves some control characters as they are. Their escapes mean the same to its reader.
  print(JSON.stringify(value, null, 2));
}

/** With `--json` the value, and otherwise the text. */
export function report(options: { json?: boolean }, value: unknown, text: () => string): void {
  if (options.json) printJson(value);
  else print(text());
}
