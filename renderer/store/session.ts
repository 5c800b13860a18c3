import { create } from 'zustand';
import type { Cell, Ledger, LedgerChange } from '../../shared/contract/ledger.ts';
import type { Session } from '../../shared/desktop-contract.ts';
import { messageOf } from '../../shared/errors.ts';
import { applyLedgerChange } from '../../shared/ledger-change.ts';
import { onEvent, request } from './bridge.ts';

interface SessionState {
  session: Session | null;
  ledger: Ledger | null;
  /** The ledger comes from the present connection. Otherwise it is old news, and must look it. */
  live: boolean;
  /** Why a connected engine gave no ledger. */
  ledgerError: string | null;
}

export const useSessionStore = create<SessionState>(() => ({
  session: null,
  ledger: null,
  live: false,
  ledgerError: null,
}));

/** Changes that came while `ledger.get` was under way. Its identity also tells which read is the latest. */
let early: LedgerChange[] | null = null;

export async function readLedger(): Promise<void> {
  const changes: LedgerChange[] = [];
  early = changes;
  useSessionStore.setState({ live: false, ledgerError: null });
  try {
    const read = await request('ledger.get', {});
    if (early !== changes) return;
    const ledger = changes.filter((change) => change.takenAt >= read.takenAt).reduce(applyLedgerChange, read);
    useSessionStore.setState({ ledger, live: true });
  } catch (error) {
    if (early !== changes) return;
    useSessionStore.setState({ ledgerError: messageOf(error) });
  }
  early = null;
}

function takeSession(session: Session): void {
  const before = useSessionStore.getState().session;
  if (session.state === 'connected') {
    useSessionStore.setState({ session });
    if (before?.state !== 'connected' || before.serial !== session.serial) void readLedger();
    return;
  }
  early = null;
  useSessionStore.setState(({ ledger }) => ({
    session,
    live: false,
    ledger: session.state === 'disconnected' ? ledger : null,
  }));
}

function takeChange(change: LedgerChange): void {
  const { ledger, live } = useSessionStore.getState();
  if (early !== null) early.push(change);
  // A change may still be on its way when the answer that already holds it arrives.
  else if (live && ledger !== null && change.takenAt >= ledger.takenAt)
    useSessionStore.setState({ ledger: applyLedgerChange(ledger, change) });
}

/** Keeps the store in step with the main process, for the life of the page. */
export function followSession(): void {
  onEvent('desktop.session', takeSession);
  onEvent('ledger.changed', takeChange);
  void request('desktop.session', {}).then((session) => {
    if (useSessionStore.getState().session === null) takeSession(session);
  });
}

/** Panes are drawn only once there is a ledger. Select a part of it to draw again only when that changes. */
export function useLedger(): Ledger;
export function useLedger<T>(select: (ledger: Ledger) => T): T;
export function useLedger<T>(select?: (ledger: Ledger) => T): T | Ledger {
  return useSessionStore(({ ledger }) => {
    if (ledger === null) throw new Error('There is no ledger yet.');
    return select === undefined ? ledger : select(ledger);
  });
}

export function useCell(repo: string | undefined, name: string | undefined): Cell | undefined {
  return useLedger((ledger) => ledger.cells.find((cell) => cell.repo === repo && cell.name === name));
}

/** False while the connection is lost: nothing may then be shown as current. */
export function useLive(): boolean {
  return useSessionStore((state) => state.live);
}
