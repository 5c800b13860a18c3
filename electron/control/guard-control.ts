import { ConsoleError } from '../../shared/errors.ts';
import type { ControlWriter } from './control-writer.ts';
import type { DataFolderLock } from './data-folder.ts';
import { pinDatabase } from './pin-database.ts';

export interface ControlGuard {
  /** Why the engine cannot go on: its lock or its control.db is no longer the one in the data folder. */
  loss(): ConsoleError | null;
  /** Closes control.db. If it was deleted or replaced, what it held is first saved through the open connection. */
  close(): void;
}

export function guardControl(dataDir: string, lock: DataFolderLock, writer: ControlWriter): ControlGuard {
  const pinned = pinDatabase(writer.db);

  const describeLoss = (): string | null => {
    if (lock.isLost()) {
      return (
        `The data folder ${dataDir}, or its engine.lock, was deleted or moved while the engine ran, so the engine ` +
        'stopped. The next one builds the lenses anew, but only a backup of control.db brings back job history, ' +
        'snapshots and alerts that went with it.'
      );
    }
    if (!pinned.isLost()) return null;
    return `${writer.db.name} was deleted or replaced while the engine ran, so the engine stopped. What the file held is ${pinned.describeRescue()}.`;
  };

  let found: ConsoleError | null = null;
  const loss = (): ConsoleError | null => {
    // Closing removes the log, which is no loss.
    const message = found === null && writer.db.open ? describeLoss() : null;
    if (message !== null) found = new ConsoleError('failed', message);
    return found;
  };

  return {
    loss,
    close() {
      // Without the lock, whatever is in the folder may be another engine's.
      if (lock.isLost() || loss() === null) return writer.close();
      writer.flush();
      pinned.rescue(() => writer.close());
    },
  };
}
