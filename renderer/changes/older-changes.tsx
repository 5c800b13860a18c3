import { type ReactNode, useState } from 'react';
import { MAX_CHANGES_LISTED } from '../../shared/contract/changes.ts';
import type { Progress } from '../../shared/contract/findings.ts';
import { nameSome } from '../../shared/describe-changes.ts';
import { act } from '../store/index.ts';
import { Button, formatWhen, toast } from '../ui/index.ts';
import styles from './changes.module.css';

const MORE_COMMITS = 200;

/** Says where the list ends before the period does, and offers to go further back. */
export function OlderChanges({ cut, since }: { cut: Progress[]; since: string | undefined }): ReactNode {
  const [busy, setBusy] = useState(false);
  const [first] = cut;
  if (first === undefined) return null;

  async function listOlder(repo: string): Promise<string | null | undefined> {
    const listed = (await act('changes.list', { repo, limit: 1 }))?.total ?? 0;
    const reach =
      since === undefined ? { commits: Math.min(listed + MORE_COMMITS, MAX_CHANGES_LISTED) } : { since };
    return (await act('changes.workOut', { repo, ...reach }))?.heldBy;
  }

  async function listAll(): Promise<void> {
    setBusy(true);
    const heldBy = (await Promise.all(cut.map(({ repo }) => listOlder(repo)))).find(Boolean);
    setBusy(false);
    if (heldBy) toast(heldBy, { tone: 'warn' });
  }

  const when = cut.length === 1 && first.listedSince ? `, from ${formatWhen(first.listedSince)} back,` : '';
  return (
    <p className={styles.footer}>
      <span>
        Older changes{when} are not listed for {nameSome(cut.map(({ repo }) => repo))}.
      </span>
      <Button small disabled={busy} onClick={() => void listAll()}>
        {since === undefined
          ? `List ${MORE_COMMITS} more${cut.length > 1 ? ' of each' : ''}`
          : 'List the whole period'}
      </Button>
    </p>
  );
}
