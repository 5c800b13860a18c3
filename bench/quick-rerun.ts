import { spawnSync } from 'node:child_process';
import { timeMs } from './figures.ts';
import { run } from './programs.ts';
import type { Stage, StagedMember } from './stage.ts';

/** The least that somebody without us runs after a push. Without jscpd on PATH it is git alone, which is harder to beat. */
export async function prepareQuickRerun(
  stage: Stage,
  { dir }: StagedMember,
): Promise<{ name: string; timeMs: () => Promise<number> }> {
  const cwd = await stage.newFolder();
  await run('git', ['clone', '--quiet', dir, cwd]);
  const hasJscpd = spawnSync('jscpd', ['--version']).status === 0;
  return {
    name: hasJscpd ? 'the quick rerun' : 'git log alone',
    timeMs: () =>
      timeMs(async () => {
        await run('git', ['log', '-1', '--numstat'], { cwd });
        for (const flag of hasJscpd ? ['--silent', '--complexity'] : [])
          await run('jscpd', [flag, '.'], { cwd });
      }),
  };
}
