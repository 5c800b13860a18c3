import { SunMoon } from 'lucide-react';
import type { ReactNode } from 'react';
import { failedCells, failingMembers } from '../../shared/describe.ts';
import type { Pane } from '../../shared/place.ts';
import { AlertsBadge } from '../alerts/alerts-badge.tsx';
import { ChangesBadge } from '../changes/unseen.tsx';
import { useLedger, useLive } from '../store/index.ts';
import { usePlaceStore } from '../store/place.ts';
import { Badge, Kbd, Menu } from '../ui/index.ts';
import { THEME_COMMANDS, WINDOW_COMMANDS } from './commands.ts';
import { keyCaps } from './keys.ts';
import styles from './navigation.module.css';
import { PANE_COMMANDS } from './pane-commands.ts';
import { PANES } from './panes.ts';

/** How much in a pane wants a look. The header says the same in words. */
function Count({ pane }: { pane: Pane }): ReactNode {
  const live = useLive();
  const count = useLedger((ledger) => {
    if (pane === 'ledger') return failedCells(ledger).length;
    if (pane === 'status') return failingMembers(ledger).length;
    return pane === 'jera' ? ledger.chain.queued : 0;
  });
  if (count === 0 || !live) return null;
  return (
    <span aria-hidden>
      <Badge tone={pane === 'jera' ? 'neutral' : 'bad'}>{count > 999 ? '999+' : count}</Badge>
    </span>
  );
}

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
          {commands.map(({ pane, label, icon: Icon, keys, run }) => (
            <button
              key={pane}
              type="button"
              className={styles.item}
              aria-current={pane === current ? 'page' : undefined}
              title={`${label} (${keyCaps(keys).join(' ')})`}
              onClick={run}
            >
              <Icon aria-hidden />
              <span className={styles.label}>{label}</span>
              <span className={styles.count}>
                {pane === 'alerts' ? (
                  <AlertsBadge />
                ) : pane === 'changes' ? (
                  <ChangesBadge />
                ) : (
                  <Count pane={pane} />
                )}
              </span>
            </button>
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
