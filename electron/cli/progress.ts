import type { Connection } from '../../shared/contract.ts';
import type { Ledger } from '../../shared/contract/ledger.ts';
import { describeChain } from '../../shared/describe.ts';
import { applyLedgerChange } from '../../shared/ledger-change.ts';
import { SECOND_MS } from '../../shared/time.ts';
import { printable } from './terminal.ts';

// A terminal gets one line that is redrawn; a log gets a new line now and then.
const REDRAW_MS = 200;
const LOG_MS = 2 * SECOND_MS;

/** Calls back with each ledger from now on. Resolves to the way to stop. */
export async function followLedger(
  connection: Connection,
  onLedger: (ledger: Ledger) => void,
): Promise<() => void> {
  const early: Parameters<typeof applyLedgerChange>[1][] = [];
  let ledger: Ledger | null = null;
  const unsubscribe = connection.subscribe(({ name, payload }) => {
    if (name !== 'ledger.changed') return;
    if (ledger === null) early.push(payload);
    else onLedger((ledger = applyLedgerChange(ledger, payload)));
  });
  const first = await connection.request('ledger.get', {});
  onLedger(
    (ledger = early.filter(({ takenAt }) => takenAt > first.takenAt).reduce(applyLedgerChange, first)),
  );
  return unsubscribe;
}

function describeProgress({ members, cells, chain, takenAt }: Ledger): string {
  const count = (activity: string): string[] => {
    const busy = members.filter((member) => member.activity === activity).length;
    return busy === 0 ? [] : [`${busy} ${activity}`];
  };
  const current = cells.filter(({ state }) => state === 'current').length;
  const parts = [
    ...count('fetching'),
    ...count('republishing'),
    `${current} of ${cells.length} cells current`,
  ];
  return printable(`${parts.join(', ')}. ${describeChain(chain, Date.parse(takenAt))}`);
}

/** Shows how far the chain has come, until the work ends. */
export async function withProgress<T>(connection: Connection, work: () => Promise<T>): Promise<T> {
  let latest: Ledger | undefined;
  const unsubscribe = await followLedger(connection, (ledger) => (latest = ledger));
  return showProgress(() => (latest === undefined ? '' : describeProgress(latest)), work).finally(
    unsubscribe,
  );
}

/** Keeps a line on standard error up to date, until the work ends. */
export async function showProgress<T>(describe: () => string, work: () => Promise<T>): Promise<T> {
  const { stderr } = process;
  let shown = '';
  const timer = setInterval(
    () => {
      const line = describe();
      if (line !== shown)
        stderr.write(stderr.isTTY ? `\r\x1b[K${line.slice(0, (stderr.columns || 80) - 1)}` : `${line}\n`);
      shown = line;
    },
    stderr.isTTY ? REDRAW_MS : LOG_MS,
  );
  try {
    return await work();
  } finally {
    clearInterval(timer);
    if (stderr.isTTY && shown !== '') stderr.write('\r\x1b[K');
  }
}
