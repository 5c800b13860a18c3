import type { ReactNode } from 'react';
import type { Call, SourceFunction } from '../../shared/contract/coderoom.ts';
import type { Threshold } from '../../shared/contract/lenses.ts';
import { formatCount } from '../../shared/describe.ts';
import { Graded } from '../lenses/graded.tsx';
import { shortNames } from '../lenses/short-names.ts';
import { navigate, useRequest } from '../store/index.ts';
import { Await, Link, Scroll, Section } from '../ui/index.ts';
import styles from './coderoom.module.css';
import { useRawVersion } from './raw-version.ts';
import { VirtualList } from './virtual-list.tsx';

interface CallListProps {
  title: string;
  repo: string;
  /** The certain ones first. */
  calls: { total: number; items: Call[] };
}

/** Guesses stand apart and are counted apart, so that they never pass for calls. */
function CallList({ title, repo, calls: { total, items } }: CallListProps): ReactNode {
  const nameOf = shortNames(items.map(({ path }) => path));
  const [certain, guessed] = [
    items.filter((call) => !call.ambiguous),
    items.filter((call) => call.ambiguous),
  ];
  const mayHaveMore = guessed.length === 0 && total > items.length;
  const list = (calls: Call[]): ReactNode => (
    <ul className={styles.statements}>
      {calls.map(({ path, name, line, ambiguous }, index) => (
        <li key={index} className="inline" title={`${path}:${line}`}>
          <Link className="truncate" to={{ pane: 'coderoom', repo, path, line }}>
            {name ?? 'top level'}
          </Link>
          {ambiguous && <span className={styles.maybe}>maybe</span>}
          <span className={`${styles.aside} ${styles.where} truncate`}>
            {nameOf(path)}:{line}
          </span>
        </li>
      ))}
    </ul>
  );
  return (
    <Section
      title={title}
      actions={
        <span className={styles.aside}>
          {formatCount(certain.length)}
          {mayHaveMore && '+'}
          {guessed.length > 0 && ` certain, ${formatCount(total - certain.length)} guessed`}
        </span>
      }
    >
      {total === 0 && <p className={styles.caveat}>None found in {repo}</p>}
      {certain.length > 0 && list(certain)}
      {guessed.length > 0 && (
        <>
          <p className={styles.caveat}>Guessed from the name, which may mean another function:</p>
          {list(guessed)}
        </>
      )}
      {total > items.length && (
        <p className={styles.caveat}>
          The first {items.length} of {formatCount(total)} are listed.
        </p>
      )}
    </Section>
  );
}

function Calls({ repo, path, of }: { repo: string; path: string; of: SourceFunction }): ReactNode {
  const calls = useRequest(
    'coderoom.calls',
    { repo, path, name: of.name, line: of.line },
    { version: useRawVersion(repo) },
  );
  return (
    <div className={styles.calls}>
      <p className="inline">
        <code className="truncate">{of.name}</code>
        <span className={styles.aside}>
          lines {of.line}–{of.endLine}
        </span>
      </p>
      <Await on={calls}>
        {({ callers, callees, notRead }) =>
          notRead ? (
            <p className={styles.note}>Calls are not read in this language.</p>
          ) : (
            <Scroll label={`Calls of ${of.name}`}>
              <CallList title="Callers" repo={repo} calls={callers} />
              <CallList title="Callees" repo={repo} calls={callees} />
            </Scroll>
          )
        }
      </Await>
    </div>
  );
}

interface FunctionListProps {
  repo: string;
  path: string;
  functions: SourceFunction[];
  current: SourceFunction | undefined;
  ccn: Threshold | undefined;
}

export function FunctionList({
  repo,
  path,
  functions,
  current,
  ccn: threshold,
}: FunctionListProps): ReactNode {
  return (
    <>
      <VirtualList
        label="Functions"
        role="listbox"
        items={functions}
        selected={current === undefined ? -1 : functions.indexOf(current)}
        selectedKey={String(current?.line)}
        rowHeight={26}
        onOpen={({ line }) => navigate({ pane: 'coderoom', repo, path, line }, { replace: true })}
      >
        {({ name, owner, ccn }) => (
          <>
            <span className="truncate spacer">
              <code>{name}</code> <small className="muted">{owner}</small>
            </span>
            <span className={styles.aside} title="Cyclomatic complexity">
              <Graded figure={ccn} threshold={threshold}>
                CCN {ccn}
              </Graded>
            </span>
          </>
        )}
      </VirtualList>
      {current === undefined ? (
        <p className={styles.note}>Pick a function for its callers and callees.</p>
      ) : (
        <Calls repo={repo} path={path} of={current} />
      )}
    </>
  );
}
