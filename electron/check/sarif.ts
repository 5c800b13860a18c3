import type { CheckResult } from '../../shared/contract/check.ts';
import type { Finding } from '../../shared/contract/findings.ts';
import { RULE_TITLES } from '../../shared/finding-markdown.ts';
import { RULE_NAMES } from '../../shared/findings.ts';
import { VERSION } from '../../shared/version.ts';

const SCHEMA = 'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json';

/** Even in a plain message, `{0}` is a placeholder and `[text](address)` a link. */
function messageOf(text: string): { text: string } {
  return { text: text.replace(/[{}]/g, '$&$&').replaceAll('](', '] (') };
}

function locationOf({ path, line }: { path: string; line?: number }): object {
  const uri = path.toWellFormed().split('/').map(encodeURIComponent).join('/');
  return {
    physicalLocation: {
      artifactLocation: { uri, uriBaseId: '%SRCROOT%' },
      region: line && { startLine: line },
    },
  };
}

function resultOf(finding: Finding): object {
  const { id, rule, message, related, gates, acceptance } = finding;
  const suppressions = acceptance
    ? [
        {
          kind: acceptance.via === 'comment' ? 'inSource' : 'external',
          status: 'accepted',
          justification: acceptance.reason,
        },
      ]
    : [];
  return {
    ruleId: rule,
    ruleIndex: RULE_NAMES.indexOf(rule),
    level: gates && !acceptance ? 'error' : 'note',
    message: messageOf(message),
    locations: [locationOf(finding)],
    relatedLocations: related.map((place, at) => ({ id: at + 1, ...locationOf(place) })),
    partialFingerprints: { 'nornirFindingId/v1': id },
    baselineState: 'new',
    suppressions,
  };
}

/** A log of SARIF 2.1.0. Fixed findings are left out, since a viewer shows each result as a problem. */
export function toSarif({ introduced, unread, notes }: CheckResult): object {
  const rules = RULE_NAMES.map((id) => ({ id, shortDescription: { text: RULE_TITLES[id] } }));
  const toolExecutionNotifications = [
    ...unread.map(({ path, reason }) => ({
      level: 'warning',
      message: messageOf(`Not read in full: ${reason}`),
      locations: [locationOf({ path })],
    })),
    ...notes.map((note) => ({ level: 'warning', message: messageOf(note) })),
  ];
  return {
    $schema: SCHEMA,
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'Nornir Console', version: VERSION, rules } },
        invocations: [{ executionSuccessful: true, toolExecutionNotifications }],
        results: introduced.map(resultOf),
      },
    ],
  };
}
