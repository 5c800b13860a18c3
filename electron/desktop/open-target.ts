import { startDemo } from '../demo/demo.ts';
import { attachOrHost, type Line } from '../engine/open-line.ts';
import { connectOverSsh } from '../engine/ssh.ts';
import type { Target } from './target.ts';

async function openDemo(folder: string): Promise<Line> {
  const demo = await startDemo(folder);
  try {
    const line = await attachOrHost({
      workspaceFile: demo.workspaceFile,
      dataDir: demo.dataDir,
      role: 'window',
    });
    return { ...line, close: () => line.close().finally(() => demo.stop()) };
  } catch (error) {
    await demo.stop();
    throw error;
  }
}

export function openTarget(
  target: Target,
  options: { attachOnly: boolean; demoFolder: string },
): Promise<Line> {
  if (target.kind === 'demo') return openDemo(target.dataDir ?? options.demoFolder);
  const { dataDir } = target;
  if (target.kind === 'remote')
    return connectOverSsh({ host: target.host, workspaceFile: target.workspaceFile, dataDir, window: true });
  return attachOrHost({ workspaceFile: target.workspaceFile, dataDir, role: 'window' });
}
