/** How much a build may grow on the one before it. */
export type GrowthBudget = { percent: number } | { bytes: number };

export const GROWTH_BUDGET_ADVICE = 'Write a share or a size with its unit, such as 2%, 100kB or 1.5MiB.';

const UNIT_BYTES = new Map([
  ['b', 1],
  ['kb', 1e3],
  ['mb', 1e6],
  ['gb', 1e9],
  ['kib', 2 ** 10],
  ['mib', 2 ** 20],
  ['gib', 2 ** 30],
]);

/** Null for text that is no budget. Only zero needs no unit. */
export function parseGrowthBudget(text: string): GrowthBudget | null {
  const [, digits, unit = ''] =
    /^(\d{1,12}(?:\.\d{1,6})?) ?(%|[a-z]*)$/.exec(text.trim().toLowerCase()) ?? [];
  if (digits === undefined) return null;
  const amount = Number(digits);
  if (unit === '%') return { percent: amount };
  const bytes = UNIT_BYTES.get(amount === 0 && unit === '' ? 'b' : unit);
  return bytes === undefined ? null : { bytes: Math.round(amount * bytes) };
}

/** The most bytes by which a build of `beforeBytes` may grow. */
export function allowedGrowth(budget: GrowthBudget, beforeBytes: number): number {
  if ('bytes' in budget) return budget.bytes;
  // In whole numbers: as floats, 2.3% of 100,000 falls just short of 2,300.
  return Number((BigInt(beforeBytes) * BigInt(Math.round(budget.percent * 1e6))) / 100_000_000n);
}
