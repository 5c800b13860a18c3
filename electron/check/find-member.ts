import { existsSync, realpathSync } from 'node:fs';
import { basename, normalize, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ConsoleError } from '../../shared/errors.ts';
import { DEFAULT_PEOPLE } from '../facts/authors.ts';
import { FOLDS } from '../lenses/folds.ts';
import { findWorkspaceFile } from '../workspace/find-workspace-file.ts';
import { type Workspace, type WorkspaceMember, requireMember } from '../workspace/workspace.ts';
import type { Checkout } from './checkout.ts';

export interface Whose {
  /** By default the nearest workspace file, if it has this repository. */
  workspace?: string;
  /** The member that this repository is, where its folder and its remotes do not tell. */
  repo?: string;
}

export interface Membership {
  /** Null if none has this repository, and the member is then made up. */
  workspace: Workspace | null;
  member: WorkspaceMember;
  notes: string[];
}

export async function findMember(checkout: Checkout, { workspace: asked, repo }: Whose): Promise<Membership> {
  const { folder, root, commonDir, remotes } = checkout;
  const file = asked ?? findWorkspaceFile(folder);
  if (file === null) return { workspace: null, member: loneMember(checkout, repo), notes: [] };

  // Its schema takes a while to make, and most checks have no workspace.
  const { readWorkspaceFile } = await import('../workspace/workspace-file.ts');
  const workspace = readWorkspaceFile(file, FOLDS);
  if (repo !== undefined) requireMember(workspace, repo);
  // Its own folder says more than a remote, which may be the one that it was forked from.
  const places = [commonDir, root ?? commonDir, remotes.get('origin') ?? commonDir, ...remotes.values()];
  const [member] =
    repo === undefined
      ? places
          .map((place) => placeOf(place, root ?? commonDir))
          .flatMap((place) =>
            workspace.members.filter(({ path, git }) =>
              [path, git].some((own) => own !== null && placeOf(own, folder) === place),
            ),
          )
      : workspace.members.filter(({ name }) => name === repo);
  if (member) return { workspace, member, notes: workspace.warnings };

  const problem = `No member of ${workspace.file} has this repository's folder or one of its remotes. Name the member with --repo.`;
  if (asked !== undefined) throw new ConsoleError('usage', problem);
  return {
    workspace: null,
    member: loneMember(checkout),
    notes: [`The default settings were used. ${problem}`],
  };
}

/** Named as in its origin's address, so that its findings have the same ids in every clone. */
function loneMember({ remotes, commonDir }: Checkout, repo?: string): WorkspaceMember {
  // `git clone .` leaves an address that ends in a dot.
  const address = normalize(remotes.get('origin') ?? commonDir);
  const name = repo || basename(withoutEnding(address).replaceAll(':', '/'));
  return { name, git: null, path: null, branch: null, exclude: [], people: DEFAULT_PEOPLE, shown: { name } };
}

/** The same for each way to write one repository: over ssh or https, with or without a user, through a link. */
function placeOf(address: string, from: string): string {
  const path = resolve(from, address.startsWith('file:///') ? fileURLToPath(address) : address);
  if (existsSync(path)) return withoutEnding(realpathSync(path));
  const [, host = '', rest = address] =
    /^[\w+]+:\/\/(?:[^/]*@)?([^/:]+)(?::\d*)?\/+(.*)/.exec(address) ??
    /^(?:[^/]*@)?([^/:]+):\/*(.*)/.exec(address) ??
    [];
  return withoutEnding(`${host}/${rest}`).toLowerCase();
}

function withoutEnding(address: string): string {
  return address.replace(/[/\\]?(\.git)?[/\\]?$/, '');
}
