import { posix } from 'node:path';
import { z } from 'zod';
import { foldersAbove } from '../../facts/folders.ts';
import type { Entry, Neighbours } from '../base/manifest-format.ts';
import { extendedFile } from './extended-file.ts';

/** The options of a tsconfig under which the compiler keeps imports that it would otherwise drop. */
export type EmitOption = 'verbatimModuleSyntax' | 'emitDecoratorMetadata';

const flag = z.boolean().optional().catch(undefined);
const config = z.object({
  extends: z.union([z.string().transform((one) => [one]), z.array(z.string())]).nullish(),
  compilerOptions: z
    .object({
      verbatimModuleSyntax: flag,
      emitDecoratorMetadata: flag,
      importsNotUsedAsValues: z.string().optional().catch(undefined),
    })
    .nullish(),
});

type Options = NonNullable<z.output<typeof config>['compilerOptions']>;

const MAX_EXTENDED = 100;

function optionsOf(path: string, neighbours: Neighbours, seen = new Set<string>()): Options {
  if (seen.has(path) || seen.add(path).size > MAX_EXTENDED) return {};
  const own = neighbours.documentAt(path, config);
  const layers = (own?.extends ?? []).map((base) =>
    optionsOf(extendedFile(posix.dirname(path), base, neighbours), neighbours, seen),
  );
  return [...layers, own?.compilerOptions].reduce<Options>((below, layer) => ({ ...below, ...layer }), {});
}

function isOn(option: EmitOption, path: string, neighbours: Neighbours): boolean {
  const { importsNotUsedAsValues = 'remove', ...options } = optionsOf(path, neighbours);
  // Its forerunner before TypeScript 5.
  const isPreserved = option === 'verbatimModuleSyntax' && importsNotUsedAsValues !== 'remove';
  return options[option] ?? isPreserved;
}

/** Each option that a config has on, and each that it has off although a config in a folder above has it on. */
export function readEmitOptions(path: string, neighbours: Neighbours, fileName: RegExp): Entry[] {
  const above = foldersAbove(path)
    .slice(1)
    .flatMap((folder) => neighbours.pathsIn(folder))
    .filter((other) => fileName.test(posix.basename(other)));
  return (['verbatimModuleSyntax', 'emitDecoratorMetadata'] as const).flatMap((name) => {
    const value = isOn(name, path, neighbours);
    return value || above.some((other) => isOn(name, other, neighbours))
      ? { role: 'sets', name, requirement: String(value), scope: 'runtime' }
      : [];
  });
}
