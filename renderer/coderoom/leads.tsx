import type { ReactNode } from 'react';
import type { CopiedRun, Import } from '../../shared/contract/coderoom.ts';
import { formatCount } from '../../shared/describe.ts';
import { shortNames } from '../lenses/short-names.ts';
import { Button, distinctKeys, Link } from '../ui/index.ts';
import styles from './coderoom.module.css';
import type { RunAddress } from './copies-dialog.tsx';

// The findings that lead from a file to other files.

const SHOWN_COPIES = 3;

interface CopiedRunsProps {
  repo: string;
  path: string;
  runs: CopiedRun[];
  onCompare(run: RunAddress): void;
}

export function CopiedRuns({ repo, path, runs, onCompare }: CopiedRunsProps): ReactNode {
  const nameOf = shortNames([path, ...runs.flatMap(({ others }) => others.items.map((copy) => copy.path))]);
  const keyOf = distinctKeys();
  return runs.map(({ line, lines, tokens, others }) => (
    <li key={keyOf([line, tokens])}>
      <div className="inline">
        <Link to={{ pane: 'coderoom', repo, path, line }}>
          Lines {line}–{line + lines - 1}
        </Link>
        <span className="spacer" />
        <Button small onClick={() => onCompare({ repo, path, line, tokens })}>
          Compare
        </Button>
      </div>
      {others.items.slice(0, SHOWN_COPIES).map((copy) => (
        <div key={keyOf([line, copy.path, copy.line])} className={`inline ${styles.copy}`}>
          <span className="muted">also</span>
          <Link
            className="truncate"
            title={copy.path}
            to={{ pane: 'coderoom', repo, path: copy.path, line: copy.line }}
          >
            {nameOf(copy.path)}:{copy.line}
          </Link>
        </div>
      ))}
      {others.total > SHOWN_COPIES && (
        <p className={`muted ${styles.copy}`}>and in {formatCount(others.total - SHOWN_COPIES)} more</p>
      )}
    </li>
  ));
}

export function CycleSteps({ repo, steps }: { repo: string; steps: Import[] }): ReactNode {
  const nameOf = shortNames(steps.map(({ path }) => path));
  return steps.map(({ path, line, target }) => (
    <li key={path}>
      <Link title={path} to={{ pane: 'coderoom', repo, path, line }}>
        {nameOf(path)}:{line}
      </Link>{' '}
      <span className="muted">imports {nameOf(target)}</span>
    </li>
  ));
}
