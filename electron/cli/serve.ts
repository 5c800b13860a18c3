import { InvalidArgumentError } from 'commander';
import type { Address } from '../monitoring/metrics-server.ts';
import { outlastHangupAsService, stopSignal } from './signals.ts';
import { printJson } from './terminal.ts';
import { type CommonOptions, type Verb, localVerb, locateWorkspaceFile, warnOfWait } from './verb.ts';

function parseAddress(text: string): Address {
  const [, bracketed, plain, port] = /^(?:(?:\[(.+)\]|([^:]+)):)?(\d{1,5})$/.exec(text) ?? [];
  if (port === undefined || Number(port) > 65_535)
    throw new InvalidArgumentError('Write a port, such as 9464, or ADDRESS:PORT.');
  return { host: bracketed ?? plain ?? '127.0.0.1', port: Number(port) };
}

export const serveVerb: Verb = (program) =>
  localVerb(program, 'serve', 'run the engine with no window, until a signal')
    .option(
      '--metrics <[address:]port>',
      'serve /metrics and /healthz, on loopback unless an address is given',
      parseAddress,
    )
    .action(async (options: CommonOptions & { metrics?: Address }) => {
      outlastHangupAsService();
      const { startEngine } = await import('../engine/engine.ts');
      const { limitHeapGrowth } = await import('../threads/thread-pool.ts');
      limitHeapGrowth();
      const engine = await startEngine({
        workspaceFile: locateWorkspaceFile(options),
        dataDir: options.data,
        role: 'serve',
        logTo: process.stderr,
        metrics: options.metrics,
        onWait: warnOfWait,
      });
      const signal = await Promise.race([stopSignal(), engine.lost.then((error) => Promise.reject(error))]);
      engine.core.log.info({ signal }, 'stopping');
      await engine.stop();
      if (options.json) printJson(engine.core.ledger());
    });
