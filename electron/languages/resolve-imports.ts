import type { Language } from '../facts/raw-tables.ts';
import type { ImportInput, Resolver } from './base/resolver.ts';
import { FAMILIES, FAMILY_OF } from './languages.ts';

/** For each language, the resolver of a member's files in its family. */
export function createResolvers({ imports, manifest_deps }: ImportInput): (language: Language) => Resolver {
  const files = Map.groupBy(imports, ({ language }) => FAMILY_OF[language]);
  const resolvers = new Map(
    FAMILIES.map((family) => [
      family,
      family.createResolver({ imports: files.get(family) ?? [], manifest_deps }),
    ]),
  );
  return (language) => resolvers.get(FAMILY_OF[language]) as Resolver;
}
