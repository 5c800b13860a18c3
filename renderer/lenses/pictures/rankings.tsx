import type { ReactNode } from 'react';
import { plural } from '../../../shared/describe.ts';
import { navigate } from '../../store/index.ts';
import { exactly } from '../focus.ts';
import { gradeOf } from '../graded.tsx';
import { showLens } from '../lens-view-state.ts';
import { shortNames } from '../short-names.ts';
import { formatNumber } from '../wording.ts';
import { type Bar, Bars } from './bars.tsx';
import { Figure } from './figure.tsx';
import { type PictureProps, useGroups, useTopRows } from './picture-data.ts';
import styles from './pictures.module.css';

const MAX_BARS = 100;

interface FileTotalsProps extends PictureProps {
  caption: string;
  /** What is added up. Without it, rows are counted. */
  column?: string | undefined;
  /** What a row of the lens is. */
  noun: string;
}

function FileTotals({ caption, column, noun, ...props }: FileTotalsProps): ReactNode {
  const rowCount = { take: 'count', column: 'path' } as const;
  const files = useGroups(props, {
    by: [{ column: 'repo' }, { column: 'path' }],
    measures: [column === undefined ? rowCount : { take: 'sum', column }, rowCount],
    limit: MAX_BARS,
  });
  return (
    <Figure caption={caption} on={files}>
      {({ groups }, size) => {
        const nameOf = shortNames(groups.map(({ keys }) => keys.join('/')));
        const amongMembers = props.selection.repo === undefined;
        const bars = groups.map(({ keys, values: [value = 0, count = 0] }): Bar => {
          const [repo = '', path = ''] = keys.map(String);
          const name = nameOf(`${repo}/${path}`);
          return {
            id: `${repo}/${path}`,
            label: (
              <span className="truncate">
                {name} {amongMembers && <span className="muted">{repo}</span>}
              </span>
            ),
            value,
            tip: `${path}\n${repo} · ${plural(count, noun)}\nClick to list them`,
            onPick: () =>
              props.onList({
                label: name,
                range: exactly('path', path),
                repo: amongMembers ? repo : undefined,
              }),
          };
        });
        return <Bars bars={bars} size={size} columnWidth={400} labelWidth={240} />;
      }}
    </Figure>
  );
}

function fileTotals(caption: string, noun: string, column?: string): (props: PictureProps) => ReactNode {
  return (props) => <FileTotals {...props} caption={caption} column={column} noun={noun} />;
}

export const DuplicatesPicture = fileTotals('Files with the most copied runs', 'copied run');
export const DeadCodePicture = fileTotals('Files by lines in unused functions', 'unused function', 'lines');
export const TestGapsPicture = fileTotals(
  'Files by the summed score of their unreached functions',
  'unreached function',
  'score',
);

const CCN_BANDS = [
  { label: '1 to 5', from: 1, to: 5, color: 'var(--chart-other)' },
  { label: '6 to 10', from: 6, to: 10, color: 'var(--chart-other)' },
  { label: '11 to 20', from: 11, to: 20, color: 'var(--chart-2)' },
  { label: '21 to 50', from: 21, to: 50, color: 'var(--bad)' },
  { label: 'over 50', from: 51, to: Number.MAX_SAFE_INTEGER, color: 'var(--bad)' },
];

export function ComplexityPicture(props: PictureProps): ReactNode {
  const counts = useGroups(props, {
    by: [{ column: 'ccn' }],
    measures: [{ take: 'count', column: 'ccn' }],
    limit: 5000,
  });
  return (
    <>
      <Figure caption="Functions by cyclomatic complexity (CCN)" on={counts}>
        {({ groups }, size) => {
          const bars = CCN_BANDS.map(({ label, from, to, color }): Bar => {
            const inBand = groups.filter(({ keys: [ccn] }) => Number(ccn) >= from && Number(ccn) <= to);
            const value = inBand.reduce((sum, { values: [count = 0] }) => sum + count, 0);
            const focus = { label: `CCN ${label}`, range: { column: 'ccn', from, to } };
            const tip = `CCN ${label}\n${plural(value, 'function')}\nClick to list them`;
            return { id: label, label, value, color, tip, onPick: () => props.onList(focus) };
          });
          return <Bars bars={bars} size={size} labelWidth={56} />;
        }}
      </Figure>
      <FileTotals {...props} caption="Files by summed CCN" column="ccn" noun="function" />
    </>
  );
}

