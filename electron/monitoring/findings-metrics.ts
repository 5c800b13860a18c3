import type { Logger } from 'pino';
import { Gauge, type Registry } from 'prom-client';
import type { Clock } from '../../shared/clock.ts';
import type { Connection, Result } from '../../shared/contract.ts';
import type { Totals } from '../../shared/contract/changes.ts';
import type { RuleName } from '../../shared/contract/findings.ts';
import { areChangesCurrent } from '../../shared/describe-changes.ts';
import { SECOND_MS } from '../../shared/time.ts';
import type { Workspace } from '../workspace/workspace.ts';

/** A busy query thread costs a scrape these metrics, and never the others. */
const PATIENCE_MS = 2 * SECOND_MS;

type SourceRule = Exclude<RuleName, 'binary_growth'>;

/** The lens that reads what each rule needs. Where it can read no file of a member, a count of 0 says nothing. */
const LENS_OF: Record<SourceRule, string> = {
  complex_function: 'complexity',
  duplicate_block: 'duplicates',
  import_cycle: 'import_cycles',
  dead_function: 'dead_code',
  version_skew: 'version_skew',
  dependency_downgrade: 'version_skew',
  tests_removed: 'test_gaps',
  untested_function: 'test_gaps',
};

const TOTALS: [total: keyof Totals, name: string, help: string, lens: string][] = [
  ['productLines', 'nornir_product_lines', 'Lines of product code.', 'complexity'],
  ['complexFunctions', 'nornir_complex_functions', 'Functions past max_ccn.', 'complexity'],
  ['duplicatedLines', 'nornir_duplicated_lines', 'Lines that stand in more than one place.', 'duplicates'],
  ['filesInCycles', 'nornir_files_in_cycles', 'Files in import cycles.', 'import_cycles'],
  ['deadFunctions', 'nornir_dead_functions', 'Functions that nothing uses.', 'dead_code'],
  ['tests', 'nornir_tests', 'Test cases.', 'test_gaps'],
];

type Member = Result<'changes.standing'>[number] & { unreadBy: Set<string> };
type Sample = [labels: Record<string, string>, value: number];

interface Parts {
  clock: Clock;
  log: Logger;
  workspace(): Workspace;
  connect(operator: string): Connection;
}

async function readMembers({ request }: Connection): Promise<Member[]> {
  const members = (await request('changes.standing', {})).map((one) => ({
    ...one,
    unreadBy: new Set<string>(),
  }));
  for (const name of new Set(Object.values(LENS_OF))) {
    for (const { repo, read, total } of await request('lenses.coverage', { name }))
      if (read === 0 && total > 0) members.find((member) => member.repo === repo)?.unreadBy.add(name);
  }
  return members;
}

/** Findings and totals by member. What is not known of a member's head has no sample. */
export function addFindingsMetrics(registry: Registry, { clock, log, workspace, connect }: Parts): void {
  const engine = connect('metrics');
  let reading: Promise<Member[]> | undefined;

  /** The gauges of one scrape share one reading, and so do scrapes while it is unanswered. */
  function readPatiently(): Promise<Member[]> {
    reading ??= readMembers(engine)
      .catch((error: unknown): Member[] => {
        log.warn({ err: error }, 'findings could not be read for the metrics');
        return [];
      })
      .finally(() => (reading = undefined));
    const { promise, resolve } = Promise.withResolvers<Member[]>();
    void reading.then(resolve);
    return promise.finally(clock.after(PATIENCE_MS, () => resolve([])));
  }

  function gauge(
    name: string,
    help: string,
    labels: string[],
    samplesOf: (member: Member) => Sample[],
  ): void {
    const metric: Gauge = new Gauge({
      name,
      help,
      labelNames: ['member', ...labels],
      registers: [registry],
      async collect() {
        const members = await readPatiently();
        metric.reset();
        for (const member of members)
          for (const [more, value] of samplesOf(member)) metric.set({ member: member.repo, ...more }, value);
      },
    });
  }

  function openFindings(member: Member): Sample[] {
    const { isCurrent, open, unreadBy } = member;
    const isKnown = (rule: SourceRule): boolean =>
      (rule === 'version_skew' ? isCurrent : areChangesCurrent(member)) &&
      workspace().findings[rule].enabled &&
      !unreadBy.has(LENS_OF[rule]);
    // A build that nobody recorded may have grown, so binary_growth is never given as 0.
    const grown = open.binary_growth === undefined ? [] : (['binary_growth'] as const);
    return [...(Object.keys(LENS_OF) as SourceRule[]).filter(isKnown), ...grown].map((rule) => [
      { rule },
      open[rule] ?? 0,
    ]);
  }

  gauge(
    'nornir_changes_current',
    "1 while the member's changes are worked out up to its head.",
    [],
    (member) => [[{}, Number(areChangesCurrent(member))]],
  );
  gauge('nornir_findings_open', 'Open findings that are not accepted.', ['rule'], openFindings);
  for (const [total, name, help, lens] of TOTALS) {
    gauge(name, help, [], (member) =>
      areChangesCurrent(member) && member.totals !== null && !member.unreadBy.has(lens)
        ? [[{}, member.totals[total]]]
        : [],
    );
  }
}
