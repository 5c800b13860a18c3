const oneLine = (text: string): string => text.replace(/[\s\p{Cc}]+/gu, ' ').trim();

/** A code span: the one place where no dialect makes a link, a mention or markup of the text. */
export function code(text: string): string {
  const line = oneLine(text);
  const longestRun = (line.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
  const fence = '`'.repeat(longestRun + 1);
  return longestRun > 0 || line === '' ? `${fence} ${line} ${fence}` : `${fence}${line}${fence}`;
}

/** An operator's own words stay prose. */
export function prose(text: string): string {
  return oneLine(text).replace(/[\\`*_[\]<>&~|$]/g, '\\$&');
}
