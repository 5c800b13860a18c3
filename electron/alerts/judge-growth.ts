import type { Connection } from '../../shared/contract.ts';
import type { Growth } from '../../shared/contract/binaries.ts';
import { formatSize, signed } from '../../shared/describe-size.ts';
import { DAY_MS } from '../../shared/time.ts';
import { isJudged } from '../past/judged-commits.ts';
import type { AlertHost } from './alert-host.ts';
import type { FindingAlerts } from './finding-alerts.ts';

/** Only a build that was recorded within this time is news. */
const NEWS_MS = DAY_MS;

/** Announces each build that passed its budget, once. A build of the past that is recorded late raises no alert. */
export async function judgeGrowth(host: AlertHost, engine: Connection, alerts: FindingAlerts): Promise<void> {
  const isRecent = ({ build }: Growth): boolean => host.clock.now() - Date.parse(build.recordedAt) < NEWS_MS;
  for (const { finding, build } of (await engine.request('binaries.growth', {})).filter(isRecent)) {
    const { repo, name, commit, subject, id, previous } = build;
    const source = `binary ${name}`;
    if (isJudged(host.control, build, source)) continue;
    const change = await engine.request('changes.get', { repo, commit });
    const isHead = host.ledger().members.some((member) => member.name === repo && member.head === commit);
    if (!isHead && change?.filledIn !== false) continue;
    const { parts } = await engine.request('binaries.parts', { id, against: previous?.id, by: 'generic' });
    const [most] = parts
      .map(({ name, bytes, before }) => ({ name, delta: bytes - (before?.bytes ?? 0) }))
      .filter(({ delta }) => delta > 0);
    const message = most
      ? `${finding.message}. ${signed(most.delta, formatSize)} is ${most.name}`
      : finding.message;
    alerts.announce({
      repo,
      commit,
      subject,
      authors: change?.authors ?? [],
      source,
      findings: [{ ...finding, message }],
      unlisted: 0,
    });
  }
}
