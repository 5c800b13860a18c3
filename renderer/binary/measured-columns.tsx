import { type ReactNode, useMemo } from 'react';
import type { MeasuredFunction } from '../../shared/contract/binaries.ts';
import type { Row } from '../../shared/contract/lenses.ts';
import { formatSize } from '../../shared/describe-size.ts';
import { formatCount, shortCommit } from '../../shared/describe.ts';
import { useRequest } from '../store/index.ts';
import { type Column, Link } from '../ui/index.ts';

const keyOf = (row: Row | MeasuredFunction): string =>
  JSON.stringify([row.repo, row.path, row.owner, row.function]);

/** A lens's columns. Those of generic_cost get what the latest builds hold beside its estimate, once there is a build. */
export function useMeasuredColumns(
  columns: Column<Row>[],
  lens: string,
  repo: string | undefined,
  version: string,
): Column<Row>[] {
  const params = lens === 'generic_cost' ? { repo } : null;
  const { data } = useRequest('binaries.measured', params, { version, reloadOn: ['binaries.changed'] });
  return useMemo(() => {
    if (data === undefined || data.reposWithBuilds.length === 0) return columns;
    const byKey = new Map(data.functions.map((measured) => [keyOf(measured), measured]));
    const column = (header: string, cell: (measured: MeasuredFunction) => ReactNode): Column<Row> => ({
      id: header,
      header,
      width: header.length * 6 + 36,
      align: 'end',
      cell(row) {
        const measured = byKey.get(keyOf(row));
        if (measured !== undefined) return cell(measured);
        const why = data.reposWithBuilds.includes(String(row.repo))
          ? 'No symbol of the latest builds is known to be this function: it may be inlined, unused or newer'
          : 'No build of this member is recorded';
        return (
          <span className="muted" title={why}>
            –
          </span>
        );
      },
    });
    const bytes = column('Measured', ({ repo, build, generic, bytes }) => (
      <Link
        to={{ pane: 'binary', repo, name: build.name, id: build.id, by: 'generic', generic }}
        tabIndex={-1}
        title={`${formatCount(bytes)} bytes of ${build.name} at ${shortCommit(build.commit)}`}
      >
        {formatSize(bytes)}
      </Link>
    ));
    const copies = column('Copies', (measured) => formatCount(measured.copies));
    return columns.toSpliced(columns.findIndex(({ id }) => id === 'cost') + 1, 0, bytes, copies);
  }, [columns, data]);
}
