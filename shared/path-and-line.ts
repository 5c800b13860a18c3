/** `command.go:905` as its parts. A compiler adds a column, which is passed over. */
export function splitPathAndLine(text: string): { path: string; line: number } | undefined {
  const [, path, line] = /^(.+?):(\d{1,9})(?::\d+)?$/.exec(text) ?? [];
  return path === undefined ? undefined : { path, line: Number(line) };
}
