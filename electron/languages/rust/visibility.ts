import type { Visibility } from '../../facts/source-facts.ts';

const KEEPS_CHILDREN_BESIDE = /(^|\/)(mod|lib|main)\.rs$/;

const folderOf = (path: string): string => path.replace(/[^/]*\/?$/, '');

/** The folder whose files see a function, told from paths as Cargo lays modules out. */
export function seenUnder(path: string, visibility: Visibility): string {
  if (visibility === 'crate') return /^(.*?\/)??src\//s.exec(path)?.[0] ?? '';
  const isBeside = KEEPS_CHILDREN_BESIDE.test(path);
  if (visibility === 'parent' && isBeside) return folderOf(folderOf(path));
  return visibility === 'module' && !isBeside ? path.replace(/\.rs$/, '/') : folderOf(path);
}