export function GenericCostPicture(props: PictureProps): ReactNode {
  return (
    <Figure caption="Functions by estimated cost: size times instantiations" on={useTopRows(props, MAX_BARS)}>
      {({ rows }, size) => {
        const nameOf = shortNames(rows.map((row) => `${String(row.repo)}/${String(row.path)}`));
        const bars = rows.map((row): Bar => {
          const grade = gradeOf(Number(row.cost), props.fold.problem?.threshold);
          const [repo, path] = [String(row.repo), String(row.path)];
          const product = `size ${formatNumber(Number(row.size))} × ${plural(Number(row.instantiations), 'instantiation')}`;
          return {
            id: `${repo}/${path}:${String(row.line)}`,
            label: (
              <span className="truncate">
                <code>{row.function}</code>{' '}
                <span className="muted">
                  {nameOf(`${repo}/${path}`)}:{row.line} {props.selection.repo === undefined && `· ${repo}`}
                </span>
              </span>
            ),
            value: Number(row.cost),
            ...(grade && { color: grade === 'bad' ? 'var(--bad)' : 'var(--chart-2)' }),
            tip: `${String(row.function)}\n${repo} · ${path}\n${product}`,
            onPick: () => navigate({ pane: 'coderoom', repo, path, line: Number(row.line) }),
          };
        });
        return <Bars bars={bars} size={size} />;
      }}
    </Figure>
  );
}

const meaning = (factor: number): string =>
  factor === 0
    ? 'Most files have no person as their author'
    : `Without ${plural(factor, 'person', 'people')}, most files have no author`;

function TruckFactors(props: PictureProps): ReactNode {
  const { name } = props.selection;
  const factors = useGroups(props, {
    by: [{ column: 'repo' }],
    measures: [{ take: 'max', column: 'truck_factor' }],
    limit: 5000,
  });
  return (
    <Figure caption="Truck factor, lowest first" on={factors}>
      {({ groups }, size) => {
        const bars = groups
          .map(({ keys: [member], values: [value = 0] }): Bar => ({
            id: String(member),
            label: <span className="truncate">{member}</span>,
            value,
            color: value <= 1 ? 'var(--chart-2)' : 'var(--chart-3)',
            tip: `${member}\n${meaning(value)}`,
            onPick: () => showLens(name, String(member), {}),
          }))
          .sort((a, b) => a.value - b.value);
        return <Bars bars={bars} size={size} columnWidth={170} labelWidth={110} />;
      }}
    </Figure>
  );
}

/** The lens names only the first of a long list. */
function namePeople(names: string[], count: number): string {
  return names.join(', ') + (count > names.length ? ` and ${formatNumber(count - names.length)} more` : '');
}

function KeyPeople(props: PictureProps): ReactNode {
  return (
    <Figure caption="Truck factor" on={useTopRows(props, 1)}>
      {({ rows: [row] }) =>
        row && (
          <div className={styles.headline}>
            <strong>{row.truck_factor}</strong>
            <p>
              {meaning(Number(row.truck_factor))}
              {row.truck_factor !== 0 && ':'}
            </p>
            <p className={styles.people}>
              {namePeople(row.key_people as string[], Number(row.truck_factor))}
            </p>
          </div>
        )
      }
    </Figure>
  );
}

export function OwnershipPicture(props: PictureProps): ReactNode {
  // The truck factor counts every file.
  const ofAllFiles = { ...props, selection: props.whole };
  const counted = props.fold.columns.filter(
    ({ name }) => name === 'path' || name === 'main_author_gone_since',
  );
  const authors = useGroups(props, {
    by: [{ column: 'main_author' }],
    measures: counted.map(({ name }) => ({ take: 'count', column: name })),
    limit: MAX_BARS,
  });

  return (
    <>
      <Figure caption="Main authors, by number of files" on={authors}>
        {({ groups }, size) => {
          const bars = groups.flatMap(({ keys: [author], values: [value = 0, left = 0] }): Bar[] => {
            if (typeof author !== 'string') return [];
            const focus = { label: author, range: exactly('main_author', author) };
            const away =
              left === 0
                ? ''
                : `\nGone for a year or more from ${left === value ? 'all' : formatNumber(left)} of them`;
            const tip = `${author}\nMain author of ${plural(value, 'file')}${away}\nClick to list them`;
            const isGone = left === value;
            const label = (
              <span className="truncate">
                {author} {isGone && <span className="muted">gone</span>}
              </span>
            );
            return [
              {
                id: author,
                label,
                value,
                tip,
                color: isGone ? 'var(--chart-2)' : 'var(--chart-1)',
                onPick: () => props.onList(focus),
              },
            ];
          });
          return <Bars bars={bars} size={size} labelWidth={180} />;
        }}
      </Figure>
      {props.selection.repo === undefined ? <TruckFactors {...ofAllFiles} /> : <KeyPeople {...ofAllFiles} />}
    </>
  );
}
