import type { ReactNode } from 'react';
import type { Session } from '../../shared/desktop-contract.ts';
import { act } from '../store/index.ts';
import { readLedger, useSessionStore } from '../store/session.ts';
import { Button, ErrorState, LoadingState } from '../ui/index.ts';
import styles from './app.module.css';
import { WORKSPACE_COMMANDS } from './commands.ts';

function targetOf({ demo, host, workspaceFile }: Session): string {
  if (host !== null) return `the workspace on ${host}`;
  return demo ? 'the demo' : (workspaceFile ?? 'the workspace');
}

/** Stands in for the whole window until there is a ledger. */
export function StartScreen(): ReactNode {
  const { session, ledgerError } = useSessionStore();
  if (session === null) return null;
  const connected = session.state === 'connected';
  const error = connected ? ledgerError : session.state === 'opening' ? null : session.error;
  return (
    <main className={styles.start}>
      <h1>Nornir Console</h1>
      {error === null ? (
        <LoadingState label={`Opening ${targetOf(session)}`} />
      ) : (
        <ErrorState
          title={`Could not open ${targetOf(session)}`}
          error={error}
          onRetry={() => void (connected ? readLedger() : act('desktop.reconnect', {}))}
        />
      )}
      <div className={styles.elsewhere}>
        {Object.values(WORKSPACE_COMMANDS).map(({ label, icon, run }) => (
          <Button key={label} variant="ghost" icon={icon} onClick={run}>
            {label}
          </Button>
        ))}
      </div>
    </main>
  );
}
