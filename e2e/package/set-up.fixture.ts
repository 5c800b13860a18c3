import { execFileSync, spawnSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { flipFuses, FuseV1Options, FuseVersion } from '@electron/fuses';
import { ARTIFACT, DEB, INSPECTABLE, INSTALLED, NAME, PROGRAM, TAR_GZ } from './artifacts.fixture.ts';

function whyNotToInstall(): string {
  if (!existsSync(DEB)) return 'No .deb was built.';
  if (process.getuid?.() !== 0) return 'Installing the .deb takes root.';
  if (spawnSync('dpkg-query', ['--status', NAME]).status === 0 || existsSync(`/usr/bin/${NAME}`))
    return `This machine has a ${NAME} of its own, which the tests leave alone.`;
  return '';
}

export function removeDeb(): void {
  rmSync(join(INSTALLED, INSPECTABLE), { force: true });
  execFileSync('dpkg', ['--purge', NAME], { stdio: 'pipe' });
}

/**
 * Unpacks the .tar.gz and installs the .deb, both where nothing can load from the checkout's node_modules.
 * The tests of the window get the .deb's app, or else the other.
 */
export default async function setUp(): Promise<() => void> {
  // A user's path may have a space.
  const folder = mkdtempSync(join(tmpdir(), 'nornir package-'));
  const whyNot = whyNotToInstall();
  const cleanUp = () => {
    rmSync(folder, { recursive: true });
    if (whyNot === '') removeDeb();
  };
  const app = whyNot === '' ? INSTALLED : join(folder, ARTIFACT);
  try {
    execFileSync('tar', ['-xf', TAR_GZ, '-C', folder]);
    if (whyNot === '') execFileSync('dpkg', ['--install', DEB], { stdio: 'pipe' });
    else console.log(`${whyNot} The tests of its installation are skipped.`);
    copyFileSync(join(app, PROGRAM), join(app, INSPECTABLE));
    await flipFuses(join(app, INSPECTABLE), {
      version: FuseVersion.V1,
      [FuseV1Options.EnableNodeCliInspectArguments]: true,
    });
  } catch (error) {
    cleanUp();
    throw error;
  }
  process.env.NORNIR_TEST_APP = join(app, INSPECTABLE);
  process.env.NORNIR_TEST_UNPACKED = join(folder, ARTIFACT);
  process.env.NORNIR_TEST_WHY_NOT_INSTALLED = whyNot;
  return cleanUp;
}
