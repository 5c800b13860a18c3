import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { flipFuses, FuseV1Options, FuseVersion } from '@electron/fuses';

const PROGRAM = 'nornir-console-desktop';
const unpacked = join(
  import.meta.dirname,
  '..',
  '..',
  'dist',
  process.arch === 'x64' ? 'linux-unpacked' : `linux-${process.arch}-unpacked`,
);
export const builtProgram = join(unpacked, PROGRAM);

/** Copies the Linux package out of the checkout, so that nothing can load from the checkout's node_modules. */
export default async function copyApp(): Promise<() => void> {
  const folder = mkdtempSync(join(tmpdir(), 'nornir-package-'));
  // The space is there in every real installation.
  const program = join(folder, 'Nornir Console', PROGRAM);
  cpSync(unpacked, join(program, '..'), { recursive: true, verbatimSymlinks: true });
  // Playwright drives the main process through the inspector. The copy differs in this one fuse.
  await flipFuses(program, { version: FuseVersion.V1, [FuseV1Options.EnableNodeCliInspectArguments]: true });
  process.env.NORNIR_TEST_APP = program;
  return () => rmSync(folder, { recursive: true });
}
