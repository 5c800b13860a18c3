import type { ReactNode } from 'react';
import { useLedger, usePlace, useRequest } from '../store/index.ts';
import { Await } from '../ui/index.ts';
import { LensList } from './lens-list.tsx';
import { LensView } from './lens-view.tsx';
import styles from './lenses.module.css';

export function LensesPane(): ReactNode {
  const place = usePlace();
  const folds = useRequest('lenses.list', {}, { timeless: true });
  // A member that has left the workspace gives way to all members.
  const repo = useLedger((ledger) => ledger.members.find(({ name }) => name === place.repo)?.name);
  return (
    <Await on={folds}>
      {(all) => {
        const fold = all.find(({ name }) => name === place.name) ?? all.find(({ kind }) => kind === 'lens');
        return (
          fold && (
            <div className={styles.pane}>
              <LensList folds={all} selected={fold.name} repo={repo} />
              <LensView key={fold.name} fold={fold} repo={repo} />
            </div>
          )
        );
      }}
    </Await>
  );
}
