import { Fragment, type ReactNode } from 'react';
import type { FoldInfo, Row, Value } from '../../shared/contract/lenses.ts';
import { shortCommit } from '../../shared/describe.ts';
import type { RunAddress } from '../coderoom/copies-dialog.tsx';
import { Button, type Column, distinctKeys, Link, PathLabel, Time } from '../ui/index.ts';
import { Graded, Marked } from './graded.tsx';
import styles from './lenses.module.css';
import { openImport } from './open-import.ts';
import { placeIn } from './row-places.ts';
import { shortNames } from './short-names.ts';
import { formatNumber, titleOf } from './wording.ts';

type Width = Pick<Column<Row>, 'width' | 'grow'>;

/** Columns whose values are known to be short or long. */
const WIDTHS: Record<string, Width> = {
  repo: { width: 88, grow: 0.5 },
  author: { width: 110, grow: 1 },
  subject: { width: 220, grow: 5 },
  reasons: { width: 120, grow: 3 },
  dependency: { width: 130, grow: 1.5 },
  requirement: { width: 104 },
  published: { width: 96 },
  calls: { width: 200, grow: 5 },
  cost: { width: 88 },
  score: { width: 72 },
  ecosystem: { width: 92 },
  scope: { width: 76 },
  function: { width: 150, grow: 2.5 },
  week: { width: 96, grow: 1 },
  cycle: { width: 220, grow: 3 },
  paths: { width: 160, grow: 2 },
  conflicts_with: { width: 140, grow: 3 },
};

/** Columns that are told elsewhere: an owner with its function, a member's figures in the picture, a commit's in its panel. */
const TOLD_ELSEWHERE: Record<string, string[]> = {
  change_risk: ['files', 'added', 'deleted', 'recent'],
  ownership: ['truck_factor', 'key_people'],
  churn: ['week_start'],
};

/** The figure that a lens ranks by comes first, where a narrow window cannot push it out of view. */
const LEADING: Record<string, string[]> = {
  change_risk: ['score', 'subject', 'reasons'],
  hotspots: ['path', 'score'],
  ownership: ['path', 'main_author', 'main_author_gone_since', 'authors'],
  change_coupling: ['path_a', 'path_b', 'degree'],
  complexity: ['function', 'path'],
  import_cycles: ['files', 'cycle', 'path'],
  dead_code: ['function', 'path'],
  test_gaps: ['function', 'path'],
  version_skew: ['dependency', 'requirement', 'conflicts_with', 'path', 'runtime', 'behind'],
  generic_cost: ['function', 'path', 'cost'],
};

/** Left out where the window is narrow. The export has every column. */
const OPTIONAL = [
  'product',
  'is_test',
  'last_commit',
  'commit',
  'revisions_a',
  'revisions_b',
  'paths',
  'scope',
  'ecosystem',
  'manifests',
  'published',
  'type_parameters',
];

const MAX_LISTED_PATHS = 20;

function listCell(name: string, items: string[], row: Row): ReactNode {
  if (name !== 'cycle' && name !== 'paths') return items.join(/author/.test(name) ? ', ' : ' · ');
  const nameOf = shortNames(items);
  const keyOf = distinctKeys();
  return (
    <span title={items.slice(0, 2 * MAX_LISTED_PATHS).join('\n')}>
      {items.slice(0, MAX_LISTED_PATHS).map((path, index) => (
        <Fragment key={keyOf(path)}>
          {index > 0 && (name === 'cycle' ? ' → ' : ', ')}
          <button
            type="button"
            role="link"
            tabIndex={-1}
            className={styles.step}
            onClick={() => openImport(String(row.repo), path)}
          >
            {nameOf(path)}
          </button>
        </Fragment>
      ))}
    </span>
  );
}

function compareColumn(onCompare: (run: RunAddress) => void): Column<Row> {
  return {
    id: 'compare',
    header: 'Copies',
    width: 92,
    cell: ({ repo, path, line, tokens }) => (
      <Button
        small
        tabIndex={-1}
        onClick={() =>
          onCompare({ repo: String(repo), path: String(path), line: Number(line), tokens: Number(tokens) })
        }
      >
        Compare
      </Button>
    ),
  };
}

function cellOf(fold: FoldInfo, { name, type }: FoldInfo['columns'][number], row: Row): ReactNode {
  const value: Value = row[name] ?? null;
  if (name === 'authors' && Array.isArray(value) && value.length === 0)
    return <Marked tone="warn">no one</Marked>;
  if (name === 'main_author_gone_since' && typeof value === 'string')
    return (
      <Marked tone="warn" title="The main author's last commit to this member">
        {value.slice(0, 10)}
      </Marked>
    );
  if (value === null) return <span className="muted">–</span>;
  if (Array.isArray(value)) return listCell(name, value, row);
  if (value === false) return <span className="muted">no</span>;
  if (typeof value !== 'string') {
    const text = value === true ? 'yes' : name === 'group' ? `#${value}` : formatNumber(value);
    const threshold = fold.problem?.threshold;
    return threshold?.column === name ? (
      <Graded figure={value} threshold={threshold}>
        {text}
      </Graded>
    ) : (
      text
    );
  }
  const place = type === 'path' ? placeIn(fold.columns, row, name) : null;
  if (place !== null) {
    return (
      <Link to={place} tabIndex={-1} className="path-link">
        <PathLabel path={value} line={place.line} />
      </Link>
    );
  }
  if (type === 'commit') return <code title={value}>{shortCommit(value)}</code>;
  if (type === 'time') return <Time at={value}>{value.slice(0, 10)}</Time>;
  if (name !== 'function') return value;
  return (
    <span title={value}>
      <code>{value}</code> <small className="muted">{row.owner}</small>
    </span>
  );
}

/** A lens's table. A line is shown with its path, and the member only when there are several. */
export function lensColumns(
  fold: FoldInfo,
  withMember: boolean,
  onCompare: (run: RunAddress) => void,
): Column<Row>[] {
  const leading = LEADING[fold.name] ?? [];
  const placeOf = (name: string): number => (leading.includes(name) ? leading.indexOf(name) : leading.length);
  const toldElsewhere = ['owner', ...(fold.memberColumns ?? []), ...(TOLD_ELSEWHERE[fold.name] ?? [])];
  const shown = fold.columns
    .filter(({ name, type }) => type !== 'line' && !toldElsewhere.includes(name))
    .sort((a, b) => placeOf(a.name) - placeOf(b.name));
  if (withMember) shown.unshift({ name: 'repo', type: 'text' });
  const columns = shown.map((column): Column<Row> => {
    const header = titleOf(column.name);
    const fitsHeader = Math.max(64, Math.ceil(header.length * 6.2) + 30);
    const numeric = column.type === 'integer' || column.type === 'real';
    const widths: Partial<Record<typeof column.type, Width>> = {
      path: { width: 170, grow: 3 },
      text: { width: Math.max(fitsHeader, 100), grow: 1.5 },
      list: { width: 140, grow: 2 },
      commit: { width: Math.max(fitsHeader, 80) },
      time: { width: Math.max(fitsHeader, 104) },
    };
    return {
      id: column.name,
      header,
      ...(WIDTHS[column.name] ?? widths[column.type] ?? { width: fitsHeader, grow: 0.3 }),
      ...(numeric && { align: 'end' as const }),
      sortable: true,
      optional: OPTIONAL.includes(column.name),
      cell: (row) => cellOf(fold, column, row),
    };
  });
  return fold.name === 'duplicates' ? [...columns, compareColumn(onCompare)] : columns;
}
