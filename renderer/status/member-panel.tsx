import { CloudDownload, Pencil, RefreshCw, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Member } from '../../shared/contract/ledger.ts';
import { formatCount, shortCommit } from '../../shared/describe.ts';
import { repopulate } from '../header/repopulate.ts';
import { RecentJobs } from '../jera/recent-jobs.tsx';
import { request, useLive, useRequest, useWorkspace } from '../store/index.ts';
import {
  Ago,
  Await,
  Button,
  Callout,
  Dialog,
  Facts,
  IconButton,
  Link,
  Section,
  SidePanel,
  Since,
} from '../ui/index.ts';
import { fetchNow } from './fetch-now.ts';
import { MemberBadge } from './member-badge.tsx';
import { MemberDialog } from './member-dialog.tsx';
import { MemberError } from './member-error.tsx';
import styles from './status.module.css';

function SkippedFiles({ member }: { member: Member }): ReactNode {
  const skipped = useRequest(
    'members.skippedFiles',
    { repo: member.name, limit: 200 },
    { version: `${member.publishedHead} ${member.activity === 'republishing'}` },
  );
  const total = skipped.data?.total;
  return (
    <Section title={total ? `Skipped files (${formatCount(total)})` : 'Skipped files'}>
      <Await on={skipped}>
        {({ total, files }) => (
          <ul className={styles.skipped}>
            {total === 0 && <li className="muted">None.</li>}
            {files.map(({ path, reason }) => (
              <li key={`${path} ${reason}`}>
                <code>{path}</code>
                <span className="muted">{reason}</span>
              </li>
            ))}
            {total > files.length && <li className="muted">And {formatCount(total - files.length)} more.</li>}
          </ul>
        )}
      </Await>
    </Section>
  );
}

function Commit({ id }: { id: string | null }): ReactNode {
  return id === null ? <span className="muted">none</span> : <code title={id}>{shortCommit(id)}</code>;
}

export function MemberPanel({ member, onClose }: { member: Member; onClose(): void }): ReactNode {
  const { name, checkedAt, errorSince } = member;
  const live = useLive();
  const settings = useWorkspace()?.members.find((each) => each.name === name);
  const [dialog, setDialog] = useState<'edit' | 'remove' | null>(null);
  const closeDialog = (): void => setDialog(null);

  return (
    <SidePanel
      title={name}
      badge={<MemberBadge member={member} />}
      onClose={onClose}
      actions={
        <>
          <Button
            small
            variant={member.error === null ? 'default' : 'primary'}
            icon={CloudDownload}
            onClick={() => void fetchNow(name)}
          >
            Fetch now
          </Button>
          <Button small icon={RefreshCw} onClick={() => void repopulate(name)}>
            Repopulate member
          </Button>
          <span className={styles.settings}>
            <IconButton
              small
              icon={Pencil}
              label="Edit"
              disabled={!settings}
              onClick={() => setDialog('edit')}
            />
            <IconButton small icon={Trash2} label="Remove" onClick={() => setDialog('remove')} />
          </span>
        </>
      }
    >
      <MemberError member={member} />
      {member.partialHistory && (
        <Callout tone="warn">
          Its source is a shallow clone, so the lenses see only part of its history.
        </Callout>
      )}
      <Facts
        facts={{
          Source: <code>{member.source}</code>,
          Branch: member.branch && <code>{member.branch}</code>,
          Head: <Commit id={member.head} />,
          Published: <Commit id={member.publishedHead} />,
          'Last check': checkedAt === null ? 'never' : <Ago at={checkedAt} />,
          'Failing for': errorSince && <Since at={errorSince} />,
          Binaries: settings?.binaries?.length ? <code>{settings.binaries.join(', ')}</code> : null,
          Excludes: settings?.exclude?.length ? <code>{settings.exclude.join(', ')}</code> : null,
          Fixtures: settings?.fixtures?.length ? <code>{settings.fixtures.join(', ')}</code> : null,
          'See also': (
            <span className="inline">
              <Link to={{ pane: 'jera', repo: name }}>Jobs</Link>
              <Link to={{ pane: 'lenses', repo: name }}>Lenses</Link>
              <Link to={{ pane: 'coderoom', repo: name }}>Files</Link>
            </span>
          ),
        }}
      />
      {live && (
        <>
          <RecentJobs title="Last republishes" filter={{ repo: name, kind: 'workspace_republish' }} />
          <SkippedFiles member={member} />
        </>
      )}
      {dialog === 'edit' && settings && <MemberDialog editing={settings} onClose={closeDialog} />}
      {dialog === 'remove' && (
        <Dialog
          title={`Remove ${name}?`}
          description="It leaves the workspace file, and its rows leave the warehouse. The repository itself is not touched."
          onClose={closeDialog}
          submit={{ label: 'Remove', danger: true, run: () => request('members.remove', { name }) }}
        />
      )}
    </SidePanel>
  );
}
