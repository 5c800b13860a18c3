import type { ReactNode } from 'react';
import type { Build, BuildPart } from '../../shared/contract/binaries.ts';
import type { BinaryView } from '../../shared/contract/binary-facts.ts';
import { formatSize, signed } from '../../shared/describe-size.ts';
import { formatCount, formatShare } from '../../shared/describe.ts';
import { PathLabel } from '../lenses/path-label.tsx';
import { titleOf } from '../lenses/wording.ts';
import { type Column, Link } from '../ui/index.ts';
import styles from './binary.module.css';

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

export function partColumns(by: BinaryView, build: Build, isCompared: boolean): Column<BuildPart>[] {
  const figure = (header: string, cell: Column<BuildPart>['cell'], optional = false): Column<BuildPart> => ({
    id: header,
    header,
    width: 84,
    align: 'end',
    optional,
    cell,
  });
  const name: Column<BuildPart> = {
    id: 'name',
    header: titleOf(by),
    width: 200,
    grow: 3,
    cell: (part) => <code title={part.name}>{part.name}</code>,
  };
  const copies = {
    ...figure(by === 'crate' ? 'Symbols' : 'Copies', describeCopies),
    width: by === 'crate' ? 120 : 84,
  };
  const source: Column<BuildPart> = {
    id: 'source',
    header: 'Source',
    width: 130,
    grow: 1,
    optional: true,
    cell: (part) =>
      part.source && (
        <Link
          to={{ pane: 'coderoom', repo: build.repo, ...part.source }}
          tabIndex={-1}
          className={styles.source}
        >
          <PathLabel {...part.source} />
        </Link>
      ),
  };
  const size = figure('Size', ({ bytes }) => sizeCell(bytes), isCompared);
  return [
    name,
    isCompared ? figure('Change', deltaCell) : size,
    ...(by === 'section' ? [] : [copies]),
    ...(by === 'generic' || by === 'symbol' ? [source] : []),
    isCompared ? size : figure('Of the file', ({ bytes }) => formatShare(bytes, build.fileBytes), true),
  ];
}
