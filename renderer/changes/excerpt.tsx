import { type ReactNode, useMemo } from 'react';
import type { OpenFinding } from '../../shared/contract/findings.ts';
import { CodeLine, useSyntax } from '../coderoom/code-line.tsx';
import { lineSpans } from '../coderoom/syntax.ts';
import styles from '../diff/file-diff-view.module.css';
import { useLedger, useRequest } from '../store/index.ts';
import { Await, PathLabel } from '../ui/index.ts';

const LINES_BEFORE = 3;

interface ExcerptProps {
  finding: OpenFinding;
  /** The commit that the finding's line is counted in. */
  commit: string | null;
  lines: number;
}

function Lines({
  finding: { path, line },
  text,
  lines,
}: Omit<ExcerptProps, 'commit'> & { text: string }): ReactNode {
  const tree = useSyntax(path, text);
  const spans = useMemo(() => lineSpans(text), [text]);
  const first = Math.max(1, line - LINES_BEFORE);
  return spans.slice(first - 1, first - 1 + lines).map((span, index) => (
    <div key={index} className={styles.line} aria-current={first + index === line || undefined}>
      <span>{first + index}</span>
      <CodeLine text={text} tree={tree} span={span} />
    </div>
  ));
}

/** Today's code at an open finding. */
export function Excerpt({ finding, commit, lines }: ExcerptProps): ReactNode {
  const { repo, path, line } = finding;
  const isSame = useLedger(({ members }) =>
    members.some((one) => one.name === repo && one.publishedHead === commit),
  );
  const file = useRequest('coderoom.file', isSame && !finding.builds ? { repo, path } : null, {
    version: commit,
  });
  if (finding.builds) return null;
  const remark = (text: string): ReactNode => <p className={styles.remark}>{text}</p>;
  return (
    <div className={styles.file} role="group" aria-label={`Code of ${path}`}>
      <div className={styles.title}>
        <PathLabel path={path} line={line} />
        <span className="muted">today</span>
      </div>
      {isSame ? (
        <Await on={file}>
          {(source) =>
            typeof source?.text === 'string' ? (
              <div className={styles.hunk}>
                <Lines finding={finding} text={source.text} lines={lines} />
              </div>
            ) : (
              remark(source === null ? 'There is no such file now.' : 'This file cannot be shown as text.')
            )
          }
        </Await>
      ) : (
        remark('The code is shown once the latest push is worked out, as its line may have moved.')
      )}
    </div>
  );
}
