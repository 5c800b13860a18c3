import { readFileSync, readdirSync } from 'node:fs';

// What Linux tells of a running process. Any of them may end while it is being read.

function readOrEmpty(file: string): string {
  try {
    return readFileSync(file, 'utf8');
  } catch {
    return '';
  }
}

function fieldOf(status: string, name: string): number {
  return Number(new RegExp(`^${name}:\\s+(\\d+)`, 'm').exec(status)?.[1] ?? 0);
}

/** The status of the process and of each of its descendants. */
function treeOf(pid: number): string[] {
  const all = readdirSync('/proc').flatMap((name) =>
    /^\d+$/.test(name) ? readOrEmpty(`/proc/${name}/status`) : [],
  );
  const tree = all.filter((status) => fieldOf(status, 'Pid') === pid);
  for (const parent of tree)
    tree.push(...all.filter((status) => fieldOf(status, 'PPid') === fieldOf(parent, 'Pid')));
  return tree;
}

export function residentBytes(pid: number): number {
  return treeOf(pid).reduce((sum, status) => sum + fieldOf(status, 'VmRSS') * 1024, 0);
}

/** The most that the process itself has held so far. */
export function peakResidentBytes(pid: number): number {
  return fieldOf(readOrEmpty(`/proc/${pid}/status`), 'VmHWM') * 1024;
}

/** Those that have ended and were never waited for count too. */
export function countProcesses(pid: number): number {
  return treeOf(pid).length;
}

/** With that of the children that it has waited for, and of theirs. Linux counts it in hundredths of a second. */
export function cpuMs(pid: number): number {
  const fields = readOrEmpty(`/proc/${pid}/stat`).split(') ').at(-1)?.split(' ') ?? [];
  return 10 * fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks), 0);
}
