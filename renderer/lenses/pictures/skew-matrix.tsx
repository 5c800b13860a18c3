import type { ReactNode } from 'react';
import type { Row, Selection } from '../../../shared/contract/lenses.ts';
import { plural } from '../../../shared/describe.ts';
import { navigate, useLedger } from '../../store/index.ts';
import { exactly } from '../focus.ts';
import { cellsOf, rowsVersion } from '../freshness.ts';
import { showLens } from '../lens-view-state.ts';
import { Figure } from './figure.tsx';
import { type PictureProps, useTopRows } from './picture-data.ts';
import styles from './pictures.module.css';

const MAX_ROWS = 5000;
const MAX_DEPENDENCIES = 40;
const MAX_MEMBERS = 24;

const largestFirst = <K,>(groups: Iterable<[K, Row[]]>): [K, Row[]][] =>
  [...groups].sort(([, a], [, b]) => b.length - a.length);

/** Release 0.2 does not tell runtime conflicts from others. */
const isRuntime = (rows: Row[]): boolean => rows.some(({ runtime }) => runtime !== false);
const membersIn = (rows: Row[]): number => new Set(rows.map(({ repo }) => repo)).size;

/** What one member requires of one dependency. It leads to the manifest's line or, if there are several, lists them. */
function Requirement({ rows, selection }: { rows: Row[]; selection: Selection }): ReactNode {
  const [first] = rows;
  if (first === undefined) return null;
  const requirements = [...new Set(rows.map((row) => String(row.requirement)))].join(', ');
  const [repo, path] = [String(first.repo), String(first.path)];
  const conflicts = (first.conflicts_with as string[]).slice(0, 6).join(', ');
  const where = rows.length === 1 ? path : plural(rows.length, 'requirement');

  function open({ dependency, ecosystem, line }: Row): void {
    if (rows.length === 1)
      return navigate({ pane: 'coderoom', repo, path, line: typeof line === 'number' ? line : undefined });
    const focuses = Object.entries({ ecosystem, dependency }).map(([column, value]) => ({
      label: String(value),
      range: exactly(column, String(value)),
    }));
    showLens(selection.name, repo, {
      filter: selection.filter ?? '',
      problemsOnly: selection.problems ?? false,
      focuses,
    });
  }

  return (
    <button
      type="button"
      tabIndex={-1}
      className="truncate mono"
      data-tone={isRuntime(rows) ? 'warn' : 'neutral'}
      data-tip={`${String(first.dependency)} ${requirements}\n${repo} · ${where}\nConflicts with ${conflicts}${isRuntime(rows) ? '' : '\nNot at run time'}`}
      onClick={() => open(first)}
    >
      {requirements}
      {rows.length > 1 && ` ×${rows.length}`}
    </button>
  );
}

function Matrix({ rows, selection }: { rows: Row[]; selection: Selection }): ReactNode {
  const { repo } = selection;
  const dependencies = [...Map.groupBy(rows, (row) => `${String(row.ecosystem)} ${String(row.dependency)}`)]
    .sort(([, a], [, b]) => Number(isRuntime(b)) - Number(isRuntime(a)) || membersIn(b) - membersIn(a))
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
                  <Requirement selection={selection} rows={ofIt.filter((row) => row.repo === member)} />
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
  const caption = `What each member requires${(skew.data?.total ?? 0) > MAX_ROWS ? `, in the first ${plural(MAX_ROWS, 'row')}` : ''}: runtime conflicts first, others in grey`;
  return (
    <Figure caption={caption} on={skew}>
      {({ rows }) => <Matrix rows={rows} selection={selection} />}
    </Figure>
  );
}
