import type { ReactNode } from 'react';
import type { Place } from '../../shared/place.ts';
import { navigate, useRequest } from '../store/index.ts';
import { NoAnswer, VirtualTable } from '../ui/index.ts';
import { changeColumns } from './change-columns.tsx';
import { withChange } from './filter.ts';
import { keyOf, useChangePages, useReloading } from './use-changes.ts';

interface ChangeTableProps {
  label: string;
  place: Place;
  /** Back finds it as it was left, and gives it the focus. */
  remembers?: boolean;
  empty: ReactNode;
}

/** The changes that a place lists. A row opens in the Changes pane. */
export function ChangeTable({ label, place, remembers, empty }: ChangeTableProps): ReactNode {
  const pages = useChangePages(place);
  const lastSeen = useRequest('changes.lastSeen', {}, useReloading()).data?.sequence;
  if (pages.total === undefined) return <NoAnswer on={pages} />;
  return (
    <VirtualTable
      label={label}
      {...pages.source}
      identify={({ repo, commit }) => [repo, commit]}
      rowsKey={remembers ? keyOf(place) : undefined}
      columns={changeColumns(lastSeen)}
      isSelected={({ repo, commit }) => repo === place.repo && commit === place.commit}
      onOpen={(change) => navigate(withChange(place, change))}
      empty={empty}
    />
  );
}
