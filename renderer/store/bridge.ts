import type {
  Bridge,
  WindowEvent,
  WindowEventName,
  WindowMethod,
  WindowParams,
  WindowResult,
} from '../../shared/desktop-contract.ts';
import { fromOutcome } from '../../shared/errors.ts';

declare global {
  interface Window {
    nornir: Bridge;
  }
}

/** Rejects with a ConsoleError. */
export async function request<M extends WindowMethod>(
  method: M,
  params: WindowParams<M>,
): Promise<WindowResult<M>> {
  return fromOutcome(await window.nornir.request(method, params));
}

type PayloadOf<E extends WindowEventName> = Extract<WindowEvent, { name: E }>['payload'];

// One subscription serves all listeners, as each one makes the bridge copy every event.
const listeners = new Set<(event: WindowEvent) => void>();
let subscribed = false;

/** Returns the way to stop listening. */
export function onEvent<E extends WindowEventName>(
  name: E,
  listener: (payload: PayloadOf<E>) => void,
): () => void {
  if (!subscribed) window.nornir.subscribe((event) => listeners.forEach((each) => each(event)));
  subscribed = true;
  const filtered = (event: WindowEvent): void => {
    if (event.name === name) listener(event.payload as PayloadOf<E>);
  };
  listeners.add(filtered);
  return () => void listeners.delete(filtered);
}
