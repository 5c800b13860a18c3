import type { ReactNode } from 'react';
import type { Impact } from '../../shared/contract/impact.ts';
import { plural } from '../../shared/describe.ts';
import { useDoubts } from '../dependencies/use-doubts.ts';
import { useRequest } from '../store/index.ts';
import { Await, Scroll, useSettled } from '../ui/index.ts';
import { CallList } from './call-list.tsx';
import styles from './coderoom.module.css';
import { useRawVersion } from './raw-version.ts';

// What the other members do with a function or a file. It costs more than a member's own calls, and is asked apart.

const MAX_LISTED = 1000;

function useImpact(
  repo: string,
  name: string,
  othersOnly: boolean,
): ReturnType<typeof useRequest<'impact.of'>> {
  // Not for each function that the arrow keys pass.
  const isSettled = useSettled(name) === name;
  const params = isSettled ? { repo, name, othersOnly, limit: MAX_LISTED } : null;
  return useRequest('impact.of', params, { version: useRawVersion(), gapMs: 2000 });
}

function TestsAndDoubts({ impact: { tests, totals, gaps } }: { impact: Impact }): ReactNode {
  const doubts = useDoubts(gaps);
  return (
    <>
      <CallList
        title="Tests"
        items={tests}
        total={totals.tests}
        none="None found, by a static estimate"
        byMember
      />
      {doubts !== '' && <p className={styles.caveat}>More may exist. {doubts}</p>}
    </>
  );
}

/** The callers of the function at this line in other members, then `children`, then the tests that reach it. */
export function AcrossMembers(props: {
  repo: string;
  path: string;
  line: number;
  children: ReactNode;
}): ReactNode {
  const { repo, path, line, children } = props;
  const { data: impact, error } = useImpact(repo, `${path}:${line}`, true);
  return (
    <>
      {impact === undefined ? (
        <p className={styles.caveat}>
          {error === null ? 'Looking in other members…' : `Other members were not searched. ${error}`}
        </p>
      ) : (
        <CallList
          title="In other members"
          items={impact.callers}
          total={impact.totals.callers}
          none={
            impact.members.length === 0
              ? `No other member was found to require ${repo}`
              : `No caller found in ${plural(impact.members.length, 'dependant')}`
          }
          byMember
        />
      )}
      {children}
      {impact && <TestsAndDoubts impact={impact} />}
    </>
  );
}

export function Importers({ repo, path }: { repo: string; path: string }): ReactNode {
  return (
    <Await on={useImpact(repo, `./${path}`, false)}>
      {(impact) => (
        <Scroll label={`Importers of ${path}`}>
          <CallList
            title="Importers"
            items={impact.callers}
            total={impact.totals.callers}
            none="None found"
            byMember
            ofFiles
          />
          <TestsAndDoubts impact={impact} />
        </Scroll>
      )}
    </Await>
  );
}
