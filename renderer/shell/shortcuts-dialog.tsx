import type { ReactNode } from 'react';
import { FINDING_KEYS } from '../changes/keys.ts';
import { Dialog, Kbd, Section } from '../ui/index.ts';
import { CHAIN_COMMANDS, WINDOW_COMMANDS, WORKSPACE_COMMANDS } from './commands.ts';
import { keyCaps } from './keys.ts';
import styles from './palette.module.css';
import { PANE_COMMANDS } from './pane-commands.ts';

const GROUPS: Record<string, { label: string; keys?: string }[]> = {
  Window: Object.values({ ...WINDOW_COMMANDS, ...WORKSPACE_COMMANDS }),
  Panes: PANE_COMMANDS,
  Actions: Object.values(CHAIN_COMMANDS),
  Findings: Object.values(FINDING_KEYS),
  'Grids and tables': [
    { label: "Into the pane's grid", keys: '↓' },
    { label: 'Move', keys: '←+↑+↓+→' },
    { label: 'Move by a page', keys: 'PgUp+PgDn' },
    { label: 'First and last', keys: 'Home+End' },
    { label: 'Open the detail', keys: 'Enter' },
    { label: 'Close the detail', keys: 'Esc' },
  ],
};

export function Keys({ keys }: { keys: string }): ReactNode {
  return (
    <span className={styles.keys}>
      {keyCaps(keys).map((cap) => (
        <Kbd key={cap}>{cap}</Kbd>
      ))}
    </span>
  );
}

export function ShortcutsDialog({ onClose }: { onClose(): void }): ReactNode {
  return (
    <Dialog title="Keyboard shortcuts" width={660} onClose={onClose}>
      <div className={styles.shortcuts} role="group" aria-label="Keys" tabIndex={0}>
        {Object.entries(GROUPS).map(([title, entries]) => (
          <Section key={title} title={title}>
            {entries.map(
              ({ label, keys }) =>
                keys !== undefined && (
                  <div key={label} className="inline">
                    <span className="spacer muted">{label}</span>
                    <Keys keys={keys} />
                  </div>
                ),
            )}
          </Section>
        ))}
      </div>
    </Dialog>
  );
}
