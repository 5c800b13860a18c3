import type { ReactNode } from 'react';
import type { Finding, Import } from '../../shared/contract/coderoom.ts';
import type { Cell } from '../../shared/contract/ledger.ts';
import type { Threshold } from '../../shared/contract/lenses.ts';
import { exactly } from '../lenses/focus.ts';
import { rowsVersion } from '../lenses/freshness.ts';
import { Graded } from '../lenses/graded.tsx';
import { showLens } from '../lenses/lens-view-state.ts';
import { titleOf } from '../lenses/wording.ts';
import { useRequest } from '../store/index.ts';
import { Button, distinctKeys, Link, Scroll, Section, splitPath, StateBadge } from '../ui/index.ts';
import styles from './coderoom.module.css';
import type { RunAddress } from './copies-dialog.tsx';
import { describeSilence, stateRows } from './describe-findings.ts';
import { CopiedRuns, CycleSteps } from './leads.tsx';

const SHOWN_ROWS = 4;

interface FindingsListProps {
  repo: string;
  path: string;
  findings: Finding[];
  /** The member's. */
  cells: Cell[];
  cycle: Import[];
  thresholdOf(lens: string): Threshold | undefined;
  onCompare(run: RunAddress): void;
}

interface StatementsProps extends Pick<FindingsListProps, 'repo' | 'path'> {
  finding: Finding;
  threshold: Threshold | undefined;
}

function Statements({ repo, path, finding, threshold }: StatementsProps): ReactNode {
  const rows = finding.rows.slice(0, SHOWN_ROWS);
  const keyOf = distinctKeys();
  return stateRows(finding.lens, rows, path).map(({ subject, text, wraps, ...to }, index) => {
    const key = keyOf([subject, to]);
    if (subject === undefined) return <li key={key}>{text}</li>;
    const link = (
      <Link className="truncate" title={to.path ?? subject} to={{ pane: 'coderoom', repo, path, ...to }}>
        {subject}
      </Link>
    );
    return wraps ? (
      <li key={key}>
        {link} <span className="muted">{text}</span>
      </li>
    ) : (
      <li key={key} className="inline">
        {link}
        <span className={styles.aside}>
          <Graded figure={Number(rows[index]?.[threshold?.column ?? ''])} threshold={threshold}>
            {text}
          </Graded>
        </span>
      </li>
    );
  });
}

/** What each lens says of a file. A lens that is not current is never counted among those with nothing to say. */
export function FindingsList(props: FindingsListProps): ReactNode {
  const { repo, path, findings, cells, cycle, thresholdOf, onCompare } = props;
  const isCopied = findings.some(({ lens, total }) => lens === 'duplicates' && total > 0);
  const runs = useRequest('coderoom.copies', isCopied ? { repo, path } : null, {
    version: rowsVersion(cells),
  }).data;
  const stateOf = (lens: string): Cell['state'] =>
    cells.find(({ name }) => name === lens)?.state ?? 'missing';
  const silent = findings.filter(({ lens, total }) => total === 0 && stateOf(lens) === 'current');

  function open({ lens, rows, reading }: Finding): void {
    const focus = { label: splitPath(path).name, range: exactly('path', path) };
    if (rows[0]?.path === path) showLens(lens, repo, { focuses: [focus] });
    // Release 0.2 cannot choose rows by any path that they name.
    else showLens(lens, repo, reading === undefined ? { filter: path } : { path });
  }

  return (
    <Scroll label="What the lenses say">
      {findings
        .filter((finding) => !silent.includes(finding))
        .map((finding) => {
          const { lens, total } = finding;
          const actions = (
            <>
              {stateOf(lens) !== 'current' && <StateBadge state={stateOf(lens)} />}
              <Button
                small
                variant="ghost"
                title={`This file in ${titleOf(lens)}`}
                onClick={() => open(finding)}
              >
                {total > SHOWN_ROWS ? `All ${total}` : 'Open'}
              </Button>
            </>
          );
          return (
            <Section key={lens} title={titleOf(lens)} actions={actions}>
              <ul className={styles.statements}>
                {total === 0 && <li className="muted">No stored row names this file</li>}
                {lens === 'duplicates' && runs !== undefined ? (
                  <CopiedRuns
                    repo={repo}
                    path={path}
                    runs={runs.slice(0, SHOWN_ROWS)}
                    onCompare={onCompare}
                  />
                ) : (
                  <Statements repo={repo} path={path} finding={finding} threshold={thresholdOf(lens)} />
                )}
                {lens === 'import_cycles' && <CycleSteps repo={repo} steps={cycle} />}
              </ul>
            </Section>
          );
        })}
      {describeSilence(silent).map((sentence) => (
        <p key={sentence} className="muted">
          {sentence}
        </p>
      ))}
    </Scroll>
  );
}
