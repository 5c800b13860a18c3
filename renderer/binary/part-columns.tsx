import type { ReactNode } from 'react';
import type { Build, BuildPart } from '../../shared/contract/binaries.ts';
import type { BinaryView } from '../../shared/contract/binary-facts.ts';
import { formatSize, signed } from '../../shared/describe-size.ts';
import { formatCount } from '../../shared/describe.ts';
import { titleOf } from '../lenses/wording.ts';
import { type Column, Link, PathLabel } from '../ui/index.ts';
import styles from './binary.module.css';
import { splitName } from './split-name.ts';

export const deltaOf = ({ bytes, before }: BuildPart): number => bytes - (before?.bytes ?? 0);

function sizeCell(bytes: number): ReactNode {
  return bytes === 0 ? (
    <span className="muted">–</span>
  ) : (
    <span title={`${formatCount(bytes)} bytes`}>{formatSize(bytes)}</span>
  );
}

function deltaCell(part: BuildPart): ReactNode {
  const delta = deltaOf(part);
  return (
    <span className="toned" data-tone={delta > 0 ? 'warn' : 'good'} title={`${signed(delta)} bytes`}>
      {signed(delta, formatSize)}
    </span>
  );
}

export function describeCopies({ copies, before }: BuildPart): string {
  if (before !== null && before.copies !== copies)
    return `${formatCount(before.copies)} → ${formatCount(copies)}`;
  return copies === 0 ? '' : formatCount(copies);
}

export const copiesHeader = (by: BinaryView): string => (by === 'crate' ? 'Symbols' : 'Copies');

function nameCell(name: string, by: BinaryView): ReactNode {
  const { scope, own } = by === 'generic' || by === 'symbol' ? splitName(name) : { scope: '', own: name };
  return (
    <code className={styles.name} title={name}>
      {scope !== '' && <span className="truncate muted">{scope}</span>}
      <span className="truncate">{own}</span>
    </code>
  );
}

function shareOf(bytes: number, { fileBytes }: Build): string {
  const percent = (100 * bytes) / fileBytes;
  return percent < 0.05 ? '<0.1%' : `${percent.toFixed(1)}%`;
}

/** The columns that these parts have something for. */
export function partColumns(by: BinaryView, build: Build, parts: BuildPart[]): Column<BuildPart>[] {
  const isCompared = parts.some(({ before }) => before !== null);
  const figure = (header: string, cell: Column<BuildPart>['cell']): Column<BuildPart> => ({
    id: header,
    header,
    width: 80,
    align: 'end',
    cell,
  });
  const size = figure('Size', ({ bytes }) => sizeCell(bytes));
  const longestCopies = Math.max(...parts.map((part) => describeCopies(part).length));
  const copies = {
    ...figure(copiesHeader(by), describeCopies),
    width: Math.max(72, 20 + 7.5 * longestCopies),
  };
  const source: Column<BuildPart> = {
    id: 'source',
    header: 'Source',
    width: 130,
    grow: 1,
    optional: true,
    cell: (part) =>
      part.source && (
        <Link to={{ pane: 'coderoom', repo: build.repo, ...part.source }} tabIndex={-1} className="path-link">
          <PathLabel {...part.source} />
        </Link>
      ),
  };
  return [
    { id: 'name', header: titleOf(by), width: 230, grow: 3, cell: ({ name }) => nameCell(name, by) },
    isCompared ? figure('Change', deltaCell) : size,
    ...(longestCopies > 0 ? [copies] : []),
    ...(parts.some((part) => part.source !== null) ? [source] : []),
    { ...(isCompared ? size : figure('Of the file', ({ bytes }) => shareOf(bytes, build))), optional: true },
  ];
}
