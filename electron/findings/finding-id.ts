import type { Finding, RuleName } from '../../shared/contract/findings.ts';
import { digest } from '../facts/digest.ts';
import type { Spot } from './rule.ts';

const ID_LENGTH = 12;

/** The id that a spot is born with. */
export function firstIdOf(repo: string, rule: RuleName, key: string): string {
  return digest(JSON.stringify([repo, rule, key])).slice(0, ID_LENGTH);
}

export function toFinding(repo: string, rule: RuleName, id: string, spot: Spot): Finding {
  const { path, line, message, related, gates } = spot;
  return { id, rule, repo, path, line, message, related, gates, accepted: false, acceptance: null };
}
