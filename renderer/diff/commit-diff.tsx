import { type ReactNode, useState } from 'react';
import type { FileDiff } from '../../shared/contract/diff.ts';
import { useRequest } from '../store/index.ts';
import { Button, Link, PathLabel } from '../ui/index.ts';
import { type DiffNotes, FileDiffView } from './file-diff-view.tsx';

interface CommitFileDiffProps {
  repo: string;
  commit: string;
  file: FileDiff;
  /** The file still has this path. Otherwise a link could lead to another that has taken it. */
  isAtHead: boolean;
  /** If it came cut short, more is read without being asked for. */
  isWanted?: boolean;
  /** The notes for the file as it is shown. */
  notesFor?(file: FileDiff): DiffNotes;
}

/** One file of a commit's diff. If it came cut short, more of it can be asked for. */
export function CommitFileDiff(props: CommitFileDiffProps): ReactNode {
  const { repo, commit, file, isAtHead, isWanted = false, notesFor } = props;
  const { path, renamedFrom } = file;
  const [wantsMore, setWantsMore] = useState(false);
  if (isWanted && !file.whole && !wantsMore) setWantsMore(true);
  const paths = renamedFrom === null ? [path] : [path, renamedFrom];
  const longer = useRequest('coderoom.diff', wantsMore ? { repo, commit, paths } : null, { timeless: true });
  const shown = longer.data?.files.find((one) => one.path === path) ?? file;
  const label = <PathLabel path={path} />;
  const more = (
    <Button small aria-busy={longer.loading} onClick={() => setWantsMore(true)}>
      Show more
    </Button>
  );
  return (
    <FileDiffView
      file={shown}
      {...notesFor?.(shown)}
      title={
        !isAtHead ? (
          label
        ) : (
          <Link to={{ pane: 'coderoom', repo, path }} className="path-link">
            {label}
          </Link>
        )
      }
      more={longer.error ?? (longer.data === undefined && more)}
    />
  );
}
