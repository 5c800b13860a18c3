import { ChevronDown, ChevronRight, File, FileX } from 'lucide-react';
import { type ReactNode, type Ref, useEffect, useMemo } from 'react';
import { create } from 'zustand';
import { useShallow } from 'zustand/shallow';
import { MAX_OPEN_FOLDERS } from '../../shared/contract/coderoom.ts';
import { navigate, useLedger, usePlace, useRequest } from '../store/index.ts';
import { Callout } from '../ui/index.ts';
import styles from './coderoom.module.css';
import { useRawVersion } from './raw-version.ts';
import { type TreeRow, folderKey, foldersAbove, treeRows } from './tree-rows.ts';
import { type ListHandle, VirtualList } from './virtual-list.tsx';

const useOpenFolders = create<{ open: ReadonlySet<string> }>(() => ({ open: new Set() }));

function setOpen(keys: string[], isOpen: boolean): void {
  const others = [...useOpenFolders.getState().open].filter((key) => !keys.includes(key));
  useOpenFolders.setState({ open: new Set(isOpen ? [...others, ...keys].slice(-MAX_OPEN_FOLDERS) : others) });
}

function openRow({ kind, repo, path, open }: TreeRow): void {
  if (kind === 'file') navigate({ pane: 'coderoom', repo, path });
  else if (kind !== 'rest') setOpen([folderKey(repo, path)], !open);
}

function RowIcon({ row }: { row: TreeRow }): ReactNode {
  if (row.kind === 'rest') return null;
  const Icon =
    row.kind === 'file' ? (row.skipped === null ? File : FileX) : row.open ? ChevronDown : ChevronRight;
  return <Icon aria-hidden className="muted" />;
}

export function FileTree({ ref }: { ref: Ref<ListHandle> }): ReactNode {
  const { repo, path = '' } = usePlace();
  const members = useLedger(useShallow((ledger) => ledger.members.map(({ name }) => name)));
  const { open } = useOpenFolders();
  useEffect(() => {
    if (repo !== undefined) setOpen(foldersAbove(repo, path), true);
  }, [repo, path]);

  const wanted = [...open]
    .sort()
    .map((key) => ({ repo: key.slice(0, key.indexOf('/')), path: key.slice(key.indexOf('/') + 1) }))
    .filter((folder) => members.includes(folder.repo));
  const folders = useRequest(
    'coderoom.folders',
    { folders: wanted },
    { version: useRawVersion(), subject: 'folders' },
  );
  const rows = useMemo(() => treeRows(members, open, folders.data ?? []), [members, open, folders.data]);

  function onKey(key: string, row: TreeRow, index: number): number | undefined {
    const isFolder = row.kind === 'member' || row.kind === 'folder';
    if (key !== 'ArrowRight' && key !== 'ArrowLeft') return undefined;
    if (isFolder && row.open === (key === 'ArrowLeft')) openRow(row);
    else if (key === 'ArrowRight') return isFolder ? Math.min(index + 1, rows.length - 1) : index;
    else if (row.depth > 0) return rows.findLastIndex((above, at) => at < index && above.depth < row.depth);
    return index;
  }

  if (rows.length === 0) return null;
  return (
    <>
      {folders.error !== null && <Callout tone="warn">{folders.error}</Callout>}
      <VirtualList
        ref={ref}
        label="Files"
        role="tree"
        items={rows}
        identify={(row) => [row.kind, row.repo, row.path]}
        selected={rows.findIndex((row) => row.kind === 'file' && row.repo === repo && row.path === path)}
        selectedKey={folderKey(repo ?? '', path)}
        rowHeight={26}
        onOpen={openRow}
        onKey={onKey}
        attributes={(row) => ({
          'aria-level': row.depth + 1,
          'aria-expanded': row.kind === 'member' || row.kind === 'folder' ? row.open : undefined,
          title: row.skipped === null ? row.name : `${row.name} (${row.skipped})`,
        })}
      >
        {(row) => (
          <span
            className={styles.entry}
            data-kind={row.kind}
            data-skipped={row.skipped ?? undefined}
            style={{ paddingLeft: row.depth * 12 }}
          >
            <RowIcon row={row} />
            <span className="truncate">{row.name}</span>
          </span>
        )}
      </VirtualList>
    </>
  );
}
