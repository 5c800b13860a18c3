#!/usr/bin/env node
// The command. What must be quick is answered here, on any Node, before the command line is loaded.
import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);
const [first, ...rest] = process.argv.slice(2);

async function answerQuickly() {
  if (first === '--version' || first === '-V') {
    console.log(require('../package.json').version);
    return true;
  }
  if (first !== 'fetch' || !rest.includes('--no-wait') || process.env.NORNIR_RELAYED !== undefined)
    return false;
  return require('../out/main/shortcut.cjs').fetchWithoutWaiting(rest);
}

// Whatever went wrong, the command line meets it too, and says what it is.
if (!(await answerQuickly().catch(() => false))) await import('./setup/start-cli.js');
