const NEEDS_NEWER = 'This needs a newer engine';

/** Why an older engine cannot do what was asked. `fault` is said of it, such as "makes no timeline". */
export function needsNewerEngine(fault: string): string {
  return `${NEEDS_NEWER}: the one that runs ${fault}. Upgrade it, and restart it.`;
}

export function isForNewerEngine(error: string): boolean {
  return error.startsWith(NEEDS_NEWER);
}

export const NO_LAST_PUSHES = needsNewerEngine("does not time each member's last push");
