import type { ReactNode } from 'react';
import type { Finding } from '../../shared/contract/coderoom.ts';
import type { Cell } from '../../shared/contract/ledger.ts';
import { showLens } from '../lenses/lens-view-state.ts';
import { splitPath, titleOf } from '../lenses/wording.ts';
import { Button, Link, Scroll, Section, StateBadge } from '../ui/index.ts';
import styles from './coderoom.module.css';
import { stateRow } from './describe-findings.ts';

const SHOWN_ROWS = 4;

interface FindingsListProps {
  repo: string;
  path: string;
  findings: Finding[];
  /** The member's. */
  cells: Cell[];
}

/** What each lens says of a file. A lens that is not current is never counted among those with nothing to say. */
export function FindingsList({ repo, path, findings, cells }: FindingsListProps): ReactNode {
  const stateOf = (lens: string): Cell['state'] =>
    cells.find(({ name }) => name === lens)?.state ?? 'missing';
  const silent = findings.filter(({ lens, total }) => total === 0 && stateOf(lens) === 'current');

  function open({ lens, rows }: Finding): void {
    const focus = { label: splitPath(path).name, range: { column: 'path', from: path, to: path } };
    showLens(lens, repo, rows[0]?.path === path ? { focus } : { filter: path });
  }

  return (
    <Scroll label="What the lenses say">
      {findings
        .filter((finding) => !silent.includes(finding))
        .map((finding) => {
          const { lens, total, rows } = finding;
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
                {rows.slice(0, SHOWN_ROWS).map((row, index) => {
                  const { subject, text, ...to } = stateRow(lens, row, path);
                  return subject === undefined ? (
                    <li key={index}>{text}</li>
                  ) : (
                    <li key={index} className="inline">
                      <Link
                        className="truncate"
                        title={to.path ?? subject}
                        to={{ pane: 'coderoom', repo, path, ...to }}
                      >
                        {subject}
                      </Link>
                      <span className={styles.aside}>{text}</span>
                    </li>
                  );
                })}
              </ul>
            </Section>
          );
        })}
      {silent.length > 0 && (
        <p className="muted">
          Nothing from {silent.map(({ lens }) => titleOf(lens).toLowerCase()).join(', ')}.
        </p>
      )}
    </Scroll>
  );
}
