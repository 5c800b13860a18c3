// What a git hook runs at each push, done without loading the command line. It must import neither zod, commander nor
// SQLite, and it also runs on Node 20. If it throws or declines, scripts/nornir-console.js goes on to the command line.
import { readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { parseArgs } from 'node:util';
import type { Method, Params, Result } from '../../shared/contract.ts';
import { PROTOCOL } from '../../shared/contract/protocol.ts';
import { type Outcome, fromOutcome } from '../../shared/errors.ts';
import { VERSION } from '../../shared/version.ts';
import { isLongLived, readOccupant, resolveDataDir } from '../control/occupant.ts';
import { localOperator } from '../transport/operator.ts';
import { findWorkspaceFile } from '../workspace/find-workspace-file.ts';
import { parseToml } from '../workspace/parse-toml.ts';

/** Under the time between two heartbeats, so that nothing but replies arrives. */
const PATIENCE_MS = 3000;

export function askedText(repo: string | undefined): string {
  return `Asked the engine to fetch ${repo ?? 'every member'}.`;
}

/** True if it has done what `fetch` with these arguments would. To ask twice does no harm. */
export async function fetchWithoutWaiting(args: string[]): Promise<boolean> {
  const [flag, text] = [{ type: 'boolean' }, { type: 'string' }] as const;
  const options = { 'no-wait': flag, 'require-engine': flag, quiet: flag, workspace: text, data: text };
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const file = values.workspace ?? findWorkspaceFile(process.cwd());
  if (!values['no-wait'] || positionals.length > 1 || !file || values.data === '') return false;

  const { name } = parseToml(file, readFileSync(file, 'utf8')).workspace as { name: string };
  const occupant = readOccupant(resolveDataDir(values.data, name));
  if (!occupant?.socket || !isLongLived(occupant.role)) return false;

  const socket = connect(occupant.socket).setEncoding('utf8');
  const timer = setTimeout(() => socket.destroy(), PATIENCE_MS);
  const chunks: AsyncIterator<string> = socket[Symbol.asyncIterator]();
  const request = async <M extends Method>(method: M, params: Params<M>): Promise<Result<M>> => {
    socket.write(`${JSON.stringify({ id: 1, method, params })}\n`);
    let reply = '';
    while (!reply.endsWith('\n')) {
      const chunk = await chunks.next();
      if (chunk.done) throw new Error('The engine closed the connection.');
      reply += chunk.value;
    }
    return fromOutcome(JSON.parse(reply) as Outcome<Result<M>>);
  };
  try {
    const engine = await request('engine.hello', {
      protocol: PROTOCOL,
      version: VERSION,
      operator: localOperator(),
    });
    if (engine.workspace !== name || engine.version !== VERSION) return false;
    const [repo] = positionals;
    await request('members.fetch', { repo, wait: false });
    if (!values.quiet) console.log(askedText(repo));
    return true;
  } finally {
    clearTimeout(timer);
    socket.destroy();
  }
}
