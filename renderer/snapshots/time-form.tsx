import { useState, type ReactNode } from 'react';
import { messageOf } from '../../shared/errors.ts';
import { parseTime } from '../../shared/parse-time.ts';
import { toIso } from '../../shared/time.ts';
import { engineNow } from '../store/index.ts';
import { Button, SearchField, toast } from '../ui/index.ts';
import { showLedgerAt } from './viewed-time.ts';

/** Opens the ledger as it stood at a typed time. */
export function TimeForm(): ReactNode {
  const [text, setText] = useState('');

  function show(): void {
    try {
      showLedgerAt(toIso(parseTime(text, engineNow(), 'past')));
    } catch (error) {
      toast(messageOf(error), { tone: 'bad' });
    }
  }

  return (
    <form className="inline" onSubmit={(event) => (event.preventDefault(), show())}>
      <span className="muted" aria-hidden>
        The ledger as it stood at
      </span>
      <SearchField
        label="The ledger as it stood at"
        placeholder="02:47, or 10m ago"
        value={text}
        onChange={setText}
      />
      <Button type="submit" disabled={text.trim() === ''}>
        Show
      </Button>
    </form>
  );
}
