import type { Acceptance, Finding } from '../../shared/contract/findings.ts';
import { toIso } from '../../shared/time.ts';
import type { Database } from '../sqlite/database.ts';
import { statement } from '../sqlite/statement.ts';

interface Stored {
  reason: string;
  operator: string;
  accepted_at: number;
  until: number | null;
}

/** The finding, with an operator's acceptance if one is in force. */
export function withAcceptance<F extends Finding>(control: Database, finding: F, nowMs: number): F {
  const stored = statement<Stored>(
    control,
    'SELECT * FROM acceptances WHERE finding = ? AND (until IS NULL OR until > ?)',
  ).get(finding.id, nowMs);
  if (!stored) return finding;
  const { reason, operator, accepted_at, until } = stored;
  const acceptance: Acceptance = {
    via: 'operator',
    reason,
    by: operator,
    at: toIso(accepted_at),
    until: toIso(until),
  };
  return { ...finding, accepted: true, acceptance };
}

export function writeAcceptance(control: Database, id: string, stored: Stored): void {
  statement(control, 'REPLACE INTO acceptances VALUES (?, @reason, @operator, @accepted_at, @until)').run(
    id,
    stored,
  );
}

export function deleteAcceptance(control: Database, id: string): void {
  statement(control, 'DELETE FROM acceptances WHERE finding = ?').run(id);
}

export function readLastSeen(control: Database, operator: string): number {
  return (
    statement<number>(control, 'SELECT sequence FROM changes_seen WHERE operator = ?')
      .pluck()
      .get(operator) ?? 0
  );
}

export function writeLastSeen(control: Database, operator: string, sequence: number): void {
  statement(control, 'REPLACE INTO changes_seen VALUES (?, ?)').run(operator, Math.floor(sequence));
}
