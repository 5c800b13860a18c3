import { Copy } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Row } from '../../shared/contract/lenses.ts';
import { plural, shortCommit } from '../../shared/describe.ts';
import { act, useRequest } from '../store/index.ts';
import { Await, Button, Facts, Link, Section, SidePanel, Time } from '../ui/index.ts';
import styles from './lenses.module.css';
import { PathLabel } from './path-label.tsx';
import { formatNumber } from './wording.ts';

/** A row of change_risk: why it scored so, and the way to the files that it changed. */
export function CommitPanel({ row, onClose }: { row: Row; onClose(): void }): ReactNode {
  const [repo, commit, at] = [String(row.repo), String(row.commit), String(row.committed_at)];
  const changes = useRequest('coderoom.commit', { repo, commit });
  const copy = (): void => void act('desktop.copy', { text: commit }, 'Copied the commit id');
  return (
    <SidePanel
      title={`Commit ${shortCommit(commit)}`}
      onClose={onClose}
      actions={
        <Button small icon={Copy} onClick={copy}>
          Copy id
        </Button>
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
      <Await on={changes}>
        {({ total, files }) => (
          <Section title={`${plural(total, 'file')} changed`}>
            <ul className={styles.changes}>
              {files.map(({ path, atHead, added, deleted }, index) => (
                <li key={index} className="inline">
                  {atHead ? (
                    <Link to={{ pane: 'coderoom', repo, path }} className={styles.pathLink}>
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
    </SidePanel>
  );
}
