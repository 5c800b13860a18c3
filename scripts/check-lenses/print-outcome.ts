import type { Outcome } from './check.ts';

export const EXAMPLES = 3;

export function printOutcome({ agreement, disagreements, passed }: Outcome, examples: number): void {
  for (const line of agreement) console.log(`  ${line}`);
  const kinds = [...Map.groupBy(disagreements, ({ kind }) => kind)].sort(
    ([, a], [, b]) => b.length - a.length,
  );
  for (const [kind, found] of kinds) {
    console.log(`  ${String(found.length).padStart(6)}  ${kind}`);
    // Paths come from the repositories, and must not steer the terminal.
    for (const { example } of found.slice(0, examples))
      console.log(`            ${example.replace(/\p{Cc}/gu, '?')}`);
  }
  console.log(passed ? '  passed' : '  FAILED');
}
