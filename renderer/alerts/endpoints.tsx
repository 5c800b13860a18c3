import { Copy } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Asked, Endpoint, WebhookFormat } from '../../shared/contract/alerts.ts';
import { formatDuration } from '../../shared/time.ts';
import { act, useRequest, useWorkspace } from '../store/index.ts';
import { Ago, Await, Button, Callout, Facts, Link, Scroll, Section, StateBadge } from '../ui/index.ts';
import styles from './alerts.module.css';

const FORMAT_NAMES: Record<WebhookFormat, string> = {
  json: 'Standard Webhooks',
  slack: 'Slack',
  pagerduty: 'PagerDuty',
};

const WEBHOOK_EXAMPLE = `[[alerts.webhooks]]
name = "team channel"
format = "slack"             # or "json", "pagerduty"
url_env = "NORNIR_SLACK_URL" # the variable that holds the address
`;
const FINDINGS_EXAMPLE = 'findings = true              # new findings too; or a list of rules\n';

function describeAsked({ findings, digest }: NonNullable<Asked>): string {
  const rules = findings === true ? 'Those that gate' : (findings || []).join(', ');
  const parts = [rules, digest === null ? '' : `A digest at ${digest}`].filter((part) => part !== '');
  return parts.join('. ') || 'None';
}

export function Endpoints(): ReactNode {
  const channels = useRequest('alerts.channels', {}, { reloadOn: ['alerts.changed'] });
  const workspace = useWorkspace();
  // Release 0.2 would refuse a workspace file that asks for findings.
  const example = WEBHOOK_EXAMPLE + (channels.data?.asked ? FINDINGS_EXAMPLE : '');
  const copyExample = (): void => void act('desktop.copy', { text: example }, 'Copied');
  return (
    <Await on={channels}>
      {({ endpoints, quietHours, timezone, digestMs, asked }) => (
        <Scroll label="Endpoints">
          <Section title="Webhooks">
            {endpoints.length === 0 ? (
              <Callout>No webhook is set up, so an alert reaches only an open window or the log.</Callout>
            ) : (
              <ul className={styles.rows}>
                {endpoints.map((endpoint) => (
                  <EndpointRow key={endpoint.id} endpoint={endpoint} />
                ))}
              </ul>
            )}
          </Section>
          <Section title="Desktop notifications">
            <Facts
              facts={{
                'Quiet hours':
                  quietHours === null ? 'None' : `${quietHours}, ${timezone}. Failures still come through.`,
                Digest: digestMs === 0 ? 'None' : `Alerts within ${formatDuration(digestMs)} arrive as one.`,
                Findings: asked && describeAsked(asked),
              }}
            />
          </Section>
          <Section title="Add a webhook">
            <p className="muted">
              Add a table like this to{' '}
              <code className={styles.text}>{workspace?.file ?? 'the workspace file'}</code>, start the engine
              with that variable set, and send a test.
            </p>
            <div className={styles.example}>
              <pre>{example}</pre>
              <Button small icon={Copy} onClick={copyExample}>
                Copy
              </Button>
            </div>
          </Section>
        </Scroll>
      )}
    </Await>
  );
}

function EndpointRow({ endpoint }: { endpoint: Endpoint }): ReactNode {
  const { label, format, secretEnv, problem, waiting, dead, lastDeliveredAt, asked } = endpoint;
  const secret =
    secretEnv === null ? 'unsigned' : `${format === 'json' ? 'signed with' : 'key in'} $${secretEnv}`;
  return (
    <li className={styles.entry}>
      <div className={styles.heading}>
        <strong>{label}</strong>
        <span className="muted">
          {FORMAT_NAMES[format]}
          {format !== 'slack' && `, ${secret}`}
        </span>
        {waiting > 0 && <StateBadge state="queued">{waiting} waiting</StateBadge>}
        {dead > 0 && (
          <>
            <StateBadge state="failed">{dead} not delivered</StateBadge>
            <Link to={{ pane: 'alerts' }}>Show</Link>
          </>
        )}
        <span className={styles.when}>
          {lastDeliveredAt === null ? (
            'nothing delivered yet'
          ) : (
            <>
              last delivered <Ago at={lastDeliveredAt} />
            </>
          )}
        </span>
      </div>
      {asked && <span className="muted">Findings: {describeAsked(asked)}</span>}
      {problem !== null && <Callout tone="bad">{problem}</Callout>}
    </li>
  );
}
