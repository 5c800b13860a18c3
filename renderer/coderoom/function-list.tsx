import type { ReactNode } from 'react';
import type { Call, SourceFunction } from '../../shared/contract/coderoom.ts';
import type { Threshold } from '../../shared/contract/lenses.ts';
import { Graded } from '../lenses/graded.tsx';
import { navigate, useRequest } from '../store/index.ts';
import { Await, Scroll } from '../ui/index.ts';
import { CallList } from './call-list.tsx';
import styles from './coderoom.module.css';
import { AcrossMembers } from './impact-lists.tsx';
import { useRawVersion } from './raw-version.ts';
import { VirtualList } from './virtual-list.tsx';

function OwnCalls({
  title,
  repo,
  calls,
}: {
  title: string;
  repo: string;
  calls: { total: number; items: Call[] };
}): ReactNode {
  const items = calls.items.map(({ path, line, name, ambiguous }) => ({
    repo,
    path,
    line,
    function: name,
    certain: !ambiguous,
    otherVersion: null,
  }));
  return <CallList title={title} items={items} total={calls.total} none={`None found in ${repo}`} />;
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
              <OwnCalls title="Callers in this member" repo={repo} calls={callers} />
              <AcrossMembers repo={repo} path={path} line={of.line}>
                <OwnCalls title="Callees" repo={repo} calls={callees} />
              </AcrossMembers>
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
        identify={({ owner, name }) => [owner, name]}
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
