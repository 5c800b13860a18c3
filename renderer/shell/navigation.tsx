import { SunMoon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Ledger } from '../../shared/contract/ledger.ts';
import { failedCells, failingMembers } from '../../shared/describe.ts';
import type { Pane } from '../../shared/place.ts';
import { AlertsBadge } from '../alerts/alerts-badge.tsx';
import { ChangesBadge } from '../changes/unseen.tsx';
import { useLedger } from '../store/index.ts';
import { usePlaceStore } from '../store/place.ts';
import { CountBadge, Kbd, Menu, Tip, type Tone } from '../ui/index.ts';
import { THEME_COMMANDS, WINDOW_COMMANDS } from './commands.ts';
import { keyCaps } from './keys.ts';
import styles from './navigation.module.css';
import { PANE_COMMANDS } from './pane-commands.ts';
import { PANES } from './panes.ts';

function LedgerCount({ of, tone }: { of(ledger: Ledger): number; tone: Tone }): ReactNode {
  return <CountBadge count={useLedger(of)} tone={tone} />;
}

const COUNTS: Partial<Record<Pane, ReactNode>> = {
  ledger: <LedgerCount of={(ledger) => failedCells(ledger).length} tone="bad" />,
  jera: <LedgerCount of={({ chain }) => chain.queued} tone="neutral" />,
  status: <LedgerCount of={(ledger) => failingMembers(ledger).length} tone="bad" />,
  changes: <ChangesBadge />,
  alerts: <AlertsBadge />,
};

export function Navigation(): ReactNode {
  const current = usePlaceStore((state) => state.place.pane);
  const { palette, shortcuts } = WINDOW_COMMANDS;
  return (
    <nav className={styles.navigation} aria-label="Panes">
      {[...Map.groupBy(PANE_COMMANDS, ({ pane }) => PANES[pane].group)].map(([group, commands]) => (
        <div key={group} className={styles.group} role="group" aria-label={group}>
          <span className={styles.groupName} aria-hidden>
            {group}
          </span>
          {commands.map(({ pane, label, about, icon: Icon, keys, run }) => (
            <Tip
              key={pane}
              side="right"
              text={
                <p>
                  <strong>{label}:</strong> {about} <Kbd>{keyCaps(keys).join(' ')}</Kbd>
                </p>
              }
            >
              <button
                type="button"
                className={styles.item}
                aria-current={pane === current ? 'page' : undefined}
                onClick={run}
              >
                <Icon aria-hidden />
                <span className={styles.label}>{label}</span>
                <span className={styles.count}>{COUNTS[pane]}</span>
              </button>
            </Tip>
          ))}
        </div>
      ))}
      <span className="spacer" />
      <div className={styles.group}>
        {[
          { ...palette, short: 'Commands' },
          { ...shortcuts, short: 'Shortcuts' },
        ].map(({ label, short, icon: Icon, keys, run }) => (
          <button key={label} type="button" className={styles.item} title={label} onClick={run}>
            <Icon aria-hidden />
            <span className={styles.label}>{short}</span>
            <span className={styles.keys} aria-hidden>
              <Kbd>{keyCaps(keys).join(' ')}</Kbd>
            </span>
          </button>
        ))}
        <Menu items={THEME_COMMANDS}>
          <button type="button" className={styles.item} title="Theme">
            <SunMoon aria-hidden />
            <span className={styles.label}>Theme</span>
          </button>
        </Menu>
      </div>
    </nav>
  );
}
