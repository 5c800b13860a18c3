import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { cliCommand } from './app.fixture.ts';

export interface Sshd {
  /** Makes the app and the command line reach this server, and nothing else, as the host `oden`. */
  env: Record<string, string>;
  /** Holds `ssh-config`, `user-key`, and `user-key.pub`, which is the server's authorized_keys. */
  folder: string;
  /** Drops every connection, and each new one until `restore`. */
  cut(): void;
  restore(): void;
  close(): void;
}

const quoted = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`;

/** A real sshd on loopback, with keys and configuration of its own in `parent`. It reads nothing in ~/.ssh. */
export async function startSshd(parent: string): Promise<Sshd> {
  const folder = join(parent, 'ssh');
  const at = (name: string): string => join(folder, name);
  const write = (name: string, ...lines: string[]): void =>
    writeFileSync(at(name), `${lines.join('\n')}\n`, { mode: 0o700 });
  mkdirSync(folder);
  for (const key of ['host-key', 'user-key'])
    execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', at(key)]);
  // As root, sshd insists on the folder that its service would have made.
  if (process.getuid?.() === 0) mkdirSync('/run/sshd', { recursive: true });
  write(
    'sshd-config',
    `HostKey ${at('host-key')}`,
    `AuthorizedKeysFile ${at('user-key.pub')}`,
    'AuthenticationMethods publickey',
    'StrictModes no',
    'PermitUserRC no',
    // PAM lets in an account whose password is locked, as root's is in a container, but it needs root.
    `UsePAM ${process.getuid?.() === 0 ? 'yes' : 'no'}`,
    `SetEnv HOME=${folder}`,
  );

  // One sshd a connection, as under inetd: the test holds the port and each socket, and so can cut them.
  const live = new Set<Socket>();
  let isCut = false;
  const server = createServer((socket) => {
    if (isCut) return void socket.destroy();
    const sshd = spawn('/usr/sbin/sshd', ['-i', '-f', at('sshd-config'), '-E', at('sshd.log')], {
      stdio: ['pipe', 'pipe', 'ignore'],
    });
    live.add(socket);
    socket.on('error', () => {}).on('close', () => (live.delete(socket), sshd.stdin.end()));
    socket.pipe(sshd.stdin.on('error', () => {}));
    sshd.stdout.pipe(socket);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  write('known-hosts', `oden ${readFileSync(at('host-key.pub'), 'utf8')}`);
  write(
    'ssh-config',
    'HostName 127.0.0.1',
    `Port ${(server.address() as AddressInfo).port}`,
    'HostKeyAlias oden',
    `UserKnownHostsFile ${at('known-hosts')}`,
    `IdentityFile ${at('user-key')}`,
    'IdentitiesOnly yes',
    'IdentityAgent none',
  );
  write('ssh', '#!/bin/sh', `exec ssh -F ${quoted(at('ssh-config'))} "$@"`);
  write('nornir-console', '#!/bin/sh', `exec ${cliCommand.map(quoted).join(' ')} "$@"`);

  function cut(): void {
    isCut = true;
    for (const socket of live) socket.destroy();
  }
  return {
    folder,
    env: { NORNIR_SSH: at('ssh'), NORNIR_REMOTE_COMMAND: at('nornir-console') },
    cut,
    restore: () => void (isCut = false),
    close: () => (cut(), void server.close()),
  };
}
