import { once } from 'node:events';
import { join } from 'node:path';
import type { Writable } from 'node:stream';
import { type Logger, multistream, pino } from 'pino';
import { createStream } from 'rotating-file-stream';

export interface Log {
  log: Logger;
  close(): Promise<void>;
}

export function silentLog(): Log {
  return { log: pino({ enabled: false }), close: () => Promise.resolve() };
}

/** JSON lines in logs/engine.log, rotated at 10 MB with five old files kept, and also to `echo`. */
export function openLog(dataDir: string, echo?: NodeJS.WritableStream): Log {
  const file: Writable = createStream('engine.log', { path: join(dataDir, 'logs'), size: '10M', rotate: 5 });
  // A log that cannot be written must not take the engine down with it.
  file.on('error', () => undefined);
  const log = pino(
    { timestamp: pino.stdTimeFunctions.isoTime, formatters: { level: (level) => ({ level }) } },
    multistream(echo === undefined ? [file] : [file, echo]),
  );
  return {
    log,
    async close() {
      log.level = 'silent';
      if (!file.destroyed) await once(file.end(), 'finish').catch(() => undefined);
    },
  };
}
