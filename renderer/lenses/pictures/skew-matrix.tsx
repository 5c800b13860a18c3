import type { ReactNode } from 'react';
import type { Row } from '../../../shared/contract/lenses.ts';
import { navigate, useLedger } from '../../store/index.ts';
import { cellsOf, rowsVersion } from '../freshness.ts';
import { Figure, Figures } from './figure.tsx';
import { type PictureProps, useTopRows } from './picture-data.ts';
import styles from './pictures.module.css';

const MAX_ROWS = 2000;
const MAX_DEPENDENCIES = 40;
const MAX_MEMBERS = 24;

const largestFirst = <K,>(groups: Iterable<[K, Row[]]>): [K, Row[]][] =>
  [...groups].sort(([, a], [, b]) => b.length - a.length);

function Requirement({ rows }: { rows: Row[] }): ReactNode {
  const [first] = rows;
  if (first === undefined) return null;
  const requirements = [...new Set(rows.map((row) => String(row.requirement)))].join(', ');
  const [repo, path] = [String(first.repo), String(first.path)];
  const conflicts = (first.conflicts_with as string[]).slice(0, 6).join(', ');
  return (
    <button
      type="button"
      tabIndex={-1}
      className="truncate mono"
      data-tip={`${String(first.dependency)} ${requirements}\n${repo} · ${path}\nConflicts with ${conflicts}`}
      onClick={() => navigate({ pane: 'coderoom', repo, path })}
    >
      {requirements}
    </button>
  );
}

function Matrix({ rows, repo }: { rows: Row[]; repo: string | undefined }): ReactNode {
  const dependencies = largestFirst(
    Map.groupBy(rows, (row) => `${String(row.ecosystem)} ${String(row.dependency)}`),
  )
    .filter(([, ofIt]) => repo === undefined || ofIt.some((row) => row.repo === repo))
    .slice(0, MAX_DEPENDENCIES);
  const members = largestFirst(
    Map.groupBy(
      dependencies.flatMap(([, ofIt]) => ofIt),
      (row) => String(row.repo),
    ),
  )
    .map(([member]) => member)
    .sort((a, b) => Number(b === repo) - Number(a === repo))
    .slice(0, MAX_MEMBERS);
  return (
    <div
      className={styles.matrix}
      role="group"
      aria-label="Requirements by dependency and member"
      tabIndex={0}
    >
      <table>
        <thead>
          <tr>
            <th scope="col">Dependency</th>
            {members.map((member) => (
              <th key={member} scope="col">
                {member}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {dependencies.map(([key, ofIt]) => (
            <tr key={key}>
              <th scope="row" className="truncate" title={key}>
                {ofIt[0]?.dependency} <span className="muted">{ofIt[0]?.ecosystem}</span>
              </th>
              {members.map((member) => (
                <td key={member}>
                  <Requirement rows={ofIt.filter((row) => row.repo === member)} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** A conflict has two sides, so one member's picture draws on every member's rows. */
export function SkewPicture({ selection }: PictureProps): ReactNode {
  const version = useLedger((ledger) => rowsVersion(cellsOf(ledger, selection.name, undefined)));
  const skew = useTopRows({ selection: { ...selection, repo: undefined }, version }, MAX_ROWS);
  return (
    <Figures>
      <Figure caption="What each member requires, the most disputed dependencies first" on={skew}>
        {({ rows }) => <Matrix rows={rows} repo={selection.repo} />}
      </Figure>
    </Figures>
  );
}
