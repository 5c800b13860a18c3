import type { ReactNode } from 'react';
import { useLedger, usePlace, useRequest } from '../store/index.ts';
import { Await } from '../ui/index.ts';
import { rowsVersion } from './freshness.ts';
import { LensList } from './lens-list.tsx';
import { LensView } from './lens-view.tsx';
import styles from './lenses.module.css';

export function LensesPane(): ReactNode {
  const place = usePlace();
  const folds = useRequest('lenses.list', {}, { timeless: true });
  // A member that has left the workspace gives way to all members.
  const repo = useLedger((ledger) => ledger.members.find(({ name }) => name === place.repo)?.name);
  const version = useLedger(({ cells }) =>
    rowsVersion(cells.filter((cell) => cell.kind === 'lens' && cell.repo === (repo ?? cell.repo))),
  );
  // Release 0.2 does not say what a problem is.
  const knowsProblems = folds.data?.some(({ problem }) => problem !== undefined);
  const counts = useRequest('lenses.problems', knowsProblems ? { repo } : null, {
    version,
    gapMs: 1000,
  }).data;
  const problems = knowsProblems ? new Map(counts?.map((lens) => [lens.name, lens.problems])) : undefined;
  return (
    <Await on={folds}>
      {(all) => {
        const fold = all.find(({ name }) => name === place.name) ?? all.find(({ kind }) => kind === 'lens');
        return (
          fold && (
            <div className={styles.pane}>
              <LensList folds={all} selected={fold.name} repo={repo} problems={problems} />
              <LensView key={fold.name} fold={fold} repo={repo} problems={problems?.get(fold.name)} />
            </div>
          )
        );
      }}
    </Await>
  );
}
