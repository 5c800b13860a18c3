import { CloudDownload, Plus, SearchX } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import type { Member } from '../../shared/contract/ledger.ts';
import { plural, shortCommit } from '../../shared/describe.ts';
import { formatDuration } from '../../shared/time.ts';
import { filterMembers } from '../ledger/grid-model.ts';
import { openDialog } from '../store/dialog.ts';
import { navigate, useLedger, usePlace, useWorkspace } from '../store/index.ts';
import {
  Ago,
  Button,
  type Column,
  EmptyState,
  Pane,
  PaneHeader,
  SearchField,
  StatusLine,
  Table,
} from '../ui/index.ts';
import { fetchNow } from './fetch-now.ts';
import { MemberBadge } from './member-badge.tsx';
import { MemberPanel } from './member-panel.tsx';
import { NoMembers } from './no-members.tsx';
import styles from './status.module.css';

const COLUMNS: Column<Member>[] = [
  {
    id: 'name',
    header: 'Member',
    width: 110,
    grow: 1.2,
    cell: ({ name }) => <span className={styles.name}>{name}</span>,
    sortBy: ({ name }) => name,
  },
  {
    id: 'state',
    header: 'State',
    width: 116,
    cell: (member) => <MemberBadge member={member} />,
    sortBy: ({ error }) => Number(error === null),
  },
  {
    id: 'source',
    header: 'Source or error',
    width: 140,
    grow: 4,
    cell: ({ source, error }) => (
      <span className="toned" data-tone={error === null ? 'neutral' : 'bad'} title={error ?? source}>
        {error ?? <code>{source}</code>}
      </span>
    ),
    sortBy: ({ source }) => source,
  },
  {
    id: 'branch',
    header: 'Branch',
    optional: true,
    width: 76,
    grow: 0.8,
    cell: (m) => m.branch,
    sortBy: (m) => m.branch,
  },
  {
    id: 'head',
    header: 'Head',
    optional: true,
    width: 80,
    cell: ({ head }) => head && <code>{shortCommit(head)}</code>,
  },
  {
    id: 'checked',
    header: 'Last check',
    width: 120,
    align: 'end',
    cell: ({ checkedAt }) => (checkedAt === null ? 'never' : <Ago at={checkedAt} />),
    sortBy: ({ checkedAt }) => checkedAt,
  },
];

export function StatusPane(): ReactNode {
  const ledger = useLedger();
  const workspace = useWorkspace();
  const { repo } = usePlace();
  const [text, setText] = useState('');
  const members = useMemo(() => filterMembers(ledger, text, false), [ledger, text]);
  const selected = ledger.members.find(({ name }) => name === repo);
  const polled = workspace ? `, checked every ${formatDuration(workspace.pollMs)}` : '';

  return (
    <Pane panel={selected && <MemberPanel member={selected} onClose={() => navigate({ pane: 'status' })} />}>
      <PaneHeader title="Status" summary={plural(ledger.members.length, 'member') + polled}>
        <SearchField label="Filter members" value={text} onChange={setText} />
        <Button icon={CloudDownload} onClick={() => void fetchNow()}>
          Fetch all
        </Button>
        <Button icon={Plus} onClick={() => openDialog('addMember')}>
          Add member
        </Button>
      </PaneHeader>
      <Table
        label="Members"
        rows={members}
        identify={({ name }) => name}
        columns={COLUMNS}
        rowHeight={32}
        revealSelected
        isSelected={(member) => member.name === repo}
        onOpen={({ name }) => navigate({ pane: 'status', repo: name })}
        empty={
          ledger.members.length === 0 ? (
            <NoMembers />
          ) : (
            <EmptyState icon={SearchX} title="No member matches" />
          )
        }
      />
      <StatusLine className={styles.files}>
        Workspace file
        <code className="truncate" title={workspace?.file}>
          {workspace?.file}
        </code>
        Data folder
        <code className="truncate" title={workspace?.dataDir}>
          {workspace?.dataDir}
        </code>
      </StatusLine>
    </Pane>
  );
}
