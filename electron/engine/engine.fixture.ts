import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import type { Ledger } from '../../shared/contract/ledger.ts';
import { readOccupant, type Role } from '../control/data-folder.ts';
import { createRepository, temporaryFolder, type TestRepository } from '../git/repository.fixture.ts';
import { startEngine } from './engine.ts';
import { startProgram } from './program.fixture.ts';

export const CLI = join(import.meta.dirname, '../cli/main.ts');

/** Real repositories, each with one commit, and a workspace file named `test` that lists them. */
export function createWorkspace<Name extends string>(names: Name[], settings = '') {
  const folder = temporaryFolder();
  const repos = {} as Record<Name, TestRepository>;
  for (const name of names) {
    repos[name] = createRepository(join(folder, name));
    repos[name].commit('Begin', { 'src/lib.rs': 'pub fn answer() -> u32 { 42 }\n' });
  }
  const workspaceFile = join(folder, 'nornir-workspace.toml');
  const dataDir = join(folder, 'data');
  const write = (members: string[], extra = settings) => {
    const tables = members.map((name) => `[repos.${name}]\npath = "${name}"\n`);
    writeFileSync(workspaceFile, ['[workspace]\nname = "test"\n', ...tables, extra].join('\n'));
  };
  write(names);

  /** Runs a real command line on this workspace, with `env` added. What it starts is killed when the test ends. */
  const commandLine = (command: [string, ...string[]] = [process.execPath, CLI], env = {}) => {
    const spawnCli = (verb: string, ...args: string[]) => {
      const cli = startProgram(
        [...command, ...verb.split(' '), '--workspace', workspaceFile, '--data', dataDir, ...args],
        env,
      );
      onTestFinished(async () => {
        cli.child.kill('SIGKILL');
        await cli.ended;
      });
      return cli;
    };
    return {
      spawnCli,
      cli: (verb: string, ...args: string[]) => spawnCli(verb, ...args).ended,
      /** A real `serve` process, once it listens. */
      async serve(...args: string[]) {
        const server = spawnCli('serve', ...args);
        await expect
          .poll(() => readOccupant(dataDir))
          .toMatchObject({ pid: server.child.pid, socket: expect.any(String) });
        return server;
      },
    };
  };

  return {
    folder,
    repos,
    workspaceFile,
    dataDir,
    write,
    commandLine,
    ...commandLine(),
    /** An engine in this process, stopped when the test ends. */
    async start(role: Role = 'serve') {
      const engine = await startEngine({ workspaceFile, dataDir, role });
      onTestFinished(() => engine.stop());
      const { request, subscribe } = engine.connect('operator');
      const until = async (holds: (ledger: Ledger) => boolean) => {
        await expect.poll(() => holds(engine.core.ledger())).toBe(true);
        return engine.core.ledger();
      };
      return { engine, request, subscribe, until };
    },
  };
}
