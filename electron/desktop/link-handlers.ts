import { isAbsolute, join } from 'node:path';
import { app, shell } from 'electron';
import type { Handlers } from '../../shared/contract/define.ts';
import type { linkRequests } from '../../shared/desktop-contract.ts';
import { ConsoleError } from '../../shared/errors.ts';
import { EDITOR_TITLES, type MemberLinks } from '../../shared/links.ts';
import { runGitOnSource } from '../git/run-git.ts';
import { FOLDS } from '../lenses/folds.ts';
import { exists } from '../workspace/source.ts';
import { readWorkspaceFile } from '../workspace/workspace-file.ts';
import { requireMember } from '../workspace/workspace.ts';
import { editorLink } from './editor-link.ts';
import { forgeLink, guessForgeKind, type Site, siteOf } from './forge-link.ts';
import type { Preferences } from './preferences.ts';
import type { SessionKeeper } from './session.ts';

/** The folder that the workspace file reads a member from, if that is a checkout. */
async function ownCheckout(workspaceFile: string, repo: string): Promise<string | null> {
  const member = readWorkspaceFile(workspaceFile, FOLDS).members.find(({ name }) => name === repo);
  for (const folder of [member?.path, member?.git])
    if (folder && isAbsolute(folder) && (await exists(join(folder, '.git')))) return folder;
  return null;
}

function originOf(checkout: string): Promise<string> {
  const args = ['config', '--default=', '--get', 'remote.origin.url'];
  // A checkout that git cannot read has no forge, and its files still open.
  return runGitOnSource(args, { gitDir: join(checkout, '.git') }).then(
    (address) => address.trim(),
    () => '',
  );
}

/** The page names a member, a commit and a line, and never an address: each link is put together here. */
export function linkHandlers(
  session: SessionKeeper,
  preferences: Preferences,
): Handlers<typeof linkRequests, void> {
  async function look(repo: string): Promise<MemberLinks & { site: Site | null; checkoutKey: string }> {
    const { name, file, members } = await session.request('workspace.get', {});
    requireMember({ name, members: members.map((member) => member.name) }, repo);
    const { host } = session.current();
    const { editor, forges, checkouts } = preferences.get();
    const checkoutKey = JSON.stringify([host, file, repo]);
    const checkout = checkouts[checkoutKey] ?? (host === null ? await ownCheckout(file, repo) : null);
    const address = members.find((member) => member.name === repo)?.git ?? '';
    const site = siteOf(address) ?? (checkout === null ? null : siteOf(await originOf(checkout)));
    const forge = site && { host: site.host, kind: forges[site.host] ?? guessForgeKind(site.host) };
    return { forge, editor, checkout, site, checkoutKey };
  }

  return {
    async 'desktop.links'({ repo }) {
      const { forge, editor, checkout } = await look(repo);
      return { forge, editor, checkout };
    },
    async 'desktop.setLinks'({ repo, forge, editor, checkout }) {
      if (checkout !== undefined && !(isAbsolute(checkout) && (await exists(join(checkout, '.git')))))
        throw new ConsoleError('usage', `${checkout} is not the full path of a checkout: it has no .git.`);
      const before = await look(repo);
      const { forges, checkouts } = preferences.get();
      // What was only found is not kept, so that it follows the workspace file.
      preferences.set({
        ...(editor && { editor }),
        ...(forge && before.site && { forges: { ...forges, [before.site.host]: forge } }),
        ...(checkout &&
          checkout !== before.checkout && { checkouts: { ...checkouts, [before.checkoutKey]: checkout } }),
      });
      return {};
    },
    async 'desktop.openOnForge'({ repo, commit, at }) {
      const { site, forge } = await look(repo);
      if (site === null) throw new ConsoleError('refused', `The address of ${repo} leads to no forge.`);
      if (!forge?.kind) throw new ConsoleError('refused', `Choose which kind of forge ${site.host} is.`);
      await shell.openExternal(forgeLink(site, forge.kind, commit, at));
      return {};
    },
    async 'desktop.openInEditor'({ repo, at }) {
      const { editor, checkout } = await look(repo);
      if (editor === null || checkout === null)
        throw new ConsoleError('refused', `Choose an editor, and your checkout of ${repo}.`);
      const link = await editorLink(editor, checkout, at);
      // On Linux a link that no program takes would fail in silence.
      if (app.getApplicationNameForProtocol(link) === '')
        throw new ConsoleError(
          'failed',
          `No program here opens ${editor}:// links. Is ${EDITOR_TITLES[editor]} installed?`,
        );
      await shell.openExternal(link);
      return {};
    },
  };
}
