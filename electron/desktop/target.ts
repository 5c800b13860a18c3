import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { z } from 'zod';

/** What a session is asked to open. A remote target's paths are the far side's. */
export const target = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('demo'), dataDir: z.string().optional() }),
  z.object({ kind: z.literal('local'), workspaceFile: z.string(), dataDir: z.string().optional() }),
  z.object({
    kind: z.literal('remote'),
    host: z.string(),
    workspaceFile: z.string().optional(),
    dataDir: z.string().optional(),
  }),
]);
export type Target = z.infer<typeof target>;

/** What the app's arguments ask for, if anything. Chromium's own switches are among them, and are passed over. */
export function targetOfArguments(args: string[], cwd: string): Target | null {
  const text = { type: 'string' } as const;
  const { values } = parseArgs({ args, strict: false, options: { workspace: text, data: text, host: text } });
  const [workspaceFile, data, host] = [values.workspace, values.data, values.host].map((value) =>
    typeof value === 'string' ? value : undefined,
  );
  if (host !== undefined) return { kind: 'remote', host, workspaceFile, dataDir: data };
  const dataDir = data === undefined ? undefined : resolve(cwd, data);
  if (workspaceFile !== undefined)
    return { kind: 'local', workspaceFile: resolve(cwd, workspaceFile), dataDir };
  return dataDir !== undefined || values.demo === true ? { kind: 'demo', dataDir } : null;
}
