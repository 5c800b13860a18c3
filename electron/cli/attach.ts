import { once } from 'node:events';
import { ConsoleError } from '../../shared/errors.ts';
import { locateEngine, openSocket } from '../transport/link.ts';
import { type CommonOptions, type Verb, localVerb, locateWorkspaceFile } from './verb.ts';

export const attachVerb: Verb = (program) =>
  localVerb(
    program,
    'attach',
    "join standard input and output to the engine's socket: the far side of --host",
  ).action(async (options: CommonOptions) => {
    const dataDir = options.data ?? locateEngine(locateWorkspaceFile(options), undefined).dataDir;
    const socket = await openSocket(dataDir);
    if (socket === null) {
      throw new ConsoleError(
        'refused',
        `No engine that this user can reach is running on ${dataDir}. Start one with \`nornir-console serve\`.`,
      );
    }
    process.stdin.pipe(socket).pipe(process.stdout);
    await once(socket, 'close').finally(() => process.stdin.destroy());
  });
