import { EqualNot } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Test, Use } from '../../shared/contract/impact.ts';
import { remarksOn } from '../../shared/describe-impact.ts';
import { formatCount } from '../../shared/describe.ts';
import { shortNames } from '../lenses/short-names.ts';
import { distinctKeys, Link, Section } from '../ui/index.ts';
import styles from './coderoom.module.css';

/** With more than this, each member's are folded away. */
const FEW = 8;

interface CallListProps {
  title: string;
  /** The certain ones first. */
  items: (Use | Test)[];
  total: number;
  /** What to say of an empty list. */
  none: string;
  byMember?: boolean;
  /** They are imports, which stand in no function. */
  ofFiles?: boolean;
}

function countOf(items: Use[], total: number): string {
  const certain = items.filter((item) => item.certain).length;
  if (certain < items.length)
    return `${formatCount(certain)} certain, ${formatCount(total - certain)} guessed`;
  return `${formatCount(certain)}${total > items.length ? '+' : ''}`;
}

/** Guesses stand apart, so that they never pass for calls. */
function Calls({ items, ofFiles }: Pick<CallListProps, 'items' | 'ofFiles'>): ReactNode {
  const nameOf = shortNames(items.map(({ path }) => path));
  const keyOf = distinctKeys();
  const list = (uses: Use[]): ReactNode => (
    <ul className={styles.statements}>
      {uses.map((use) => {
        const { repo, path, line, certain } = use;
        const where = `${nameOf(path)}:${line}`;
        const remarks = remarksOn({ ...use, certain: true });
        return (
          <li key={keyOf([repo, path, line])} title={`${use.function ?? ''} ${path}:${line}`.trim()}>
            <div className="inline">
              <Link className="truncate" to={{ pane: 'coderoom', repo, path, line }}>
                {ofFiles ? where : (use.function ?? 'top level')}
              </Link>
              {!certain && <span className={styles.maybe}>maybe</span>}
              {!ofFiles && <span className={`${styles.aside} ${styles.where} truncate`}>{where}</span>}
            </div>
            {remarks.length > 0 && (
              <small className="toned" data-tone={use.otherVersion === null ? 'neutral' : 'warn'}>
                {remarks.join('; ')}
              </small>
            )}
          </li>
        );
      })}
    </ul>
  );
  const { certain, guessed } = Object.groupBy(items, (item) => (item.certain ? 'certain' : 'guessed'));
  return (
    <>
      {certain && list(certain)}
      {guessed && (
        <>
          <p className={styles.caveat}>
            Guessed from the name, which may mean another {ofFiles ? 'file' : 'function'}:
          </p>
          {list(guessed)}
        </>
      )}
    </>
  );
}

export function CallList({ title, items, total, none, byMember, ofFiles }: CallListProps): ReactNode {
  const groups = Map.groupBy(items, ({ repo }) => repo);
  const isCut = total > items.length;
  return (
    <Section title={title} actions={<span className={styles.aside}>{countOf(items, total)}</span>}>
      {total === 0 && <p className={styles.caveat}>{none}</p>}
      {byMember ? (
        Array.from(groups, ([repo, own]) => (
          <details key={repo} className={styles.member} open={items.length <= FEW}>
            <summary>
              <span className="truncate">{repo}</span>
              {own.some(({ otherVersion }) => otherVersion !== null) && (
                <EqualNot
                  className="toned"
                  data-tone="warn"
                  role="img"
                  aria-label="requires another version"
                  aria-hidden={false}
                >
                  <title>It requires another version than the one mirrored</title>
                </EqualNot>
              )}
              <span className={styles.aside}>
                {countOf(own, own.length)}
                {isCut && ' listed'}
              </span>
            </summary>
            <Calls items={own} ofFiles={ofFiles} />
          </details>
        ))
      ) : (
        <Calls items={items} ofFiles={ofFiles} />
      )}
      {isCut && (
        <p className={styles.caveat}>
          The first {formatCount(items.length)} of {formatCount(total)} are listed.
        </p>
      )}
    </Section>
  );
}
