import { ConsoleError } from '../../shared/errors.ts';
import { startDemo } from '../demo/demo.ts';
import { attachOrHost } from '../engine/attach-or-host.ts';
import { attach, type Link } from '../transport/link.ts';
import { connectOverSsh } from '../transport/ssh.ts';
import type { Target } from './target.ts';

async function openLocal(
  where: { workspaceFile: string; dataDir?: string },
  attachOnly: boolean,
): Promise<Link> {
  const { workspaceFile, dataDir } = where;
  const link = await (attachOnly ? attach : attachOrHost)({ workspaceFile, dataDir, role: 'window' });
  if (link !== null) return link;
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
