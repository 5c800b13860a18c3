import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'smol-toml';

/** Real crates that rustc builds alone, with no dependencies. */
const NAMES = ['smallvec', 'slab', 'bytes'];

export interface Crate {
  name: string;
  folder: string;
}

export function debianCrates(names = NAMES): Crate[] {
  const registry = process.env.DEBIAN_CRATES ?? '/usr/share/cargo/registry';
  const folders = existsSync(registry) ? readdirSync(registry) : [];
  return names.map((name) => {
    const folder = folders.find((each) => each.replace(/-[\d.]+$/, '') === name);
    if (!folder)
      throw new Error(
        `Install librust-${name.replaceAll('_', '-')}-dev, or set DEBIAN_CRATES to a folder that holds its source.`,
      );
    return { name: name.replaceAll('-', '_'), folder: join(registry, folder) };
  });
}

export function editionOf({ folder }: Crate): string {
  const manifest = parse(readFileSync(join(folder, 'Cargo.toml'), 'utf8')) as {
    package: { edition?: string };
  };
  return manifest.package.edition ?? '2015';
}

/** With the `std` feature, and with nightly options allowed. */
export function rustc(folder: string, edition: string, ...args: string[]): { ok: boolean; messages: string } {
  const { status, stderr } = spawnSync(
    'rustc',
    ['--edition', edition, '--cfg', 'feature="std"', '--cap-lints', 'warn', ...args],
    {
      cwd: folder,
      env: { ...process.env, RUSTC_BOOTSTRAP: '1' },
      encoding: 'utf8',
      maxBuffer: 2 ** 30,
    },
  );
  return { ok: status === 0, messages: stderr };
}
