import { Option } from 'commander';
import { type Lag, type LagPeriod, lagPeriod } from '../../shared/contract/past.ts';
import { formatCount, plural } from '../../shared/describe.ts';
import { NO_LAST_PUSHES } from '../../shared/older-engine.ts';
import { formatDuration } from '../../shared/time.ts';
import { table } from './table.ts';
import { report, warn } from './terminal.ts';
import { type CommonOptions, type Verb, engineVerb, withEngine } from './verb.ts';

function lagText({ to, targetMs, overall, members, lastPushes = [] }: Lag, period: LagPeriod): string {
  const since = (time: string): string => formatDuration(Math.max(0, Date.parse(to) - Date.parse(time)));
  const summary =
    overall === null
      ? `No push was seen in the last ${period}.`
      : `${formatCount(overall.overTarget)} of ${plural(overall.episodes, 'push', 'pushes')} in the last ${period} ` +
        `took over ${formatDuration(targetMs)}. Median ${formatDuration(overall.p50Ms)}, worst ${formatDuration(overall.worstMs)}.`;
  const rows = [...new Set([...members, ...lastPushes].map(({ repo }) => repo))].map((repo) => {
    const openSince = members.find((member) => member.repo === repo)?.openSince;
    const push = lastPushes.find((last) => last.repo === repo);
    const waiting = [repo, openSince ? since(openSince) : '-'];
    if (push === undefined) return [...waiting, ...Array<string>(6).fill('-')];
    const stepsMs = [push.fetchMs, push.republishMs, push.queueMs, push.foldMs];
    const tookMs = stepsMs.reduce((sum, ms) => sum + ms);
    return [...waiting, `${since(push.seenAt)} ago`, ...[tookMs, ...stepsMs].map((ms) => formatDuration(ms))];
  });
  const header = ['member', 'waiting', 'last push', 'took', 'fetch', 'republish', 'queue', 'fold'];
  return rows.length === 0 ? summary : `${summary}\n\n${table(header, rows)}`;
}

export const lagVerb: Verb = (program) =>
  engineVerb(program, 'lag', "how long pushes take to be folded, and each member's last one")
    .addOption(new Option('--period <period>', 'how far back').choices(lagPeriod.options).default('hour'))
    .action(async (options: CommonOptions & { period: LagPeriod }) => {
      const { period } = options;
      const lag = await withEngine(options, 'read', (engine, link) => {
        if (link.engine === 'own')
          warn('No engine is running, so pushes go unseen. To look for them, run: nornir-console sync');
        return engine.request('history.lag', { period });
      });
      if (lag.lastPushes === undefined) warn(NO_LAST_PUSHES);
      report(options, lag, () => lagText(lag, period));
    });
