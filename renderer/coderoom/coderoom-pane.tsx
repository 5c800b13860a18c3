import { FileCode } from 'lucide-react';
import type { ReactNode } from 'react';
import { cellsOf, rowsVersion } from '../lenses/freshness.ts';
import { useLedger, usePlace, useRequest } from '../store/index.ts';
import { EmptyState, Link, PaneHeader, PathLabel } from '../ui/index.ts';
import styles from './coderoom.module.css';
import { FileFinder } from './file-finder.tsx';
import { FileView } from './file-view.tsx';

function NoFile({ repo }: { repo: string | undefined }): ReactNode {
  const version = useLedger((ledger) => rowsVersion(cellsOf(ledger, 'hotspots', repo)));
  const hottest =
    useRequest('lenses.rows', { name: 'hotspots', repo, limit: 6 }, { version, gapMs: 2000 }).data?.rows ??
    [];
  const links = (
    <ul className={styles.suggestions} aria-label="The hottest files">
      {hottest.map((row) => (
        <li key={`${String(row.repo)}/${String(row.path)}`}>
          <Link to={{ pane: 'coderoom', repo: String(row.repo), path: String(row.path) }}>
            <PathLabel path={`${String(row.repo)}/${String(row.path)}`} />
          </Link>
        </li>
      ))}
    </ul>
  );
  return (
    <div className={styles.file}>
      <PaneHeader title="Coderoom" summary="The code as last republished, even while lenses are stale" />
      <EmptyState icon={FileCode} title="Pick a file" action={hottest.length > 0 && links}>
        Browse a member, or search files and functions by name
        {hottest.length > 0 && ', or start with a hotspot'}.
      </EmptyState>
    </div>
  );
}

export function CoderoomPane(): ReactNode {
  const { repo: wanted, path } = usePlace();
  const repo = useLedger((ledger) => ledger.members.find(({ name }) => name === wanted)?.name);
  return (
    <div className={styles.pane}>
      <FileFinder />
      {repo === undefined || path === undefined ? (
        <NoFile repo={repo} />
      ) : (
        <FileView key={`${repo}/${path}`} repo={repo} path={path} />
      )}
    </div>
  );
}
