import type { Hunk } from '../../shared/contract/diff.ts';

export interface DiffLine {
  sign: string;
  text: string;
  /** Null where the line is not in that side of the diff. */
  oldLine: number | null;
  newLine: number | null;
}

export function numberLines({ oldLine, newLine, lines }: Hunk): DiffLine[] {
  return lines.map((line) => {
    const sign = line.charAt(0);
    return {
      sign,
      text: line.slice(1),
      oldLine: sign === '+' ? null : oldLine++,
      newLine: sign === '-' ? null : newLine++,
    };
  });
}
