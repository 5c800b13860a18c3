import { Check, ClipboardCopy, ExternalLink, FolderTree, SquarePen, Undo2 } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import type { Acceptance, Finding } from '../../shared/contract/findings.ts';
import { findingMarkdown } from '../../shared/finding-markdown.ts';
import type { FileLine } from '../../shared/links.ts';
import { GrowthExcerpt } from '../binary/growth-excerpt.tsx';
import { act, navigate } from '../store/index.ts';
import { Badge, Button, distinctKeys, Link, PathLabel, When } from '../ui/index.ts';
import { AcceptDialog } from './accept-dialog.tsx';
import styles from './finding.module.css';
import { FINDING_KEYS, type FindingKey, useKeys } from './keys.ts';
import { RuleLabel, toneOf } from './rule-label.tsx';
import type { Links } from './use-links.tsx';

const MOST_RELATED = 5;
const ACCEPTED_IN = { comment: 'by a comment in the code', trailer: "by the commit's trailer" };

interface FindingCardProps {
  finding: Finding;
  /** The change that introduced or fixed it, where that is known. */
  change: Parameters<typeof findingMarkdown>[1];
  /** The commit that its path and line are those of. */
  commit: string | null;
  /** The keys act on it. */
  isSelected: boolean;
  /** It is scrolled into view for each new number. */
  reveal?: number | undefined;
  /** It is not drawn at its line, so it names the line. */
  showsPlace: boolean;
  links: Links;
}

function Accepted({ acceptance: { via, by, at, until, reason } }: { acceptance: Acceptance }): ReactNode {
  return (
    <p className={styles.accepted}>
      <span className="muted">
        Accepted {via === 'operator' ? `by ${by}` : ACCEPTED_IN[via]}
        {at !== null && (
          <>
            , <When at={at} />
          </>
        )}
        {until !== null && (
          <>
            , until <When at={until} />
          </>
        )}
        :
      </span>{' '}
      {reason}
    </p>
  );
}

/** A finding, with all that can be done about it. */
export function FindingCard(props: FindingCardProps): ReactNode {
  const { finding, change, commit, isSelected, reveal, showsPlace, links } = props;
  const { id, repo, path, line, related, acceptance } = finding;
  const isInSource = finding.builds === undefined;
  const isFixed = change?.verb === 'Fixed';
  const [isAccepting, setAccepting] = useState(false);
  const card = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (reveal !== undefined) card.current?.scrollIntoView({ block: 'center' });
  }, [reveal]);

  /** The Coderoom and an editor show today's code, in which the finding may have moved. */
  async function whereToday(): Promise<FileLine> {
    const today = (await act('findings.list', { id, limit: 1 }))?.findings[0] ?? finding;
    return { path: today.path, line: today.line };
  }

  const accept = !isFixed && acceptance === null && (() => setAccepting(true));
  const copy = (): void =>
    void act('desktop.copy', { text: findingMarkdown(finding, change) }, 'Copied the finding as Markdown');
  const forge =
    links.forgeTitle !== undefined &&
    (commit !== null && isInSource
      ? () => links.openOnForge(commit, { path, line })
      : change !== undefined && (() => links.openOnForge(change.commit)));
  const editor = isInSource && ((): void => void whereToday().then(links.openInEditor));
  useKeys(isSelected ? { accept, copy, forge, editor } : {});
  const keyOf = distinctKeys();
  const tip = (key: FindingKey): string => `${FINDING_KEYS[key].label} (${FINDING_KEYS[key].keys})`;

  return (
    <div
      ref={card}
      className={styles.card}
      role="group"
      aria-label={`Finding: ${finding.message}`}
      aria-current={isSelected || undefined}
      data-tone={toneOf(finding, isFixed)}
    >
      <div className="inline">
        <RuleLabel finding={finding} isFixed={isFixed} />
        {isFixed ? (
          <Badge tone="good">fixed</Badge>
        ) : finding.accepted ? (
          <Badge icon={Check}>accepted</Badge>
        ) : (
          !finding.gates && <Badge title="It does not fail a check">advice</Badge>
        )}
        <span className="spacer" />
        {showsPlace && isInSource && <PathLabel path={path} line={line} />}
      </div>
      <p className={styles.message}>{finding.message}</p>
      {!isInSource && <GrowthExcerpt finding={finding} />}
      {related.length > 0 && (
        <ul className={styles.related} aria-label="Related places">
          <li className="muted">See also</li>
          {related.slice(0, MOST_RELATED).map((spot) => (
            <li key={keyOf(spot)}>
              <Link to={{ pane: 'coderoom', repo, ...spot }}>
                <PathLabel {...spot} />
              </Link>
            </li>
          ))}
          {related.length > MOST_RELATED && (
            <li className="muted">and {related.length - MOST_RELATED} more</li>
          )}
        </ul>
      )}
      {acceptance !== null && !isFixed && <Accepted acceptance={acceptance} />}
      <div className={styles.actions}>
        {!isFixed && (acceptance === null || acceptance.via === 'operator') && (
          // One button for both, so that the focus stays on it.
          <Button
            small
            icon={accept ? Check : Undo2}
            title={accept ? tip('accept') : undefined}
            onClick={accept || (() => void act('findings.reopen', { id }, 'Reopened the finding'))}
          >
            {accept ? 'Accept…' : 'Reopen'}
          </Button>
        )}
        <Button small variant="ghost" icon={ClipboardCopy} title={tip('copy')} onClick={copy}>
          Copy as Markdown
        </Button>
        {editor && (
          <>
            <Button
              small
              variant="ghost"
              icon={FolderTree}
              onClick={() => void whereToday().then((at) => navigate({ pane: 'coderoom', repo, ...at }))}
            >
              Coderoom
            </Button>
            <Button small variant="ghost" icon={SquarePen} title={tip('editor')} onClick={editor}>
              Editor
            </Button>
          </>
        )}
        {forge && (
          <Button small variant="ghost" icon={ExternalLink} title={tip('forge')} onClick={forge}>
            {links.forgeTitle}
          </Button>
        )}
      </div>
      {isAccepting && <AcceptDialog finding={finding} onClose={() => setAccepting(false)} />}
    </div>
  );
}
