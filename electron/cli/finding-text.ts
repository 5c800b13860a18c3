import type { Finding } from '../../shared/contract/findings.ts';

export function describeFinding({ path, line, message, acceptance }: Finding): string {
  return `${path}:${line}: ${message}${acceptance ? ` (accepted: ${acceptance.reason})` : ''}`;
}
