import { z } from 'zod';
import type { Entry } from '../base/manifest-format.ts';
import { joinAlternatives, normalise, sourceOf } from './pep508.ts';

const text = z.string().optional();
const detailed = z.looseObject({
  version: text,
  markers: text,
  python: text,
  platform: text,
  sys_platform: text,
});
type Constraint = z.output<typeof detailed>;
const constraint = z.union([z.string().transform((version): Constraint => ({ version })), detailed]);

/** By package, as Poetry and Pipenv write them. */
export const constraintTable = z.record(z.string(), z.union([z.array(constraint), constraint])).optional();

function markerOf({ markers, python, platform, sys_platform }: Constraint): string | undefined {
  const parts = [
    markers && `(${markers})`,
    python && `python == "${python}"`,
    platform && `sys_platform == "${platform}"`,
    sys_platform && `sys_platform ${sys_platform}`,
  ];
  return parts.filter(Boolean).join(' and ') || undefined;
}

export function fromConstraints(
  table: z.output<typeof constraintTable>,
  scope: Entry['scope'],
  lineOf: (name: string) => number | undefined,
): Entry[] {
  return Object.entries(table ?? {}).flatMap(([name, written]) => {
    if (name === 'python') return [];
    const constraints = [written].flat();
    return joinAlternatives(
      constraints.map((each) => ({
        role: 'requires',
        name: normalise(name),
        requirement: each.version || '*',
        scope: each.optional === true && scope === 'runtime' ? 'optional' : scope,
        line: lineOf(name),
        // The items of a list are alternatives, whatever tells them apart.
        marker: markerOf(each) ?? (constraints.length > 1 ? 'python == "*"' : undefined),
        ...sourceOf(each),
      })),
    );
  });
}
