import { spawn } from 'node:child_process';
import { ConsoleError } from '../../shared/errors.ts';
import { SECOND_MS } from '../../shared/time.ts';
import { type Link, linkTo } from './link.ts';
import { connectOver } from './stream-client.ts';

const LOGIN_LIMIT_MS = 60 * SECOND_MS;
const LAST_WORDS_MS = SECOND_MS;
const KEPT_ERROR_LENGTH = 1000;

export interface SshOptions {
  /** Whatever ssh takes as a destination, an alias of the user's ssh configuration too. */
  host: string;
  /** Both are paths on the far side. */
  workspaceFile?: string;
  dataDir?: string;
  /** A window has no terminal in which ssh could ask for anything. */
  window: boolean;
}

/** One word for the far side's shell. Only a leading `~/` keeps its meaning. */
function quote(path: string): string {
  const home = path.startsWith('~/') ? '~/' : '';
  return `${home}'${path.slice(home.length).replaceAll("'", `'\\''`)}'`;
}

export function sshArguments({ host, workspaceFile, dataDir, window }: SshOptions): string[] {
  if (!/^[\p{L}\p{N}_[][\p{L}\p{N}_.@:%+/[\]-]*$/u.test(host) || host.includes('@-')) {
    throw new ConsoleError(
      'usage',
      `"${host}" is not a host name. Write it as ssh takes it, such as oden or ops@oden; it cannot start with "-".`,
    );
  }
  const command = [
    process.env.NORNIR_REMOTE_COMMAND ?? 'nornir-console',
    'attach',
    ...(workspaceFile ? ['--workspace', quote(workspaceFile)] : []),
    ...(dataDir ? ['--data', quote(dataDir)] : []),
  ];
  const settings = [
    'ConnectTimeout=15',
    'ClearAllForwardings=yes',
    'RemoteCommand=none',
    ...(window ? ['BatchMode=yes'] : []),
  ];
  return ['-T', ...settings.flatMap((setting) => ['-o', setting]), '--', host, command.join(' ')];
}

/** Runs the user's own ssh, which does the authentication, with `nornir-console attach` on the far side. */
export async function connectOverSsh(options: SshOptions): Promise<Link> {
  const ssh = spawn(process.env.NORNIR_SSH ?? 'ssh', sshArguments(options), { windowsHide: true });
  let said = '';
  ssh.stderr
    .setEncoding('utf8')
    .on('data', (text: string) => (said = (said + text).slice(-KEPT_ERROR_LENGTH)));
  ssh.on('error', (error) => (said = `Cannot run ssh: ${error.message}`));
  const ended = new Promise((resolve) => ssh.on('close', resolve));

  const end = async (): Promise<string> => {
    ssh.stdin.end();
    const limit = setTimeout(() => {
      ssh.kill('SIGKILL');
      ssh.stdout.destroy();
      ssh.stderr.destroy();
    }, LAST_WORDS_MS);
    await ended;
    clearTimeout(limit);
    return `${options.host}: ${said.trim() || 'the connection was closed.'}`;
  };
  const giveUp = setTimeout(() => {
    said += '\nIt did not answer in time.';
    void end();
  }, LOGIN_LIMIT_MS);
  try {
    return linkTo(
      'remote',
      await connectOver(
        { input: ssh.stdout, output: ssh.stdin, logsIn: true, end },
        options.window ? 'window' : 'events',
      ),
    );
  } finally {
    clearTimeout(giveUp);
  }
}
