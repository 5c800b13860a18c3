/** Names that many folders hold, and that say nothing without theirs. */
const COMMON_NAME =
  /^(mod|lib|main|index|__init__|\+page|\+layout)\.|^(Cargo|pyproject)\.toml$|^package\.json$|^go\.mod$/;

interface MemberFile {
  repo: string;
  path: string;
}

/** The ways to call a path, shortest first. */
function namesOf(path: string): string[] {
  const parts = path.split('/');
  const name = parts.at(-1) ?? '';
  const saysLittle = COMMON_NAME.test(name) && parts.length > 1;
  const names = saysLittle ? [] : [name];
  for (let from = parts.length - 2; from >= 0; from--) {
    // The folder that tells it apart, without those in between.
    if (from < parts.length - 2 && !saysLittle) names.push(`${parts[from]}/…/${name}`);
    if (from < parts.length - 3) names.push([parts[from], '…', ...parts.slice(-2)].join('/'));
    names.push(parts.slice(from).join('/'));
  }
  return names;
}

/** Calls each of `paths` by its name, with as much of its folder as tells it from the others. */
export function shortNames(paths: readonly string[]): (path: string) => string {
  const bearers = new Map<string, number>();
  for (const path of new Set(paths))
    for (const name of new Set(namesOf(path))) bearers.set(name, (bearers.get(name) ?? 0) + 1);
  return (path) => namesOf(path).find((name) => (bearers.get(name) ?? 1) === 1) ?? path;
}

/** The same for files of several members, where the picture says whose each is. */
export function shortNamesByMember(files: readonly MemberFile[]): (file: MemberFile) => string {
  const byMember = [...Map.groupBy(files, ({ repo }) => repo)];
  const namers = new Map(byMember.map(([repo, own]) => [repo, shortNames(own.map(({ path }) => path))]));
  return ({ repo, path }) => namers.get(repo)?.(path) ?? path;
}
