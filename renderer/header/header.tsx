import { ChevronsUpDown, Download, RefreshCw, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import {
  describeFailing,
  describeLenses,
  describeMembers,
  describeOldest,
  describeWork,
  failedCells,
  failingMembers,
  plural,
} from '../../shared/describe.ts';
import { healthOf } from '../../shared/health.ts';
import type { Place } from '../../shared/place.ts';
import { CHAIN_COMMANDS, WORKSPACE_COMMANDS } from '../shell/commands.ts';
import { navigate, useLedger, useLedgerNow, useLive, useWorkspace } from '../store/index.ts';
import { useSessionStore } from '../store/session.ts';
import { Button, Explained, Link, Menu, Tip, wordsIn } from '../ui/index.ts';
import styles from './header.module.css';
import { HEALTH_LOOKS } from './health-looks.ts';

function WorkspaceMenu(): ReactNode {
  const name = useLedger((ledger) => ledger.workspace);
  const where = useSessionStore(({ session }) => {
    if (session?.demo) return 'Demo workspace';
    return session?.engine === 'attached' ? 'Attached engine' : `On ${session?.host ?? 'this machine'}`;
  });
  return (
    <div className={styles.workspace}>
      <Menu items={Object.values(WORKSPACE_COMMANDS)}>
        <button type="button" title="Change the workspace">
          <span className={styles.lines}>
            <strong className="truncate">{name}</strong>
            <span className="muted truncate">{where}</span>
          </span>
          <ChevronsUpDown aria-hidden className="muted" />
        </button>
      </Menu>
    </div>
  );
}

function Headline(): ReactNode {
  const ledger = useLedger();
  const live = useLive();
  const now = useLedgerNow();
  const targetMs = useWorkspace()?.targetLagMs ?? Infinity;
  const empty = ledger.members.length === 0;
  const health = live ? healthOf(ledger, { nowMs: now, targetMs }) : 'unknown';
  const { tone, icon: Icon, label } = HEALTH_LOOKS[health];
  const work = describeWork(ledger, now);
  return (
    // Not read aloud on change, as its ages move every second.
    <div className={styles.health} role="status" aria-live="off" aria-label="Health" data-tone={tone}>
      <span className={styles.emblem} role="img" aria-label={label} title={label}>
        <Icon aria-hidden />
      </span>
      {live ? (
        <div className={styles.lines}>
          {empty ? (
            <strong>No members yet</strong>
          ) : (
            <span className={`${styles.counts} truncate`}>
              <strong>
                <Explained>{describeMembers(ledger)}</Explained>
              </strong>{' '}
              <span className="muted">
                <Explained>{describeLenses(ledger)}</Explained>
                {/* Within the target, a push is everyday work, and its age is no news. */}
                {health !== 'working' && describeOldest(ledger, now)}
              </span>
            </span>
          )}
          <Tip words={wordsIn(`Jera: ${work}`)}>
            <Link
              to={{ pane: 'jera' }}
              className={styles.chain}
              data-held={ledger.chain.hold !== null || undefined}
            >
              {work}
            </Link>
          </Tip>
        </div>
      ) : (
        <div className={styles.lines}>
          <strong>State unknown</strong>
          <span className="muted truncate">
            {empty
              ? 'The last ledger had no members'
              : `The last ledger had ${ledger.lenses.current} of ${ledger.lenses.total}`}
          </span>
        </div>
      )}
    </div>
  );
}

function Trouble({ to, children }: { to: Place; children: string }): ReactNode {
  return (
    <button type="button" className={styles.trouble} title={children} onClick={() => navigate(to)}>
      <TriangleAlert aria-hidden />
      <span className="truncate">{children}</span>
    </button>
  );
}

/** Each leads to the first of its kind, with its cause on show. */
function Troubles(): ReactNode {
  const ledger = useLedger();
  const members = failingMembers(ledger);
  const cells = failedCells(ledger);
  return (
    <div className={styles.troubles}>
      {members[0] && (
        <Trouble to={{ pane: 'status', repo: members[0].name }}>{describeFailing(members)}</Trouble>
      )}
      {cells[0] && (
        <Trouble to={{ pane: 'ledger', repo: cells[0].repo, name: cells[0].name }}>
          {`${plural(cells.length, 'cell')} failed`}
        </Trouble>
      )}
    </div>
  );
}

export function Header(): ReactNode {
  return (
    <div className={styles.header}>
      <WorkspaceMenu />
      <Headline />
      <Troubles />
      <Button icon={Download} onClick={CHAIN_COMMANDS.export.run}>
        Export
      </Button>
      <Tip words={['Repopulate']}>
        <Button variant="primary" icon={RefreshCw} onClick={CHAIN_COMMANDS.repopulate.run}>
          Repopulate
        </Button>
      </Tip>
    </div>
  );
}
