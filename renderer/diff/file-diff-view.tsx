import { Fragment, type ReactNode } from 'react';
import type { FileDiff } from '../../shared/contract/diff.ts';
import styles from './file-diff-view.module.css';
import { numberLines } from './number-lines.ts';

interface FileDiffViewProps {
  file: FileDiff;
  /** Stands for the path: a link, say. */
  title: ReactNode;
  /** What to show under a line of the new text. */
  noteAt?(line: number): ReactNode;
  /** Stands beside the remark that lines are left out. */
  more?: ReactNode;
}

function whyNoLines({ binary, status }: FileDiff): string {
  if (binary) return 'A binary file.';
  return status === 'added' || status === 'deleted' ? 'An empty file.' : 'No line changed.';
}

/** One file of a diff. Long lines wrap, so it fits a side panel. */
export function FileDiffView({ file, title, noteAt, more }: FileDiffViewProps): ReactNode {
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
          {(at > 0 || hunk.newLine > 1) && (
            <code className={`${styles.heading} truncate`}>⋯ {hunk.heading}</code>
          )}
          {numberLines(hunk).map(({ sign, text, oldLine, newLine }, index) => (
            <Fragment key={index}>
              <div className={styles.line} data-sign={sign}>
                <span>{oldLine}</span>
                <span>{newLine}</span>
                <span>{sign}</span>
                <code>{text}</code>
              </div>
              {newLine !== null && noteAt?.(newLine)}
            </Fragment>
          ))}
        </div>
      ))}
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
