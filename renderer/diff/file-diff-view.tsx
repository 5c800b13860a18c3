import { Fragment, memo, type ReactNode } from 'react';
import type { FileDiff } from '../../shared/contract/diff.ts';
import styles from './file-diff-view.module.css';
import { type DiffLine, numberLines } from './number-lines.ts';

export interface DiffNotes {
  /** What to show under a line. */
  noteAt?(line: DiffLine): ReactNode;
  /** What to show in the lines that are left out before a hunk, or with their number after the last. */
  noteBefore?(hunk: number): ReactNode;
}

interface FileDiffViewProps extends DiffNotes {
  file: FileDiff;
  /** Stands for the path: a link, say. */
  title: ReactNode;
  /** Stands beside the remark that lines are left out. */
  more?: ReactNode;
}

function whyNoLines({ binary, status }: FileDiff): string {
  if (binary) return 'A binary file.';
  return status === 'added' || status === 'deleted' ? 'An empty file.' : 'No line changed.';
}

// A diff has thousands, and is drawn again whenever one of its notes may have changed.
const Line = memo(function Line({ sign, text, oldLine, newLine }: DiffLine): ReactNode {
  return (
    <div className={styles.line} data-sign={sign}>
      <span>{oldLine}</span>
      <span>{newLine}</span>
      <span>{sign}</span>
      <code>{text}</code>
    </div>
  );
});

/** One file of a diff. Long lines wrap, so it fits a side panel. */
export function FileDiffView({ file, title, noteAt, noteBefore, more }: FileDiffViewProps): ReactNode {
  const { path, status, renamedFrom, hunks, whole } = file;
  return (
    <div className={styles.file} role="group" aria-label={`Diff of ${path}`}>
      <div className={styles.title}>
        {title}
        {status !== 'modified' && (
          <span className="muted truncate">
            {renamedFrom === null ? status : `renamed from ${renamedFrom}`}
          </span>
        )}
      </div>
      {hunks.map((hunk, at) => (
        <div key={at} className={styles.hunk}>
          {noteBefore?.(at)}
          {(at > 0 || hunk.newLine > 1) && (
            <code className={`${styles.heading} truncate`}>⋯ {hunk.heading}</code>
          )}
          {numberLines(hunk).map((line, index) => (
            <Fragment key={index}>
              <Line {...line} />
              {noteAt?.(line)}
            </Fragment>
          ))}
        </div>
      ))}
      {noteBefore?.(hunks.length)}
      {whole ? (
        hunks.length === 0 && <p className={styles.remark}>{whyNoLines(file)}</p>
      ) : (
        <div className={styles.remark}>
          {hunks.length === 0 ? 'Left out for size.' : 'The rest is left out for size.'} {more}
        </div>
      )}
    </div>
  );
}
