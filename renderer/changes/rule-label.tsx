import {
  Binary,
  Copy,
  FlaskConicalOff,
  GitCompareArrows,
  type LucideIcon,
  Repeat,
  ShieldQuestion,
  Split,
  TrendingDown,
  Unplug,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { Finding, RuleName } from '../../shared/contract/findings.ts';
import { RULE_TITLES } from '../../shared/finding-markdown.ts';
import type { Tone } from '../ui/index.ts';
import styles from './changes.module.css';

export const RULE_ICONS: Record<RuleName, LucideIcon> = {
  complex_function: Split,
  duplicate_block: Copy,
  import_cycle: Repeat,
  dead_function: Unplug,
  version_skew: GitCompareArrows,
  dependency_downgrade: TrendingDown,
  tests_removed: FlaskConicalOff,
  untested_function: ShieldQuestion,
  binary_growth: Binary,
};

export function toneOf({ accepted, gates }: Finding, isFixed = false): Tone {
  if (isFixed) return 'good';
  return accepted ? 'neutral' : gates ? 'bad' : 'warn';
}

export function RuleLabel({ finding, isFixed }: { finding: Finding; isFixed?: boolean }): ReactNode {
  const Icon = RULE_ICONS[finding.rule];
  return (
    <span className={styles.rule} data-tone={toneOf(finding, isFixed)}>
      <Icon aria-hidden />
      {RULE_TITLES[finding.rule]}
    </span>
  );
}
