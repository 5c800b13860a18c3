import { type ReactNode, useMemo, useState } from 'react';
import type { Copy } from '../../shared/contract/coderoom.ts';
import { plural } from '../../shared/describe.ts';
import { cellsOf, rowsVersion } from '../lenses/freshness.ts';
import { shortNames } from '../lenses/short-names.ts';
import { navigate, useLedger, useRequest } from '../store/index.ts';
import { Await, Callout, Dialog, Link, PathLabel, Select } from '../ui/index.ts';
import { CodeLine, useSyntax } from './code-line.tsx';
import styles from './copies-dialog.module.css';
import { useRawVersion } from './raw-version.ts';
import { lineSpans } from './syntax.ts';

const LINES_ROUND = 3;
const MAX_LINES = 500;

/** A row of duplicates. Two runs may start at one line, and `tokens` tells which. */
export interface RunAddress {
  repo: string;
  path: string;
  line: number;
  tokens: number;
}

function Excerpt({ copy, text }: { copy: Copy; text: string }): ReactNode {
  const spans = useMemo(() => lineSpans(text), [text]);
  const tree = useSyntax(copy.path, text);
  const count = Math.min(copy.lines, MAX_LINES) + 2 * LINES_ROUND;
  // Lines before the file's first are left blank, so that both copies start level.
  const numbers = Array.from({ length: count }, (_, at) => copy.line - LINES_ROUND + at);
  return (
    <div
      className={styles.excerpt}
      role="group"
      aria-label={`Copy at ${copy.path}:${copy.line}`}
      tabIndex={0}
    >
      <div>
        {numbers.map((number) => {
          const span = spans[number - 1];
          const isCopied = number >= copy.line && number < copy.line + copy.lines;
          return (
            <div key={number} className={styles.line} data-copied={isCopied || undefined}>
              <span>{span && number}</span>
              {span && <CodeLine text={text} tree={tree} span={span} />}
            </div>
          );
        })}
        {copy.lines > MAX_LINES && <p className="muted">The Coderoom has the rest.</p>}
      </div>
    </div>
  );
}

function Side({ repo, copy, onLeave }: { repo: string; copy: Copy; onLeave(): void }): ReactNode {
  const { path, line } = copy;
  const file = useRequest('coderoom.file', { repo, path }, { version: useRawVersion(repo) });
  const to = { pane: 'coderoom', repo, path, line } as const;
  return (
    <div className={styles.side}>
      <Link to={to} onClick={() => (onLeave(), navigate(to))}>
        <PathLabel path={path} line={line} />
      </Link>
      <Await on={file}>
        {(found) =>
          typeof found?.text === 'string' ? (
            <Excerpt copy={copy} text={found.text} />
          ) : (
            <p className="muted">This file is gone.</p>
          )
        }
      </Await>
    </div>
  );
}

/** A copied run, and any other place of its group beside it. */
export function CopiesDialog({ run: address, onClose }: { run: RunAddress; onClose(): void }): ReactNode {
  const { repo, path, line, tokens } = address;
  const cells = cellsOf(useLedger(), 'duplicates', repo);
  const runs = useRequest('coderoom.copies', { repo, path, line }, { version: rowsVersion(cells) });
  const [chosen, setChosen] = useState<string>();
  const run = runs.data?.find((one) => one.tokens === tokens) ?? runs.data?.[0];
  const others = run?.others.items ?? [];
  const nameOf = (copy: Copy): string => `${copy.path}:${copy.line}`;
  const shortName = shortNames([path, ...others.map((copy) => copy.path)]);
  const other = others.find((copy) => nameOf(copy) === chosen) ?? others[0];
  const description =
    run &&
    `${plural(run.tokens, 'token')} stand in ${plural(run.others.total + 1, 'place')} of ${repo}. Comments and spacing may differ.`;
  return (
    <Dialog title="Copies side by side" {...(description && { description })} width={1500} onClose={onClose}>
      {cells.some(({ state }) => state !== 'current') && (
        <Callout tone="warn">Duplicates is not current for {repo}, so these lines may have moved.</Callout>
      )}
      <Await on={runs}>
        {() =>
          run === undefined || other === undefined ? (
            <p className="muted">No copied run starts at {`${path}:${line}`} any more.</p>
          ) : (
            <>
              {others.length > 1 && (
                <div className={styles.choice}>
                  <span className="muted">
                    Compare with {run.others.total > others.length && `one of the first ${others.length}`}
                  </span>
                  <Select
                    label="Other copy"
                    value={nameOf(other)}
                    options={others.map((copy) => ({
                      value: nameOf(copy),
                      label: `${shortName(copy.path)}:${copy.line}`,
                    }))}
                    onChange={setChosen}
                  />
                </div>
              )}
              <div className={styles.sides}>
                <Side repo={repo} copy={{ path, line, lines: run.lines }} onLeave={onClose} />
                <Side repo={repo} copy={other} onLeave={onClose} />
              </div>
            </>
          )
        }
      </Await>
    </Dialog>
  );
}
