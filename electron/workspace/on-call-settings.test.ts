import { describe, expect, test } from 'vitest';
import { checkWebhookEnvironment, endpointsOf } from '../alerts/endpoints.ts';
import { ROUTING_KEY, SIGNING_SECRET } from '../alerts/receiver.fixture.ts';
import { dispatchSettings } from './on-call-settings.ts';

const url = 'https://example.org/hook';
const hook = (...webhooks: object[]) => ({ alerts: { webhooks } });

test.each([
  ['alerts.quiet_hours', '24-hour clock', { alerts: { quiet_hours: '10pm-7am' } }],
  ['alerts.quiet_hours', 'two different', { alerts: { quiet_hours: '07:00-07:00' } }],
  ['alerts.quiet_hours', '24-hour clock', { alerts: { quiet_hours: '22:00-24:30' } }],
  ['alerts.timezone', 'IANA', { alerts: { timezone: 'Europe/Stokholm' } }],
  ['alerts.digest', 'its unit', { alerts: { digest: 120 } }],
  ['alerts.digest', 'at most', { alerts: { digest: '2d' } }],
  ['alerts.webhooks', 'two pairs', { alerts: { webhooks: { url } } }],
  ['alerts.webhooks.0.url', 'https://', hook({ url: 'example.org/hook' })],
  ['alerts.webhooks.0.url', 'https://', hook({ url: 'ftp://example.org' })],
  ['alerts.webhooks.0.url', 'password', hook({ url: 'https://user:word@example.org' })],
  ['alerts.webhooks.0.url', 'url_env', hook({ format: 'slack' })],
  ['alerts.webhooks.0.url_env', 'not both', hook({ url, url_env: 'HOOK' })],
  ['alerts.webhooks.0.url_env', 'not its value', hook({ url_env: url })],
  ['alerts.webhooks.0.format', '"slack"', hook({ url, format: 'teams' })],
  ['alerts.webhooks.0.secret_env', 'not its value', hook({ url, secret_env: 'whsec_abcd' })],
  ['alerts.webhooks.0.secret_env', 'integration key', hook({ format: 'pagerduty' })],
  ['alerts.webhooks.0.findings', 'import_cycle', hook({ url, findings: ['import_cycles'] })],
  ['alerts.findings', 'a list of rules', { alerts: { findings: 'all' } }],
  ['alerts.webhooks.0.findings_digest', 'five fields', hook({ url, findings_digest: true })],
  ['alerts.webhooks.1', 'the same', hook({ url }, { url })],
  ['snapshots.schedule', 'five fields', { snapshots: { schedule: '61 * * * *' } }],
  ['snapshots.schedule', 'comes due', { snapshots: { schedule: '0 0 31 2 *' } }],
  ['snapshots.schedule', 'five fields', { snapshots: { schedule: '2099-01-01T00:00:00' } }],
  ['retention.jobs', 'above zero', { retention: { jobs: '0d' } }],
  ['retention.jobs', 'its unit', { retention: { jobs: `${'9'.repeat(400)}d` } }],
])('%s is refused by name: %s (%#)', (key, fix, settings) => {
  const issues = dispatchSettings.safeParse(settings).error?.issues ?? [];
  expect(issues.map(({ path, message }) => [path.join('.'), message])).toEqual([
    [key, expect.stringContaining(fix)],
  ]);
});

test('quiet hours may be typed with spaces, an en dash or one digit', () => {
  const { alerts } = dispatchSettings.parse({ alerts: { quiet_hours: '22:00 – 7:00' } });
  expect(alerts.quiet_hours).toEqual({ start: 22 * 60, end: 7 * 60 });
});

test('an endpoint keeps its id when the file is reordered, and its label never holds a path', () => {
  const webhooks = [{ url }, { url: `${url}2` }, { url_env: 'SLACK_URL' }, { url, name: 'ops' }];
  const endpoints = endpointsOf(dispatchSettings.parse(hook(...webhooks)));
  const reversed = endpointsOf(dispatchSettings.parse(hook(...webhooks.toReversed())));
  expect(endpoints.map(({ label }) => label)).toEqual([
    'example.org (1)',
    'example.org (2)',
    '$SLACK_URL',
    'ops',
  ]);
  expect(reversed.map(({ id }) => id).toReversed()).toEqual(endpoints.map(({ id }) => id));
});

describe('the environment', () => {
  const workspace = {
    file: 'team.toml',
    ...dispatchSettings.parse(
      hook(
        { url_env: 'HOOK_URL', secret_env: 'HOOK_SECRET' },
        { format: 'pagerduty', secret_env: 'PAGER_KEY' },
      ),
    ),
  };
  const good = { HOOK_URL: url, HOOK_SECRET: SIGNING_SECRET, PAGER_KEY: ROUTING_KEY };

  test('passes when each variable is right', () => {
    expect(() => checkWebhookEnvironment(workspace, good)).not.toThrow();
  });

  test.each([
    ['0.url_env: HOOK_URL is not set', { HOOK_URL: undefined }],
    ['0.url_env: HOOK_URL has the wrong form', { HOOK_URL: 'example.org/hunter2' }],
    ['0.secret_env: HOOK_SECRET has the wrong form', { HOOK_SECRET: 'hunter2' }],
    ['0.secret_env: HOOK_SECRET has the wrong form', { HOOK_SECRET: 'whsec_hunter2A' }],
    ['0.secret_env: HOOK_SECRET has the wrong form', { HOOK_SECRET: `whsec_${'hunter2!'.repeat(8)}` }],
    ['1.secret_env: PAGER_KEY has the wrong form', { PAGER_KEY: 'hunter2' }],
  ])('is refused by name and not by value: %s (%#)', (problem, change) => {
    const check = () => checkWebhookEnvironment(workspace, { ...good, ...change });
    expect(check).toThrow(`team.toml: alerts.webhooks.${problem}`);
    expect(check).not.toThrow('hunter2');
  });
});

test('a retention of "6M" is six months, and one of "6m" six minutes', () => {
  const retentionOf = (jobs: string) => dispatchSettings.parse({ retention: { jobs } }).retention.jobs;
  expect([Math.floor(retentionOf('6M') / 86_400_000), retentionOf('6m')]).toEqual([182, 360_000]);
});
