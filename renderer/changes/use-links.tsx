import { type ReactNode, useState } from 'react';
import { messageOf } from '../../shared/errors.ts';
import { type FileLine, FORGE_TITLES } from '../../shared/links.ts';
import { request, useRequest } from '../store/index.ts';
import { toast } from '../ui/index.ts';
import { LinksDialog } from './links-dialog.tsx';

export interface Links {
  /** "GitHub". Undefined if the member has no forge. */
  forgeTitle: string | undefined;
  openOnForge(commit: string, at?: FileLine): void;
  openInEditor(at: FileLine): void;
  choose(): void;
}

interface Asking {
  asks: { forge: boolean; editor: boolean };
  open?(): Promise<unknown>;
}

/** The ways out of the window for one member, and the dialog that asks for what they lack. */
export function useLinks(repo: string | undefined): [Links, ReactNode] {
  const params = repo === undefined ? null : { repo };
  const {
    data: known,
    error,
    reload,
  } = useRequest('desktop.links', params, { reloadOn: ['workspace.changed'] });
  const [asking, setAsking] = useState<Asking>();

  function attempt(isReady: boolean, next: Asking): void {
    if (error !== null) toast(error, { tone: 'bad' });
    else if (isReady) next.open?.().catch((thrown) => toast(messageOf(thrown), { tone: 'bad' }));
    else setAsking(next);
  }

  const forge = known?.forge;
  const links: Links = {
    forgeTitle: forge?.kind ? FORGE_TITLES[forge.kind] : forge?.host,
    openOnForge: (commit, at) =>
      attempt(Boolean(forge?.kind), {
        asks: { forge: true, editor: false },
        open: () => request('desktop.openOnForge', { repo: repo ?? '', commit, at }),
      }),
    openInEditor: (at) =>
      attempt(Boolean(known?.editor && known.checkout), {
        asks: { forge: false, editor: true },
        open: () => request('desktop.openInEditor', { repo: repo ?? '', at }),
      }),
    choose: () => attempt(false, { asks: { forge: true, editor: true } }),
  };
  const dialog = asking && known && repo !== undefined && (
    <LinksDialog
      repo={repo}
      links={known}
      asks={asking.asks}
      submitLabel={asking.open ? 'Open' : 'Save'}
      onSaved={async () => (reload(), asking.open?.())}
      onClose={() => setAsking(undefined)}
    />
  );
  return [links, dialog];
}
