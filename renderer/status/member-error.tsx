import type { ReactNode } from 'react';
import type { Member } from '../../shared/contract/ledger.ts';
import { describeFailing } from '../../shared/describe.ts';
import { Ago, Callout } from '../ui/index.ts';

export function MemberError({ member }: { member: Member }): ReactNode {
  const { error, remedy, checkedAt } = member;
  if (error === null) return null;
  return (
    <Callout tone="bad" title={describeFailing([member])}>
      <div className="stack">
        <p>{error}</p>
        {remedy !== null && (
          <p>
            <strong>What to do:</strong> {remedy}
          </p>
        )}
        {checkedAt !== null && (
          <p aria-live="off">
            Its rows are kept. It was last seen <Ago at={checkedAt} />.
          </p>
        )}
      </div>
    </Callout>
  );
}
