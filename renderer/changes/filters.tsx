import type { ReactNode } from 'react';
import { ruleName } from '../../shared/contract/findings.ts';
import { describeDays } from '../../shared/describe-changes.ts';
import { shortCommit } from '../../shared/describe.ts';
import { RULE_TITLES } from '../../shared/finding-markdown.ts';
import type { Place } from '../../shared/place.ts';
import { navigate, useLedger, usePlace } from '../store/index.ts';
import { Chip, formatWhen, Select } from '../ui/index.ts';
import { listOf, memberOf } from './filter.ts';

const DAYS = [1, 7, 30, 90, 365];
const NO_RANGE = { since: undefined, until: undefined, afterCommit: undefined, upToCommit: undefined };

export function narrow(place: Place, change: Partial<Place>): void {
  navigate({ ...listOf(place), ...change });
}

interface ChoiceProps<T extends string> {
  label: string;
  /** The words for no choice. */
  any: string;
  value: T | undefined;
  options: { value: T; label: string }[];
  onChange(value: T | undefined): void;
}

function Choice<T extends string>({ label, any, value, options, onChange }: ChoiceProps<T>): ReactNode {
  return (
    <Select<T | ''>
      label={label}
      value={value ?? ''}
      options={[{ value: '', label: any }, ...options]}
      onChange={(next) => onChange(next === '' ? undefined : next)}
    />
  );
}

export function MemberFilter(): ReactNode {
  const place = usePlace();
  const members = useLedger((ledger) => ledger.members);
  return (
    <Choice
      label="Member"
      any="All members"
      value={memberOf(place)}
      options={members.map(({ name }) => ({ value: name, label: name }))}
      onChange={(repo) => narrow(place, { repo, afterCommit: undefined, upToCommit: undefined })}
    />
  );
}

/** One choice among: any change, one with any finding, and one with a finding of a rule. */
export function FindingsFilter(): ReactNode {
  const place = usePlace();
  const { rule, only } = place;
  const kept = only === 'unseen' ? only : undefined;
  return (
    <Choice
      label="Findings"
      any="Any change"
      value={rule ?? (only === 'findings' ? only : undefined)}
      options={[
        { value: 'findings', label: 'With findings' },
        ...ruleName.options.map((value) => ({ value, label: RULE_TITLES[value] })),
      ]}
      onChange={(next) =>
        narrow(place, next === 'findings' ? { rule: undefined, only: next } : { rule: next, only: kept })
      }
    />
  );
}

export function AuthorFilter(): ReactNode {
  const place = usePlace();
  return (
    <Choice
      label="Author"
      any="By anyone"
      value={place.kind}
      options={[
        { value: 'person', label: 'By people' },
        { value: 'agent', label: 'By agents' },
        { value: 'bot', label: 'By bots' },
      ]}
      onChange={(kind) => narrow(place, { kind })}
    />
  );
}

/** A stretch of time or of commits, which only a link asks for. */
function describeRange({ since, until, afterCommit, upToCommit }: Place): string {
  const ends = [
    since && `since ${formatWhen(since)}`,
    afterCommit && `after ${shortCommit(afterCommit)}`,
    until && `until ${formatWhen(until)}`,
    upToCommit && `up to ${shortCommit(upToCommit)}`,
  ];
  return ends
    .filter(Boolean)
    .join(', ')
    .replace(/^./, (first) => first.toUpperCase());
}

export function describePeriod(place: Place): string {
  if (place.days !== undefined) return describeDays(place.days);
  return describeRange(place) || (place.only === 'unseen' ? 'Since you last looked' : 'Listed');
}

export function PeriodFilter(): ReactNode {
  const place = usePlace();
  const range = describeRange(place);
  if (range !== '') return <Chip label={range} onRemove={() => narrow(place, NO_RANGE)} />;
  return (
    <Choice
      label="Period"
      any="Any time"
      value={place.days?.toString()}
      options={DAYS.map((days) => ({ value: String(days), label: describeDays(days) }))}
      onChange={(days) => narrow(place, { days: days === undefined ? undefined : Number(days) })}
    />
  );
}
