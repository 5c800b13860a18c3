import type { Command } from 'commander';
import { type Alert, type Delivery, isOnFindings, MAX_ALERTS_LISTED } from '../../shared/contract/alerts.ts';
import { deliveryStatus, describeWait, EVENT_NAMES } from '../../shared/describe-delivery.ts';
import { shortCommit } from '../../shared/describe.ts';
import { limitOption, timeArgument, wholeNumber } from './arguments.ts';
import { table } from './table.ts';
import { report, warn } from './terminal.ts';
import { type CommonOptions, type Verb, engineVerb, withEngine } from './verb.ts';

const UNWATCHED =
  'No `serve` or window is running, so nothing watches the ledger, and what would fire is unknown.';

function deliveryTable(alerts: Alert[], isShown: (delivery: Delivery) => boolean): string | null {
  const rows = alerts.flatMap(({ id, deliveries }) =>
    deliveries
      .filter(isShown)
      .map((delivery) => [
        id,
        delivery.id,
        delivery.to,
        EVENT_NAMES[delivery.event],
        deliveryStatus(delivery),
        [delivery.attempts.at(-1)?.outcome, describeWait(delivery, String)].filter(Boolean).join('. '),
      ]),
  );
  return rows.length === 0 ? null : table(['alert', 'delivery', 'to', 'event', 'status', 'outcome'], rows);
}

function describeFiring({ id, severity, title, since, why, remedy, acknowledged, silenced }: Alert): string {
  const fact = (name: string, text: string): string =>
    `  ${name.padEnd(14)}${text.replaceAll('\n', `\n${' '.repeat(16)}`)}`;
  return [
    `#${id} ${severity}: ${title}`,
    fact('since', since),
    fact('why', why),
    fact('what to do', remedy),
    acknowledged && fact('acknowledged', `${acknowledged.at} by ${acknowledged.by}`),
    silenced && fact('silenced', `until ${silenced.until} by ${silenced.by}`),
  ]
    .filter(Boolean)
    .join('\n');
}

function describeAlerts(alerts: Alert[], isWatched: boolean): string {
  const firing = alerts.filter((alert) => alert.state === 'firing');
  const resolved = alerts.filter((alert) => alert.state === 'resolved' && !isOnFindings(alert));
  const news = alerts
    .filter(isOnFindings)
    .map(({ id, firedAt, place, title }) => [id, firedAt, shortCommit(place.commit ?? ''), title]);
  const undelivered = deliveryTable(alerts, ({ state }) => state !== 'done' && state !== 'cancelled');
  const history = resolved.map(({ id, since, resolvedAt, title }) => [id, since, resolvedAt, title]);
  return [
    !isWatched && UNWATCHED,
    isWatched && firing.length === 0 && 'No alert is firing.',
    ...firing.map(describeFiring),
    history.length > 0 && table(['alert', 'since', 'resolved', 'what'], history),
    news.length > 0 && table(['alert', 'at', 'commit', 'findings'], news),
    undelivered !== null && `Not delivered:\n${undelivered}`,
    alerts.some(({ deliveries }) => deliveries.some(({ state }) => state === 'dead')) &&
      'Send a dead one again with `nornir-console alerts resend DELIVERY`.',
  ]
    .filter(Boolean)
    .join('\n\n');
}

function reportDeliveries(options: CommonOptions, alert: Alert, deliveries: Delivery[]): void {
  report(options, alert, () => deliveryTable([alert], (delivery) => deliveries.includes(delivery)) ?? '');
  if (deliveries.some(({ state }) => state !== 'done')) process.exitCode = 1;
}

async function list(options: CommonOptions & { firing?: boolean; limit: number }): Promise<void> {
  const params = { only: options.firing ? ('firing' as const) : undefined, limit: options.limit };
  await withEngine(options, 'record', async (engine, link) => {
    const alerts = await engine.request('alerts.list', params);
    const isWatched = link.engine !== 'own' && link.shortLived !== true;
    if (options.json && !isWatched) warn(UNWATCHED);
    report(options, alerts, () => describeAlerts(alerts, isWatched));
  });
}

async function test(options: CommonOptions): Promise<void> {
  const alert = await withEngine(options, 'record', async (engine) => {
    // An edit that the engine refused may be the one with the webhook that this test is meant for.
    const { notices } = await engine.request('ledger.get', {});
    for (const { level, text } of notices) warn(`${level}: ${text}`);
    return engine.request('alerts.test', {});
  });
  reportDeliveries(options, alert, alert.deliveries);
}

async function acknowledge(options: CommonOptions, id: number): Promise<void> {
  const alert = await withEngine(options, 'record', (engine) => engine.request('alerts.acknowledge', { id }));
  report(options, alert, () => `Acknowledged: ${alert.title}`);
}

function silence(options: CommonOptions, id: number, when: string | null): Promise<void> {
  return withEngine(options, 'record', async (engine, { clockOffsetMs }) => {
    const until = when === null ? null : timeArgument('until', when, 'future', clockOffsetMs);
    const alert = await engine.request('alerts.silence', { id, until });
    report(
      options,
      alert,
      () => `${until === null ? 'No longer silenced' : `Silenced until ${until}`}: ${alert.title}`,
    );
  });
}

async function resend(options: CommonOptions, id: number): Promise<void> {
  const alert = await withEngine(options, 'record', (engine) => engine.request('alerts.resend', { id }));
  const to = alert.deliveries.find((delivery) => delivery.id === id)?.to;
  reportDeliveries(
    options,
    alert,
    alert.deliveries.filter((delivery) => delivery.to === to),
  );
}

export const alertsVerb: Verb = (program) => {
  const alerts = engineVerb(program, 'alerts', 'list alerts; test, acknowledge or silence them')
    .option('--firing', 'only those that are firing')
    .addOption(limitOption(100, MAX_ALERTS_LISTED))
    .action(list);
  // Commander gives an option that both know to the verb, wherever on the line it stands.
  const options = (): CommonOptions => alerts.opts();
  const onAlert = (name: string, description: string): Command =>
    engineVerb(alerts, name, description).argument('<alert>', "the alert's id", wholeNumber);

  engineVerb(
    alerts,
    'test',
    'send a test alert to the desktop and each webhook; exit 1 unless all arrive',
  ).action(() => test(options()));
  onAlert('ack', 'say that you are on it')
    .alias('acknowledge')
    .action((id: number) => acknowledge(options(), id));
  onAlert('silence', 'tell nobody if this alert fires again before a time')
    .argument('<until...>', 'such as 2h, 07:00 or tomorrow 09:00')
    .action((id: number, words: string[]) => silence(options(), id, words.join(' ')));
  onAlert('unsilence', 'end a silence').action((id: number) => silence(options(), id, null));
  engineVerb(alerts, 'resend', 'send a dead delivery again; exit 1 unless it arrives')
    .argument('<delivery>', "the delivery's id", wholeNumber)
    .action((id: number) => resend(options(), id));
};
