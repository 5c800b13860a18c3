import { join } from 'node:path';
import { userDataFolder } from '../control/data-folder.ts';
import { attachOrHost } from '../engine/attach-or-host.ts';
import { headline, ledgerText } from './ledger-text.ts';
import { followLedger } from './progress.ts';
import { stopSignal } from './signals.ts';
import { print, printJson, warn } from './terminal.ts';
import { type CommonOptions, type Verb, localVerb } from './verb.ts';

export const demoVerb: Verb = (program) =>
  localVerb(program, 'demo', 'run the demo workspace with no window, until a signal').action(
    async (options: CommonOptions) => {
      const say = options.json ? warn : print;
      const stopped = stopSignal();
      const { startDemo } = await import('../demo/demo.ts');
      await using started = new AsyncDisposableStack();
      const demo = await startDemo(options.data ?? join(userDataFolder(), 'demo'));
      started.defer(() => demo.stop());
      const link = await attachOrHost({
        workspaceFile: demo.workspaceFile,
        dataDir: demo.dataDir,
        role: 'serve',
      });
      started.defer(() => link.close());
      say('The demo keeps committing to real git repositories. Ctrl+C ends it. In another terminal, try:');
      say(`  nornir-console lens hotspots --workspace "${demo.workspaceFile}" --data "${demo.dataDir}"\n`);

      let wasCurrent: boolean | undefined;
      let shownWhole = false;
      started.defer(
        await followLedger(link.connection, (ledger) => {
          const current = ledger.lenses.current === ledger.lenses.total;
          if (current === wasCurrent) return;
          wasCurrent = current;
          const behind = new Set(
            ledger.cells.filter(({ state }) => state !== 'current').map(({ repo }) => repo),
          );
          if (current && !shownWhole) say(`\n${ledgerText(ledger)}\n`);
          else say(`${ledger.takenAt}  ${headline(ledger)}${current ? '' : ` (${[...behind].join(', ')})`}`);
          shownWhole ||= current;
        }),
      );
      await Promise.race([stopped, link.connection.closed]);
      if (options.json) printJson(await link.connection.request('ledger.get', {}));
    },
  );
