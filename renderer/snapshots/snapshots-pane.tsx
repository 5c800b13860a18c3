import { useEffect, type ReactNode } from 'react';
import { usePlace, useRequest } from '../store/index.ts';
import { PastLedger } from './past-ledger.tsx';
import { SnapshotList } from './snapshot-list.tsx';
import { useViewedTime } from './viewed-time.ts';

export function SnapshotsPane(): ReactNode {
  const { id } = usePlace();
  const { at } = useViewedTime();
  useEffect(() => () => useViewedTime.setState({ at: null }), []);
  const kept = useRequest('snapshots.get', id === undefined ? null : { id }, {
    reloadOn: ['snapshots.changed'],
  });
  const rebuilt = useRequest('history.ledger', id === undefined && at !== null ? { at } : null);

  if (id !== undefined)
    return (
      <PastLedger
        key={id}
        source={{ id, snapshot: kept.data }}
        loaded={{ ...kept, data: kept.data?.ledger }}
      />
    );
  if (at !== null) return <PastLedger key="rebuilt" source={{ at }} loaded={rebuilt} />;
  return <SnapshotList />;
}
