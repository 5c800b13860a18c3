import { useEffect, useState } from 'react';

const TYPING_PAUSE_MS = 120;

/** Typed text once the typing pauses, so that a word costs one query. Clearing it takes effect at once. */
export function useSettled(text: string): string {
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), text === '' ? 0 : TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text]);
  return text === '' ? '' : settled;
}
