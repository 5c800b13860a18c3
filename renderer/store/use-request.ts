import { useCallback, useEffect, useEffectEvent, useRef, useState } from 'react';
import type {
  WindowEventName,
  WindowMethod,
  WindowParams,
  WindowResult,
} from '../../shared/desktop-contract.ts';
import { messageOf } from '../../shared/errors.ts';
import { onEvent, request } from './bridge.ts';
import { coalesce, type Coalesced } from './coalesce.ts';
import { useSessionStore } from './session.ts';

export interface LoadOptions {
  reloadOn?: WindowEventName[];
  /** Loads again when this changes: a cell's `foldedAt`, say. */
  version?: string | number | null;
  /** The least time between two reloads. */
  gapMs?: number;
  /**
   * What the answer is about, such as a member. While that stays the same, the old answer is kept until the one for
   * new parameters has loaded, as for a filter that is being typed.
   */
  subject?: string;
  /** The answer says nothing of how things stand now, so it may outlast its connection and a failed reload. */
  timeless?: boolean;
}

export interface Loaded<T> {
  data: T | undefined;
  error: string | null;
  /** There is no answer yet for these parameters. A reload does not count. */
  loading: boolean;
  reload(): void;
}

interface Answer<T> {
  key: string;
  subject: string | undefined;
  /** Of the connection that gave it. */
  serial: number;
  data: T | undefined;
  error: string | null;
}

/**
 * Calls `load` for each new `key` (unless it is null) and each new connection, and as `options` say. An answer is
 * dropped once it cannot be kept up to date: when its connection is gone, or a reload fails.
 */
export function useLoad<T>(key: string | null, load: () => Promise<T>, options: LoadOptions = {}): Loaded<T> {
  const { reloadOn = [], version, gapMs = 250, subject, timeless = false } = options;
  const serial = useSessionStore(({ session }) => (session?.state === 'connected' ? session.serial : null));
  const [latest, setLatest] = useState<Answer<T>>();
  const loader = useRef<Coalesced>(null);
  const loadLatest = useEffectEvent(load);
  const events = reloadOn.join();

  // Declared first, so that a change of both version and key asks the stopped loader and loads only once.
  useEffect(() => loader.current?.ask(), [version]);

  useEffect(() => {
    if (key === null || serial === null) return;
    let wanted = true;
    const coalesced = coalesce(async () => {
      try {
        const data = await loadLatest();
        if (wanted) setLatest({ key, subject, serial, data, error: null });
      } catch (error) {
        if (wanted)
          setLatest((old) => ({
            key,
            subject,
            serial,
            data: timeless && old?.key === key ? old.data : undefined,
            error: messageOf(error),
          }));
      }
    }, gapMs);
    loader.current = coalesced;
    coalesced.ask();
    const names = events === '' ? [] : (events.split(',') as WindowEventName[]);
    const stops = names.map((name) => onEvent(name, coalesced.ask));
    return () => {
      wanted = false;
      coalesced.stop();
      stops.forEach((stop) => stop());
    };
  }, [key, subject, serial, events, gapMs, timeless]);

  const reload = useCallback(() => loader.current?.ask(), []);
  if (key === null) return { data: undefined, error: null, loading: false, reload };
  const answer = timeless || latest?.serial === serial ? latest : undefined;
  if (answer?.key === key) return { data: answer.data, error: answer.error, loading: false, reload };
  const data = subject !== undefined && answer?.subject === subject ? answer.data : undefined;
  return serial === null
    ? { data, error: 'The engine is not connected.', loading: false, reload }
    : { data, error: null, loading: true, reload };
}

/** The answer to one request. Null parameters send nothing. */
export function useRequest<M extends WindowMethod>(
  method: M,
  params: WindowParams<M> | null,
  options?: LoadOptions,
): Loaded<WindowResult<M>> {
  const key = params === null ? null : JSON.stringify([method, params]);
  return useLoad(key, () => request(method, params as WindowParams<M>), options);
}
