import { digest } from '../facts/digest.ts';
import type { Terms } from '../findings/tree.ts';
import { FOLDS } from '../lenses/folds.ts';
import { MAILMAP } from '../republish/map-authors.ts';
import type { Database } from '../sqlite/database.ts';
import type { Publication } from '../warehouse/publication.ts';
import { readStoredFiles } from '../warehouse/stored-files.ts';
import type { Workspace, WorkspaceMember } from '../workspace/workspace.ts';

/** Raise it with every change to a rule, or to how two trees are compared. */
const RULES_VERSION = 3;

const known = new WeakMap<Workspace, string>();

/** A hash of all in the workspace file, and in this release, that decides findings. */
export function settingsOf(workspace: Workspace): string {
  const { findings, lenses, members } = workspace;
  const settings =
    known.get(workspace) ??
    digest(
      JSON.stringify([
        RULES_VERSION,
        // Its findings are not stored.
        { ...findings, binary_growth: undefined },
        FOLDS.filter(({ inputs }) => !inputs.includes('commits')).map(({ name, version }) => [
          version,
          lenses[name]?.params,
        ]),
        members.flatMap(({ name, exclude, fixtures = [] }) =>
          exclude.length + fixtures.length > 0 ? [name, exclude, fixtures] : [],
        ),
      ]),
    );
  known.set(workspace, settings);
  return settings;
}

/** What a member's changes are worked out by. Those that were worked out by another are worked out again. */
export function termsIdOf(
  db: Database,
  settings: string,
  { repo, fingerprint }: Publication,
  epoch: number,
): string {
  // The head's mailmap names the authors of every commit.
  const [mailmap] = readStoredFiles(db, repo, [MAILMAP]);
  return digest(`${settings} ${fingerprint} ${epoch} ${mailmap?.blob}`);
}

export function termsOf(
  { findings, lenses }: Pick<Workspace, 'findings' | 'lenses'>,
  { name, exclude, fixtures }: Pick<WorkspaceMember, 'name' | 'exclude' | 'fixtures'>,
): Terms {
  return { repo: name, exclude, fixtures, rules: findings, lenses };
}
