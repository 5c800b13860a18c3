import { Command } from 'cmdk';
import { Search } from 'lucide-react';
import { Dialog } from 'radix-ui';
import { useState, type ReactNode } from 'react';
import { useSessionStore } from '../store/session.ts';
import { Modal } from '../ui/dialog.tsx';
import { paletteEntries } from './palette-entries.ts';
import styles from './palette.module.css';
import { Keys } from './shortcuts-dialog.tsx';

export function Palette({ onClose }: { onClose(): void }): ReactNode {
  const [query, setQuery] = useState('');
  // As it stood on opening, so that no entry moves under the cursor.
  const [ledger] = useState(useSessionStore.getState().ledger);
  return (
    <Modal onClose={onClose} style={{ width: 580 }} aria-describedby={undefined}>
      <Dialog.Title className="visually-hidden">Command palette</Dialog.Title>
      <Command className={styles.palette} label="Command" shouldFilter={false} vimBindings={false} loop>
        <div className={styles.query}>
          <Search aria-hidden className="muted" />
          <Command.Input
            placeholder="Type a command, a member, a lens or a job's number"
            value={query}
            onValueChange={setQuery}
          />
        </div>
        <Command.List>
          {paletteEntries(ledger, query).map(([group, commands]) => (
            <Command.Group key={group} heading={group}>
              {commands.map(({ label, about, icon: Icon, keys, run }) => (
                <Command.Item key={label} value={`${group} ${label}`} onSelect={() => (onClose(), run())}>
                  <Icon aria-hidden className="muted" />
                  <span className="truncate">{label}</span>
                  <span className="spacer truncate muted">{about}</span>
                  {keys !== undefined && <Keys keys={keys} />}
                </Command.Item>
              ))}
            </Command.Group>
          ))}
        </Command.List>
        <Command.Empty>Nothing matches.</Command.Empty>
      </Command>
    </Modal>
  );
}
