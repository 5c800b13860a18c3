import { type ExecFileSyncOptions, execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';

export function outputOf(program: string, args: string[], options: ExecFileSyncOptions = {}): string {
  return execFileSync(program, args, { ...options, stdio: 'pipe', encoding: 'utf8', maxBuffer: Infinity });
}

/** Two large programs that rustup installs with their symbols. */
export function rustToolchain(): { cargo: string; driver: string } {
  const root = outputOf('rustc', ['--print', 'sysroot']).trim();
  const driver = readdirSync(join(root, 'lib')).find((name) => name.startsWith('librustc_driver'));
  if (driver === undefined) throw new Error(`${root} has no librustc_driver. Install Rust with rustup.`);
  return { cargo: join(root, 'bin', 'cargo'), driver: join(root, 'lib', driver) };
}
