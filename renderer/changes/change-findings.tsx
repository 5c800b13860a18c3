import type { ReactNode } from 'react';
import type { Change } from '../../shared/contract/changes.ts';
import type { Finding } from '../../shared/contract/findings.ts';
import { formatCount, plural } from '../../shared/describe.ts';
import { Badge, Callout, PathLabel, Section, splitPath } from '../ui/index.ts';
import styles from './finding.module.css';
import { RuleLabel } from './rule-label.tsx';

interface ChangeFindingsProps {
  change: Change;
  selectedId: string | undefined;
  onSelect(id: string): void;
}

function Unread({ change: { unread, counts } }: { change: Change }): ReactNode {
  return (
    <details className={styles.details}>
      <summary>
        {plural(counts.unread, 'changed file was', 'changed files were')} not read in full, and may hide
        findings
      </summary>
      <ul>
        {unread.map(({ path, reason }) => (
          <li key={path} className="inline">
            <PathLabel path={path} />
            <span className="muted">{reason}</span>
          </li>
        ))}
      </ul>
    </details>
  );
}

/** What a change did, or why that is not known. Each finding leads to its line. */
export function ChangeFindings({ change, selectedId, onSelect }: ChangeFindingsProps): ReactNode {
  const { state, why, introduced, fixed, counts } = change;
  const list = (verb: 'introduced' | 'fixed', findings: Finding[]): ReactNode =>
    findings.length > 0 && (
      <Section title={`${plural(counts[verb], 'finding')} ${verb}`}>
        <ul className={styles.index}>
          {findings.map((finding) => (
            <li key={finding.id}>
              <button
                type="button"
                aria-current={finding.id === selectedId || undefined}
                title={`${finding.path}:${finding.line}\n${finding.message}`}
                onClick={() => onSelect(finding.id)}
              >
                <RuleLabel finding={finding} isFixed={verb === 'fixed'} />
                <span className="spacer truncate">{finding.message}</span>
                {finding.accepted && verb === 'introduced' && <Badge>accepted</Badge>}
                <span className={`${styles.file} muted truncate`}>
                  {splitPath(finding.path).name}
                  {!finding.builds && `:${finding.line}`}
                </span>
              </button>
            </li>
          ))}
        </ul>
        {counts[verb] > findings.length && (
          <p className="muted">{formatCount(findings.length)} of them are listed.</p>
        )}
      </Section>
    );
  return (
    <>
      {state === 'waiting' && (
        <Callout title="Not worked out yet">Its findings are unknown until then.</Callout>
      )}
      {state === 'unreadable' && (
        <Callout tone="warn" title="It could not be read, so its findings are unknown">
          {why}
        </Callout>
      )}
      {state === 'withdrawn' && (
        <Callout tone="warn" title="Withdrawn: it is no longer on the branch">
          {why}
        </Callout>
      )}
      {state === 'done' && counts.introduced + counts.fixed === 0 && (
        <p className="muted">
          It introduced no finding and fixed none{counts.unread > 0 && ' in what was read'}.
        </p>
      )}
      {list('introduced', introduced)}
      {list('fixed', fixed)}
      {counts.unread > 0 && <Unread change={change} />}
    </>
  );
}
