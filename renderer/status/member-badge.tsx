import { Check, CircleDashed, LoaderCircle, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Member } from '../../shared/contract/ledger.ts';
import { useLive } from '../store/index.ts';
import { Badge, StateBadge } from '../ui/index.ts';

export function MemberBadge({ member }: { member: Member }): ReactNode {
  if (!useLive()) return <StateBadge state="unknown" />;
  if (member.activity !== 'idle')
    return (
      <Badge tone={member.error === null ? 'busy' : 'bad'} icon={LoaderCircle}>
        {member.activity}
      </Badge>
    );
  if (member.error !== null)
    return (
      <Badge tone="bad" icon={TriangleAlert}>
        error
      </Badge>
    );
  if (member.checkedAt === null) return <Badge icon={CircleDashed}>not checked</Badge>;
  return (
    <Badge tone="good" icon={Check}>
      fetched
    </Badge>
  );
}
