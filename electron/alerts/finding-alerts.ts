import type { Change } from '../../shared/contract/changes.ts';
import { plural, shortCommit } from '../../shared/describe.ts';
import { RULE_TITLES } from '../../shared/finding-markdown.ts';
import { type CommitRef, markJudged } from '../past/judged-commits.ts';
import type { Channel } from '../workspace/on-call-settings.ts';
import type { AlertBook, Words } from './alert-book.ts';
import type { AlertHost } from './alert-host.ts';
import { selectAlerts } from './alert-rows.ts';
import { findingDetails, findingLines, inOneLine, type ToldFinding } from './finding-words.ts';

const MOST_AUTHORS = 3;
const SUBJECT_LIMIT = 120;
const NAME_LIMIT = 50;

/** These findings of this commit. */
export interface CommitFindings extends Pick<Change, 'repo' | 'commit' | 'subject' | 'authors'> {
  /** What found them. A commit raises at most one alert for each source. */
  source: string;
  findings: ToldFinding[];
  /** How many more it introduced, of rules that are not known. */
  unlisted: number;
}

export interface Withdrawal extends CommitRef {
  why: string;
}

/** Alerts on findings. Call its methods within a transaction to make several of them one. */
export class FindingAlerts {
  readonly #host: AlertHost;
  readonly #book: AlertBook;

  constructor(host: AlertHost, book: AlertBook) {
    this.#host = host;
    this.#book = book;
  }

  /** Tells each channel of the findings that it asks for. A second call for that commit and source does nothing. */
  announce(news: CommitFindings): void {
    const { clock, control } = this.#host;
    const { repo, commit, source } = news;
    const { alerts } = this.#host.workspace();
    const wordsFor = (...channels: Channel[]): Words | null =>
      wordsOf(
        news,
        news.findings.filter((finding) => !finding.accepted && channels.some((one) => asksFor(one, finding))),
      );
    control.transaction(() => {
      if (!markJudged(control, news, source, clock.now())) return;
      const whole = wordsFor(alerts, ...alerts.webhooks);
      if (whole === null) return;
      const place = { pane: 'changes', repo, commit } as const;
      const about = {
        rule: 'findings',
        subject: `findings:${repo}`,
        repo,
        place,
        since: clock.now(),
      } as const;
      this.#book.tell('findings.introduced', { ...about, ...whole }, wordsFor);
    })();
  }

  withdrawn(): Withdrawal[] {
    return this.#host.control
      .prepare<[], Withdrawal>('SELECT repo, commit_id AS "commit", why FROM withdrawn_commits')
      .all();
  }

  withdraw(withdrawal: Withdrawal): void {
    const { changes } = this.#host.control
      .prepare('INSERT OR IGNORE INTO withdrawn_commits VALUES (:repo, :commit, :why)')
      .run(withdrawal);
    if (changes > 0) for (const id of this.#alertsOn(withdrawal)) this.#book.dropUnsent(id);
  }

  /** The commit is on its branch. If it was withdrawn, those who never heard of it are told now. */
  restore(ref: CommitRef): void {
    const { changes } = this.#host.control
      .prepare('DELETE FROM withdrawn_commits WHERE repo = :repo AND commit_id = :commit')
      .run(ref);
    if (changes > 0) for (const id of this.#alertsOn(ref)) this.#book.sendDropped(id);
  }

  #alertsOn({ repo, commit }: CommitRef): number[] {
    return selectAlerts(this.#host.control, `repo = ? AND place ->> 'commit' = ?`, repo, commit).map(
      ({ id }) => id,
    );
  }
}

function asksFor({ findings: asked }: Channel, { rule, gates }: ToldFinding): boolean {
  return typeof asked === 'boolean' ? asked && gates : asked.includes(rule);
}

function wordsOf(news: CommitFindings, findings: ToldFinding[]): Words | null {
  const [first] = findings;
  if (first === undefined) return null;
  const { repo, commit, unlisted } = news;
  const subject = inOneLine(news.subject, SUBJECT_LIMIT);
  const authors = news.authors
    .slice(0, MOST_AUTHORS)
    .map(({ name, kind }) => ({ name: inOneLine(name, NAME_LIMIT), kind }));
  const names = authors.map(({ name, kind }) => (kind === 'person' ? name : `${name} (${kind})`));
  const rules = new Set(findings.map(({ rule }) => RULE_TITLES[rule].toLowerCase()));
  const count = `${unlisted > 0 ? 'At least ' : ''}${plural(findings.length, 'new finding')}`;
  return {
    title: `${count} in ${repo}: ${[...rules].join(', ')}`,
    why: [
      `${shortCommit(commit)} "${subject}"${names.length === 0 ? '' : `, by ${names.join(', ')}`}`,
      ...findingLines(findings, unlisted),
    ].join('\n'),
    remedy: `Read it in Changes. Fix it, or run: nornir-console findings accept ${findings.length === 1 ? first.id : 'ID'} REASON`,
    details: { change: { commit, subject, authors }, ...findingDetails(findings, unlisted) },
  };
}
