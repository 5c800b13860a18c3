import clsx from 'clsx';
import { CircleAlert, FlaskConical, TriangleAlert, Unplug } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatAge } from '../../shared/describe.ts';
import type { Session } from '../../shared/desktop-contract.ts';
import { WORKSPACE_COMMANDS } from '../shell/commands.ts';
import { act, useLedger, useNow } from '../store/index.ts';
import { useSessionStore } from '../store/session.ts';
import { Button } from '../ui/index.ts';
import styles from './header.module.css';
import { RepopulateBanner } from './repopulate-banner.tsx';

function LostConnection({ session }: { session: Session }): ReactNode {
  // The session's times are by this machine's clock.
  const now = useNow() - session.clockOffsetMs;
  const { disconnectedAt, reconnectAt, host, error } = session;
  const waitMs = reconnectAt === null ? 0 : Date.parse(reconnectAt) - now;
  return (
    <div className={clsx(styles.banner, styles.lost)} role="alert">
      <Unplug aria-hidden />
      <strong>Connection lost{host === null ? '' : ` to ${host}`}</strong>
      <span className={styles.text}>
        {disconnectedAt !== null && (
          <span aria-live="off">The last ledger is {formatAge(now - Date.parse(disconnectedAt))} old. </span>
        )}
        {error}
      </span>
      <span aria-live="off">{waitMs >= 1000 ? `Next try in ${formatAge(waitMs)}` : 'Trying again'}</span>
      <Button small onClick={() => void act('desktop.reconnect', {})}>
        Reconnect now
      </Button>
    </div>
  );
}

function Demo(): ReactNode {
  const { open, create, connect } = WORKSPACE_COMMANDS;
  return (
    <div className={styles.banner} data-tone="neutral">
      <FlaskConical aria-hidden />
      <strong>Demo</strong>
      <span className="spacer truncate">
        Sample repositories that commit to themselves. The analysis is real.
      </span>
      {[open, create, connect].map(({ label, icon, run }) => (
        <Button key={label} small icon={icon} onClick={run}>
          {label}
        </Button>
      ))}
    </div>
  );
}

export function Banners(): ReactNode {
  const session = useSessionStore((state) => state.session);
  const ledgerError = useSessionStore((state) => state.ledgerError);
  const notices = useLedger((ledger) => ledger.notices);
  if (session?.state === 'disconnected') return <LostConnection session={session} />;
  const warnings = [session?.warning, ledgerError].flatMap((text) =>
    text ? { level: 'warning', text } : [],
  );
  return (
    <>
      {session?.demo && <Demo />}
      {[...warnings, ...notices].map(({ level, text }) => (
        <div key={text} className={styles.banner} role="alert" data-tone={level === 'error' ? 'bad' : 'warn'}>
          {level === 'error' ? <TriangleAlert aria-label="Error" /> : <CircleAlert aria-label="Warning" />}
          <span className={styles.text}>{text}</span>
        </div>
      ))}
      <RepopulateBanner />
    </>
  );
}
