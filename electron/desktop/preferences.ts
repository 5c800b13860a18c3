import { readFileSync, writeFileSync } from 'node:fs';
import { z } from 'zod';
import { theme } from '../../shared/desktop-contract.ts';
import { messageOf } from '../../shared/errors.ts';
import { editor, forgeKind } from '../../shared/links.ts';
import { target } from './target.ts';

// Each value falls back alone, so that one bad entry does not lose the others.
const stored = z.object({
  theme: theme.catch('system'),
  window: z
    .object({ width: z.int().positive(), height: z.int().positive(), maximized: z.boolean() })
    .catch({ width: 1440, height: 900, maximized: false }),
  lastTarget: target.catch({ kind: 'demo' }),
  editor: editor.nullable().catch(null),
  /** By host. */
  forges: z.record(z.string(), forgeKind).catch({}),
  /** By workspace and member. */
  checkouts: z.record(z.string(), z.string()).catch({}),
});
type Stored = z.infer<typeof stored>;

export interface Preferences {
  get(): Stored;
  set(change: Partial<Stored>): void;
}

/** Preferences are a convenience: a file that cannot be read or written never stops the console. */
export function openPreferences(file: string): Preferences {
  let current: Stored;
  try {
    current = stored.parse(JSON.parse(readFileSync(file, 'utf8')));
  } catch {
    current = stored.parse({});
  }
  return {
    get: () => current,
    set(change) {
      current = { ...current, ...change };
      try {
        writeFileSync(file, `${JSON.stringify(current, null, 2)}\n`);
      } catch (error) {
        console.error(`Cannot remember preferences in ${file}: ${messageOf(error)}`);
      }
    },
  };
}
