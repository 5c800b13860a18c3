import { z } from 'zod';
import type { RuleName } from '../../shared/contract/findings.ts';
import { duration } from '../../shared/duration.ts';
import { parseGrowthBudget } from '../../shared/growth-budget.ts';
import { table } from './setting-types.ts';

const MAX_FILLED_COMMITS = 10_000;

const enabled = z.boolean({ error: 'write true or false, without quotes' }).default(true);

function from(least: number): z.ZodInt {
  const error = `write a whole number from ${least}, without quotes`;
  return z.int({ error }).min(least, error);
}

const BUDGET_FIX = 'write a share or a size with its unit, in quotes, such as "2%" or "100kB"';
const budget = z.string({ error: BUDGET_FIX }).transform((text, context) => {
  const parsed = parseGrowthBudget(text);
  if (parsed === null) context.addIssue({ code: 'custom', message: BUDGET_FIX });
  return parsed ?? z.NEVER;
});

const rules = {
  complex_function: table({ enabled, max_ccn: from(1).default(15), growth: from(1).default(5) }).prefault({}),
  duplicate_block: table({ enabled, min_tokens: from(10).default(70) }).prefault({}),
  import_cycle: table({ enabled }).prefault({}),
  dead_function: table({ enabled }).prefault({}),
  version_skew: table({ enabled }).prefault({}),
  dependency_downgrade: table({ enabled }).prefault({}),
  tests_removed: table({ enabled, min_tests: from(1).default(1) }).prefault({}),
  untested_function: table({ enabled, min_ccn: from(1).default(5) }).prefault({}),
  binary_growth: table({ enabled, max_growth: budget.prefault('5%') }).prefault({}),
} satisfies Record<RuleName, z.ZodType>;

/** `[findings.RULE]` */
export const ruleSettings = table(rules).prefault({});
export type RuleSettings = z.output<typeof ruleSettings>;

/** `[changes]`. Both lengths of time count back from the member's head. */
export const changeSettings = table({
  enabled,
  fill_for: duration.prefault('90d'),
  fill_commits: from(0).max(MAX_FILLED_COMMITS, `write at most ${MAX_FILLED_COMMITS}`).default(200),
  keep: duration.prefault('365d'),
}).prefault({});
export type ChangeSettings = z.output<typeof changeSettings>;

export const CHANGES_OFF = 'Changes are turned off, under [changes] in the workspace file.';
