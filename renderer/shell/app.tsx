import type { ReactNode } from 'react';
import { Banners } from '../header/banners.tsx';
import { Header } from '../header/header.tsx';
import { PauseDialog } from '../jera/pause-dialog.tsx';
import { ExportDialog } from '../snapshots/export-dialog.tsx';
import { MemberDialog } from '../status/member-dialog.tsx';
import { closeDialog, useOpenDialog } from '../store/dialog.ts';
import { usePlaceStore } from '../store/place.ts';
import { useSessionStore } from '../store/session.ts';
import { Toasts } from '../ui/toast.tsx';
import styles from './app.module.css';
import { ConnectDialog } from './connect-dialog.tsx';
import { ErrorBoundary } from './error-boundary.tsx';
import { Navigation } from './navigation.tsx';
import { Palette } from './palette.tsx';
import { PaneFrame } from './pane-frame.tsx';
import { PANES } from './panes.ts';
import { ShortcutsDialog } from './shortcuts-dialog.tsx';
import { StartScreen } from './start-screen.tsx';

function Workspace(): ReactNode {
  const pane = usePlaceStore((state) => state.place.pane);
  const dialog = useOpenDialog();
  return (
    <>
      <header>
        <Header />
        <Banners />
      </header>
      <div className={styles.body}>
        <Navigation />
        <main className={styles.main} aria-label={PANES[pane].title}>
          <PaneFrame key={pane} pane={pane} />
        </main>
      </div>
      {dialog === 'export' && <ExportDialog onClose={closeDialog} />}
      {dialog === 'pause' && <PauseDialog onClose={closeDialog} />}
      {dialog === 'addMember' && <MemberDialog onClose={closeDialog} />}
    </>
  );
}

export function App(): ReactNode {
  const hasLedger = useSessionStore((state) => state.ledger !== null);
  const dialog = useOpenDialog();
  return (
    <div className={styles.app}>
      <ErrorBoundary name="The window" onRetry={closeDialog}>
        {hasLedger ? <Workspace /> : <StartScreen />}
        {dialog === 'palette' && <Palette onClose={closeDialog} />}
        {dialog === 'shortcuts' && <ShortcutsDialog onClose={closeDialog} />}
        {dialog === 'connect' && <ConnectDialog onClose={closeDialog} />}
      </ErrorBoundary>
      <Toasts />
    </div>
  );
}
