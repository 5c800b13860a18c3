import type { KeyboardEvent, ReactNode } from 'react';
import type { FoldInfo } from '../../shared/contract/lenses.ts';
import { formatCount } from '../../shared/describe.ts';
import { navigate, useLedger } from '../store/index.ts';
import { Explained, rowAfterKey, STATE_LOOKS } from '../ui/index.ts';
import { cellsOf, freshnessOf } from './freshness.ts';
import styles from './lenses.module.css';
import { formatCompact, titleOf } from './wording.ts';

interface LensListProps {
  folds: FoldInfo[];
  selected: string;
  repo: string | undefined;
  /** By lens. Without it, rows are counted. */
  problems: ReadonlyMap<string, number> | undefined;
}

function LensItem({
  fold,
  selected,
  repo,
  problems,
}: Omit<LensListProps, 'folds'> & { fold: FoldInfo }): ReactNode {
  const cells = cellsOf(useLedger(), fold.name, repo);
  const { state } = freshnessOf(cells);
  const { icon: Icon, tone } = STATE_LOOKS[state];
  const rows = cells.reduce((sum, cell) => sum + (cell.rows ?? 0), 0);
  const noun = problems === undefined ? 'row' : 'problem';
  // No zero is shown: it would also be claimed of code that the lens cannot read.
  const count = state === 'missing' ? 0 : problems === undefined ? rows : (problems.get(fold.name) ?? 0);
  const counted = problems && count > 0 ? `\n${formatCount(count)} ${fold.problem?.means}` : '';
  return (
    <li>
      <button
        type="button"
        aria-current={fold.name === selected ? 'page' : undefined}
        tabIndex={fold.name === selected ? 0 : -1}
        title={`${fold.question} (${state})${counted}`}
        onClick={() => navigate({ pane: 'lenses', name: fold.name, repo })}
      >
        <Icon aria-hidden className="toned" data-tone={tone} />
        <span className="spacer truncate">{titleOf(fold.name)}</span>
        {count > 0 && <span className={styles.count}>{formatCompact(count)}</span>}
        <span className="visually-hidden">
          {count > 0 ? `${noun}${count === 1 ? '' : 's'}, ${state}` : state}
        </span>
      </button>
    </li>
  );
}

/** Its entries are one tab stop; the arrow keys move through them. */
export function LensList({ folds, selected, repo, problems }: LensListProps): ReactNode {
  const sections = Object.entries({
    Lenses: folds.filter(({ kind }) => kind === 'lens'),
    Feeds: folds.filter(({ kind }) => kind === 'feed'),
  });

  function onKeyDown(event: KeyboardEvent<HTMLElement>): void {
    const names = sections.flatMap(([, ofKind]) => ofKind.map(({ name }) => name));
    const next = rowAfterKey(event.key, names.indexOf(selected), names.length, names.length);
    if (next === undefined || event.altKey) return;
    event.preventDefault();
    navigate({ pane: 'lenses', name: names[next], repo }, { replace: true });
    event.currentTarget.querySelectorAll('button')[next]?.focus();
  }

  return (
    <nav className={styles.list} aria-label="Lenses and feeds" onKeyDown={onKeyDown}>
      {sections.map(([title, ofKind]) => (
        <div key={title}>
          <p>
            <Explained>{title}</Explained>{' '}
            <span className={styles.count}>{problems && title === 'Lenses' ? 'problems' : 'rows'}</span>
          </p>
          <ul>
            {ofKind.map((fold) => (
              <LensItem
                key={fold.name}
                fold={fold}
                selected={selected}
                repo={repo}
                problems={fold.kind === 'lens' ? problems : undefined}
              />
            ))}
          </ul>
        </div>
      ))}
    </nav>
  );
}
