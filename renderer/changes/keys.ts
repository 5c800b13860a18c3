import { useEffect, useEffectEvent } from 'react';
import { matchesKeys } from '../shell/keys.ts';

export const FINDING_KEYS = {
  next: { label: 'Next finding of the change', keys: 'n' },
  previous: { label: 'Previous finding', keys: 'p' },
  accept: { label: 'Accept', keys: 'a' },
  copy: { label: 'Copy as Markdown', keys: 'c' },
  forge: { label: 'Open on the forge', keys: 'o' },
  editor: { label: 'Open in the editor', keys: 'e' },
};
export type FindingKey = keyof typeof FINDING_KEYS;

/** Acts on these keys, unless they are typed into a field, a menu or a dialog. */
export function useKeys(actions: Partial<Record<FindingKey, (() => void) | false>>): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const [, action] =
      Object.entries(actions).find(([name]) => matchesKeys(event, FINDING_KEYS[name as FindingKey].keys)) ??
      [];
    if (
      !action ||
      event.repeat ||
      document.querySelector('[role=dialog], [role=menu], :is(input, textarea, select):focus')
    )
      return;
    event.preventDefault();
    action();
  });
  useEffect(() => {
    window.addEventListener('keydown', onKeyDown);
    return () => window.removeEventListener('keydown', onKeyDown);
  }, []);
}
