import type { MemberSettings } from '../../shared/contract/workspace.ts';

/** A member's settings as they are typed: one pattern a line in `exclude` and `fixtures`. */
export type MemberForm = Record<Exclude<keyof MemberSettings, 'binaries'>, string>;

export function toForm({
  name,
  git,
  path,
  branch,
  exclude,
  fixtures,
}: Partial<MemberSettings> = {}): MemberForm {
  return {
    name: name ?? '',
    git: git ?? '',
    path: path ?? '',
    branch: branch ?? '',
    exclude: exclude?.join('\n') ?? '',
    fixtures: fixtures?.join('\n') ?? '',
  };
}

/** The name that `git clone` would give it. */
export function suggestedName({ git, path }: MemberForm): string {
  const source = (git.trim() || path.trim()).replace(/[\\/]*(\.git)?[\\/]*$/, '');
  return source.split(/[\\/:]/).at(-1) ?? '';
}

function toPatterns(typed: string): string[] | undefined {
  const patterns = typed.split('\n').flatMap((line) => line.trim() || []);
  return patterns.length === 0 ? undefined : patterns;
}

export function toSettings(form: MemberForm): MemberSettings {
  return {
    name: form.name.trim() || suggestedName(form),
    git: form.git.trim() || undefined,
    path: form.path.trim() || undefined,
    branch: form.branch.trim() || undefined,
    exclude: toPatterns(form.exclude),
    fixtures: toPatterns(form.fixtures),
  };
}
