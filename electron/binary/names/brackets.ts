/**
 * `name` without the bracketed groups that `opens` accepts. `brackets` must be global, and match each opening and
 * closing bracket, and also what only looks like one, such as `->`.
 */
export function dropGroups(name: string, brackets: RegExp, opens: (at: number) => boolean): string {
  let [kept, from, depth] = ['', 0, 0];
  brackets.lastIndex = 0;
  for (let match = brackets.exec(name); match !== null; match = brackets.exec(name)) {
    const [token] = match;
    if (token.length > 1) continue;
    if (!'<(['.includes(token)) {
      if (depth > 0 && --depth === 0) from = match.index + 1;
    } else if (depth > 0) depth += 1;
    else if (opens(match.index)) {
      kept += name.slice(from, match.index);
      depth = 1;
    }
  }
  return depth === 0 ? kept + name.slice(from) : kept;
}
