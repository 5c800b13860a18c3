import { Copy, Maximize2, Minimize2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Row } from '../../shared/contract/lenses.ts';
import { plural, shortCommit } from '../../shared/describe.ts';
import { CommitFileDiff } from '../diff/commit-diff.tsx';
import { act, useRequest } from '../store/index.ts';
import { Await, Button, Callout, Facts, Link, PathLabel, Section, SidePanel, Time } from '../ui/index.ts';
import styles from './lenses.module.css';
import { formatNumber } from './wording.ts';

/** A row of change_risk: why it scored so, its message, and what it changed. */
export function CommitPanel({ row, onClose }: { row: Row; onClose(): void }): ReactNode {
  const [repo, commit, at] = [String(row.repo), String(row.commit), String(row.committed_at)];
  const changes = useRequest('coderoom.commit', { repo, commit });
  const diff = useRequest('coderoom.diff', { repo, commit }, { timeless: true });
  const [isFull, setFull] = useState(false);
  const copy = (): void => void act('desktop.copy', { text: commit }, 'Copied the commit id');
  return (
    <SidePanel
      title={`Commit ${shortCommit(commit)}`}
      width={isFull ? 'full' : 'wide'}
      onClose={onClose}
      actions={
        <>
          <Button small icon={Copy} onClick={copy}>
            Copy id
          </Button>
          <Button small icon={isFull ? Minimize2 : Maximize2} onClick={() => setFull(!isFull)}>
            {isFull ? 'Narrow' : 'Widen'}
          </Button>
        </>
      }
    >
      <strong className={styles.subject}>{row.subject}</strong>
      <Facts
        facts={{
          Member: repo,
          Author: row.author,
          Committed: <Time at={at}>{at.slice(0, 16).replace('T', ' ')} UTC</Time>,
          Score: `${String(row.score)} of 100`,
          Lines: `${formatNumber(Number(row.added))} added, ${formatNumber(Number(row.deleted))} deleted`,
          Reasons:
            Array.isArray(row.reasons) && row.reasons.length > 0
              ? row.reasons.map((reason) => <p key={reason}>{reason}</p>)
              : null,
        }}
      />
      {diff.data?.body && (
        <Section title="Message">
          <p className={styles.body}>{diff.data.body}</p>
        </Section>
      )}
      <Await on={changes}>
        {({ total, files }) => (
          <Section title={`${plural(total, 'file')} changed`}>
            <ul className={styles.changes}>
              {files.map(({ path, atHead, added, deleted }, index) => (
                <li key={index} className="inline">
                  {atHead ? (
                    <Link to={{ pane: 'coderoom', repo, path }} className="path-link">
                      <PathLabel path={path} />
                    </Link>
                  ) : (
                    <s className="muted truncate" title={`${path} has since been deleted`}>
                      {path}
                    </s>
                  )}
                  <span className="spacer" />
                  {added === null || deleted === null ? (
                    <span className="muted">binary</span>
                  ) : (
                    <>
                      <span className="toned numeric" data-tone="good">
                        +{formatNumber(added)}
                      </span>
                      <span className="toned numeric" data-tone="bad">
                        −{formatNumber(deleted)}
                      </span>
                    </>
                  )}
                </li>
              ))}
            </ul>
            {total > files.length && <p className="muted">The {files.length} largest changes are listed.</p>}
          </Section>
        )}
      </Await>
      <Section title="Diff">
        {diff.error !== null && diff.data === undefined ? (
          <Callout title="The message and the diff could not be read">{diff.error}</Callout>
        ) : (
          <Await on={diff}>
            {({ files, moreFiles }) => (
              <>
                {files.map((file) => (
                  <CommitFileDiff
                    key={file.path}
                    repo={repo}
                    commit={commit}
                    file={file}
                    isAtHead={
                      changes.data?.files.some(({ path, atHead }) => atHead && path === file.path) ?? false
                    }
                  />
                ))}
                {files.length === 0 && <p className="muted">It changes no file.</p>}
                {moreFiles && <p className="muted">The first {files.length} files are shown.</p>}
              </>
            )}
          </Await>
        )}
      </Section>
    </SidePanel>
  );
}
