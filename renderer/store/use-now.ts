import { useEffect, useReducer } from 'react';
import { HOUR_MS, SECOND_MS } from '../../shared/time.ts';
import { useLedger, useSessionStore } from './session.ts';

/** The engine's time, which is what every time in the contract is measured by. */
export function engineNow(): number {
  return Date.now() + (useSessionStore.getState().session?.clockOffsetMs ?? 0);
}

/** The engine's time; draws the component again every `everyMs`. Keep it out of a request's parameters. */
export function useNow(everyMs = SECOND_MS): number {
  const [, tick] = useReducer((ticks: number) => ticks + 1, 0);
  useEffect(() => {
    // On the clock's own beat, so that all ages on the screen move together.
    let timer: ReturnType<typeof setTimeout>;
    const wait = (): void => {
      timer = setTimeout(() => (tick(), wait()), everyMs - (Date.now() % everyMs));
    };
    wait();
    return () => clearTimeout(timer);
  }, [everyMs]);
  return engineNow();
}

/** The same, for the ages in the ledger: with none to count, a healthy window is not drawn every second. */
export function useLedgerNow(): number {
  const counting = useLedger(
    ({ cells, chain }) => chain.hold !== null || cells.some((cell) => cell.staleSince !== null),
  );
  return useNow(counting ? SECOND_MS : HOUR_MS);
}
