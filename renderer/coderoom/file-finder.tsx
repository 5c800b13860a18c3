import { File, SearchX, SquareFunction } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useEffectEvent, useRef } from 'react';
import { create } from 'zustand';
import type { Result } from '../../shared/contract.ts';
import { MAX_FILTER_LENGTH } from '../../shared/contract/lenses.ts';
import { plural } from '../../shared/describe.ts';
import { splitPathAndLine } from '../../shared/path-and-line.ts';
import { navigate, usePlace, useRequest } from '../store/index.ts';
import { Await, EmptyState, PathLabel, SearchField, Segmented, splitPath, useSettled } from '../ui/index.ts';
import styles from './coderoom.module.css';
import { FileTree } from './file-tree.tsx';
import { useRawVersion } from './raw-version.ts';
import { type ListHandle, VirtualList } from './virtual-list.tsx';

type Kind = 'files' | 'functions';
type Match = { repo: string; path: string; name?: string; owner?: string | null; line?: number };

// Kept outside the pane, so that a visit to a lens does not lose the search.
const useSearch = create<{ text: string; kind: Kind }>(() => ({ text: '', kind: 'files' }));

/** The kind that was chosen, unless only the other has matches. */
function kindToShow(found: Result<'coderoom.search'>, chosen: Kind): Kind {
  const other = chosen === 'files' ? 'functions' : 'files';
  return found[chosen].total === 0 && found[other].total > 0 ? other : chosen;
}

function MatchLabel({ match }: { match: Match }): ReactNode {
  const Icon = match.name === undefined ? File : SquareFunction;
  const { folder, name } = splitPath(match.path);
  return (
    <span className={styles.match}>
      <Icon aria-hidden className="muted" />
      <span className="truncate">
        {match.name ?? name} <span className="muted">{match.owner}</span>
      </span>
      <small>
        {match.name === undefined ? (
          <span className="truncate">{`${match.repo}/${folder}`}</span>
        ) : (
          <PathLabel path={`${match.repo}/${match.path}`} line={match.line} />
        )}
      </small>
    </span>
  );
}

/** The tree of every member's files or, while there is a search, what it found. */
export function FileFinder(): ReactNode {
  const place = usePlace();
  const { text, kind: chosen } = useSearch();
  const query = useSettled(text.trim());
  const spot = splitPathAndLine(query);
  const list = useRef<ListHandle>(null);
  const search = useRequest('coderoom.search', query === '' ? null : { query: spot?.path ?? query }, {
    version: useRawVersion(),
    gapMs: 2000,
    subject: 'search',
  });

  // The line as it is typed now: the matches may be those of the text before it.
  const openMatch = ({ repo, path, line = splitPathAndLine(text.trim())?.line }: Match): void =>
    navigate({ pane: 'coderoom', repo, path, line });

  function openFirst(): void {
    const first = search.data?.[kindToShow(search.data, chosen)].items[0];
    if (first !== undefined) openMatch(first);
  }

  /** The text that Enter was pressed for, before its matches had come. */
  const awaited = useRef<string>(null);
  const openAwaited = useEffectEvent(() => {
    if (awaited.current === text) openFirst();
    awaited.current = null;
  });
  const isAnswered = !search.loading && query === text.trim();
  useEffect(() => {
    if (isAnswered) openAwaited();
  }, [isAnswered]);

  function onKeyDown({ key }: KeyboardEvent): void {
    if (key === 'ArrowDown') list.current?.focus();
    else if (key === 'Enter' && isAnswered) openFirst();
    else if (key === 'Enter') awaited.current = text;
  }

  function results(found: Result<'coderoom.search'>): ReactNode {
    const kind = kindToShow(found, chosen);
    const { total, items }: { total: number; items: Match[] } = found[kind];
    if (total === 0) return <EmptyState icon={SearchX} title="No file or function matches" />;
    const options = [
      { value: 'files' as const, label: plural(found.files.total, 'file') },
      { value: 'functions' as const, label: plural(found.functions.total, 'function') },
    ];
    const selected = items.findIndex(
      ({ repo, path, line }) =>
        repo === place.repo && path === place.path && (line === undefined || line === place.line),
    );
    return (
      <>
        <div className={styles.tabs}>
          <Segmented
            label="Kind of match"
            value={kind}
            options={options}
            onChange={(next) => useSearch.setState({ kind: next })}
          />
        </div>
        <VirtualList
          key={`${kind} ${query}`}
          ref={list}
          label="Matches"
          role="listbox"
          items={items}
          identify={({ repo, path, name }) => [repo, path, name]}
          selected={selected}
          selectedKey={String(selected)}
          rowHeight={42}
          onOpen={openMatch}
        >
          {(match) => <MatchLabel match={match} />}
        </VirtualList>
        {total > items.length && (
          <p className={styles.note}>The closest {items.length}. Add a word to narrow them.</p>
        )}
      </>
    );
  }

  return (
    <div className={styles.finder}>
      <div className={styles.bar}>
        <SearchField
          label="Search files and functions"
          placeholder="File or function"
          value={text}
          maxLength={MAX_FILTER_LENGTH}
          onChange={(next) => useSearch.setState({ text: next })}
          onKeyDown={onKeyDown}
        />
      </div>
      {query === '' ? <FileTree ref={list} /> : <Await on={search}>{results}</Await>}
    </div>
  );
}
