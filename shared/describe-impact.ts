import type { Requirement, Test, Use } from './contract/impact.ts';

/** `http 0.2, but 1.3.1 is mirrored`. */
export function describeRequirement({
  package: name,
  requirement,
  version,
  otherVersion,
  scope,
}: Requirement): string {
  const mirrored = version ?? 'another major version';
  return `${name} ${requirement}${scope === 'dev' ? ' (dev)' : ''}${otherVersion ? `, but ${mirrored} is mirrored` : ''}`;
}

export function remarksOn(use: Use | Test): string[] {
  return [
    !use.certain && 'guess',
    'docExample' in use && use.docExample && 'doc example',
    use.otherVersion !== null && `requires ${use.otherVersion}`,
  ].filter((remark) => remark !== false);
}
