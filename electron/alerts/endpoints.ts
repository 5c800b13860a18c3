import { createHash } from 'node:crypto';
import { z } from 'zod';
import type { WebhookFormat } from '../../shared/contract/alerts.ts';
import { plural } from '../../shared/describe.ts';
import { ConsoleError } from '../../shared/errors.ts';
import {
  type DispatchSettings,
  identityOf,
  isWebhookUrl,
  type WebhookSettings,
} from '../workspace/on-call-settings.ts';

const PAGERDUTY_URL = 'https://events.pagerduty.com/v2/enqueue';
const SHORTEST_SIGNING_KEY_BYTES = 24;

/** A webhook, by what may be stored and shown of it. */
export interface WebhookEndpoint {
  id: string;
  label: string;
  settings: WebhookSettings;
}

/** A webhook's secrets. They live for one attempt. */
export interface Target {
  url: URL;
  secret: string | null;
}

export function endpointsOf({ alerts }: DispatchSettings): WebhookEndpoint[] {
  // The path of an address is often its secret, so only the host is shown.
  const labels = alerts.webhooks.map(
    ({ name, url, url_env }) =>
      name ?? (url_env === undefined ? new URL(url ?? PAGERDUTY_URL).host : `$${url_env}`),
  );
  return alerts.webhooks.map((settings, index) => {
    const label = labels[index] ?? '';
    return {
      id: createHash('sha256').update(identityOf(settings)).digest('hex').slice(0, 12),
      label: labels.indexOf(label) === labels.lastIndexOf(label) ? label : `${label} (${index + 1})`,
      settings,
    };
  });
}

function isSigningSecret(secret: string): boolean {
  const key = z.base64().safeParse(/^whsec_(.*)$/.exec(secret)?.[1]);
  return key.success && Buffer.byteLength(key.data, 'base64') >= SHORTEST_SIGNING_KEY_BYTES;
}

interface Expectation {
  what: string;
  accepts(value: string): boolean;
}

const ADDRESS: Expectation = {
  what: 'a whole http:// or https:// address with no user name or password in it',
  accepts: isWebhookUrl,
};

function secretOf(format: WebhookFormat): Expectation {
  return format === 'pagerduty'
    ? { what: 'a PagerDuty integration key of 32 characters', accepts: (key) => /^\S{32}$/.test(key) }
    : {
        what: `"whsec_" and then at least ${SHORTEST_SIGNING_KEY_BYTES} bytes in base64, as from: echo whsec_$(openssl rand -base64 32)`,
        accepts: isSigningSecret,
      };
}

/** Reads a webhook's variables. A problem names the key and the variable, and never a value. */
export function readTarget(settings: WebhookSettings, env = process.env): Target | { problem: string } {
  const problems: string[] = [];
  const read = (key: 'url_env' | 'secret_env', expected: Expectation): string | null => {
    const variable = settings[key];
    if (variable === undefined) return null;
    const value = env[variable]?.trim() ?? '';
    if (!expected.accepts(value)) {
      const fault = value === '' ? 'is not set' : 'has the wrong form';
      problems.push(`${key}: ${variable} ${fault} in the engine's environment. Set it to ${expected.what}`);
    }
    return value;
  };
  const url = read('url_env', ADDRESS) ?? settings.url ?? PAGERDUTY_URL;
  const secret = read('secret_env', secretOf(settings.format));
  return problems[0] === undefined ? { url: new URL(url), secret } : { problem: problems[0] };
}

type SettingsFile = DispatchSettings & { file: string };

function listProblems(workspace: SettingsFile, env = process.env): string[] {
  return workspace.alerts.webhooks.flatMap((settings, index) => {
    const target = readTarget(settings, env);
    return 'problem' in target ? [`${workspace.file}: alerts.webhooks.${index}.${target.problem}`] : [];
  });
}

/** Refuses a workspace whose webhooks this process could not send to. `serve` asks, as nobody would see a notice. */
export function checkWebhookEnvironment(workspace: SettingsFile, env = process.env): void {
  const problems = listProblems(workspace, env);
  if (problems.length > 0) throw new ConsoleError('usage', problems.join('\n'));
}

/** What a window says in place of that refusal. Null if all is well. */
export function webhookNotice(workspace: SettingsFile): string | null {
  const problems = listProblems(workspace);
  if (problems.length === 0) return null;
  const count = plural(problems.length, 'webhook gets', 'webhooks get');
  return `${count} no alerts. ${problems[0]}. Export it in your shell's profile, and start this window again.`;
}
