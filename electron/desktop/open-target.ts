import { ConsoleError } from '../../shared/errors.ts';
import { startDemo } from '../demo/demo.ts';
import { attachOrHost } from '../engine/attach-or-host.ts';
import { FOLDS } from '../lenses/folds.ts';
import { attach, type Link } from '../transport/link.ts';
import { connectOverSsh } from '../transport/ssh.ts';
import { readWorkspaceFile } from '../workspace/workspace-file.ts';
import { adoptShellVariables } from './login-shell.ts';
import type { Target } from './target.ts';

async function openLocal(
  where: { workspaceFile: string; dataDir?: string },
  attachOnly: boolean,
): Promise<Link> {
  const { workspaceFile, dataDir } = where;
  const options = { workspaceFile, dataDir, role: 'window' } as const;
  const link = await attach(options);
  if (link !== null) return link;
  if (!attachOnly) {
    await adoptShellVariables(readWorkspaceFile(workspaceFile, FOLDS).alerts.webhooks);
    return attachOrHost(options);
  }
  throw new ConsoleError(
    'failed',
    'No engine is running on this data folder. Start it again, or reconnect now to run one in this window.',
  );
}

export async function openTarget(
  target: Target,
  { attachOnly, demoFolder }: { attachOnly: boolean; demoFolder: string },
): Promise<Link> {
  if (target.kind === 'remote') return connectOverSsh({ ...target, window: true });
  if (target.kind === 'local') return openLocal(target, attachOnly);

  const demo = await startDemo(target.dataDir ?? demoFolder);
  try {
    const link = await openLocal(demo, attachOnly);
    return { ...link, close: () => link.close().finally(() => demo.stop()) };
  } catch (error) {
    await demo.stop();
    throw error;
  }
}
