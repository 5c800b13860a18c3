// Starts the command line. better-sqlite3 crashes an old Node, so there it only starts itself again on a newer one.
import { existsSync } from 'node:fs';
import module from 'node:module';
import { findNode } from './node.js';
import { fail, run } from './programs.js';

const entry = process.argv[2] === 'check' ? 'check-main.cjs' : 'cli.js';
const cli = new URL(`../../out/main/${entry}`, import.meta.url);
if (!existsSync(cli)) fail('Nothing is built yet: run `npm run build`.');

const node = findNode();
if (node === process.execPath) {
  if (process.env.NORNIR_RELAYED !== undefined) {
    // SIGKILL cannot be forwarded. The channel closes when it ends the relay, and the engine must not outlive that.
    const die = () => process.kill(process.pid, 'SIGKILL');
    if (!process.connected) die();
    process.on('disconnect', die).channel.unref();
  }
  // These are not for the programs that we start.
  delete process.env.NORNIR_RELAYED;
  delete process.env.ELECTRON_RUN_AS_NODE;
  module.enableCompileCache();
  // To import CommonJS, Node would first scan it for its exports.
  if (entry.endsWith('.cjs')) module.createRequire(cli)(`./${entry}`);
  else await import(cli.href);
} else {
  await run(node, process.argv.slice(1), {
    stdio: ['inherit', 'inherit', 'inherit', 'ipc'],
    env: { ...process.env, NORNIR_RELAYED: '1' },
  });
}
