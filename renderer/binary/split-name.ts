/** A symbol's name, cut before its function: `app::` and `show::<u8>`. The scope may give way where room is short. */
export function splitName(name: string): { scope: string; own: string } {
  let [depth, cut] = [0, 0];
  for (const { 0: token, index } of name.matchAll(/->|[<>()[\]{}]|(?:::|\.)(?=[\p{L}_~])(?!func\d)/gu)) {
    if (token === '->') continue;
    if ('<([{'.includes(token)) depth += 1;
    else if ('>)]}'.includes(token)) depth -= 1;
    else if (depth === 0 && index > 0) cut = index + token.length;
  }
  return { scope: name.slice(0, cut), own: name.slice(cut) };
}
