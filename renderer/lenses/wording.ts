const TITLES: Record<string, string> = {
  repo: 'Member',
  ccn: 'CCN',
  main_share: 'Main share, %',
  main_author_gone_since: 'Gone since',
};

/** `change_risk` as a heading: "Change risk". */
export function titleOf(name: string): string {
  const own = TITLES[name];
  if (own !== undefined) return own;
  const words = name
    .replace(/_at$/, '')
    .replace(/_([ab])$/, (_, letter: string) => ` ${letter.toUpperCase()}`);
  return words.charAt(0).toUpperCase() + words.slice(1).replaceAll('_', ' ');
}

const numbers = new Intl.NumberFormat('en', { maximumFractionDigits: 2 });
const compact = new Intl.NumberFormat('en', { notation: 'compact' });

export function formatNumber(value: number): string {
  return numbers.format(value);
}

/** 12,345 as "12K". */
export function formatCompact(value: number): string {
  return compact.format(value);
}

/** Cut in the middle, since names that start alike end differently. */
export function shorten(text: string, length: number): string {
  if (text.length <= length) return text;
  const tail = Math.max(0, Math.floor((length - 1) / 2));
  return `${text.slice(0, Math.max(0, length - 1 - tail))}…${text.slice(text.length - tail)}`;
}
