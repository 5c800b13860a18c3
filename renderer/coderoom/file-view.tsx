import { Copy, FileQuestion, FileX } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { create } from 'zustand';
import { useShallow } from 'zustand/shallow';
import type { SourceFile } from '../../shared/contract/coderoom.ts';
import type { Threshold } from '../../shared/contract/lenses.ts';
import { plural, shortCommit } from '../../shared/describe.ts';
import { rowsVersion } from '../lenses/freshness.ts';
import { act, navigate, useLedger, useRequest } from '../store/index.ts';
import { Await, Badge, EmptyState, IconButton, LoadingState, PathLabel, Segmented } from '../ui/index.ts';
import { functionAt } from './anchor.ts';
import styles from './coderoom.module.css';
import { CopiesDialog, type RunAddress } from './copies-dialog.tsx';
import { lineNotes } from './describe-findings.ts';
import { FindingsList } from './findings-list.tsx';
import { FunctionList } from './function-list.tsx';
import { Importers } from './impact-lists.tsx';
import { useRawVersion } from './raw-version.ts';
import { SourceView } from './source-view.tsx';
import { useFollowedPlace } from './use-followed-place.ts';

const WHY_SKIPPED: Record<NonNullable<SourceFile['skipped']>, string> = {
  excluded: 'The member’s exclude patterns match it, so the lenses leave it out.',
  vendored: 'It is vendored, so the lenses leave it out.',
  generated: 'It is generated, so the lenses leave it out.',
  minified: 'It is minified, so the lenses leave it out.',
  binary: 'It is binary, so the lenses leave it out.',
  oversized: 'It is too large to be read, so the lenses leave it out.',
  symlink: 'It is a symbolic link, which is never followed.',
  submodule: 'It is a submodule. Add its repository as a member to read it.',
};

type Tab = 'functions' | 'lenses' | 'importers';
const useTab = create<{ tab: Tab }>(() => ({ tab: 'functions' }));
const TABS = [
  { value: 'functions' as const, label: 'Functions' },
  { value: 'lenses' as const, label: 'Lenses' },
  { value: 'importers' as const, label: 'Importers' },
];

export function FileView({ repo, path }: { repo: string; path: string }): ReactNode {
  const head = useLedger(({ members }) => members.find(({ name }) => name === repo)?.publishedHead ?? null);
  const cells = useLedger(
    useShallow((ledger) => ledger.cells.filter((cell) => cell.repo === repo && cell.kind === 'lens')),
  );
  const file = useRequest('coderoom.file', { repo, path }, { version: useRawVersion(repo) });
  const findings = useRequest('coderoom.findings', { repo, path }, { version: rowsVersion(cells) });
  const isTangled = findings.data?.some(({ lens, total }) => lens === 'import_cycles' && total > 0);
  const cycle =
    useRequest('coderoom.cycle', isTangled ? { repo, path } : null, { version: rowsVersion(cells) }).data ??
    [];
  const folds = useRequest('lenses.list', {}, { timeless: true }).data;
  const thresholdOf = (lens: string): Threshold | undefined =>
    folds?.find(({ name }) => name === lens)?.problem?.threshold;
  const [compared, setCompared] = useState<RunAddress>();
  // A stale lens's lines may have moved, so only current ones write in the source.
  const notes = lineNotes(
    (findings.data ?? []).filter(({ lens }) =>
      cells.some(({ name, state }) => name === lens && state === 'current'),
    ),
    {
      ccn: thresholdOf('complexity'),
      cycle,
      onCompare: (run) => setCompared({ repo, path, ...run }),
      onFollow: (next) => navigate({ pane: 'coderoom', repo, path: next.path, line: next.line }),
    },
  );
  const source = file.data ?? null;
  const functions = source?.functions ?? [];
  const { line, lostFunction, isLooking } = useFollowedPlace(repo, path, file.data);
  const current = line === undefined ? undefined : functionAt(functions, line);
  const chosen = useTab((state) => state.tab);
  const has = { functions: functions.length > 0, lenses: true, importers: source?.language !== null };
  const tabs = TABS.filter(({ value }) => source === null || has[value]);
  const tab = tabs.some(({ value }) => value === chosen) ? chosen : 'lenses';

  function body({ text, skipped, problem }: SourceFile): ReactNode {
    const remark = skipped === null ? problem : WHY_SKIPPED[skipped];
    if (text === null)
      return (
        <EmptyState icon={FileX} title="There is no text to show">
          {remark}
        </EmptyState>
      );
    const pick = (picked: number): void =>
      navigate({ pane: 'coderoom', repo, path, line: picked }, { replace: true });
    return (
      <>
        {remark !== null && (
          <p className={styles.remark} data-tone={skipped === null ? 'warn' : 'neutral'}>
            {remark}
          </p>
        )}
        {lostFunction !== undefined && (
          <p className={styles.remark} data-tone="neutral" role="status">
            The function <code>{lostFunction}</code>, which was selected, is no longer found in this file.
          </p>
        )}
        {text === '' ? (
          <EmptyState icon={FileX} title="This file is empty" />
        ) : (
          <SourceView path={path} text={text} line={line} current={current} notes={notes} onPickLine={pick} />
        )}
      </>
    );
  }

  return (
    <>
      <div className={styles.file}>
        <div className={styles.bar}>
          <h1>
            <PathLabel path={`${repo}/${path}`} />
          </h1>
          <IconButton
            icon={Copy}
            label="Copy the path"
            onClick={() => void act('desktop.copy', { text: path }, 'Copied the path')}
          />
          {source?.skipped && <Badge>{source.skipped}</Badge>}
          <span className={`${styles.aside} ${styles.facts}`}>
            {typeof source?.lines === 'number' && `${plural(source.lines, 'line')} · `}
            {head !== null && <code title={`As published from commit ${head}`}>{shortCommit(head)}</code>}
          </span>
        </div>
        <Await on={file}>
          {(found) =>
            isLooking ? (
              <LoadingState />
            ) : found === null ? (
              <EmptyState icon={FileQuestion} title={`${repo} has no such file`}>
                It may have been deleted, or moved and rewritten at once.
              </EmptyState>
            ) : (
              body(found)
            )
          }
        </Await>
      </div>
      {file.data !== null && !source?.skipped && (
        <aside className={styles.inspector} aria-label="About this file">
          <div className={styles.bar}>
            <Segmented
              label="About this file"
              value={tab}
              options={tabs}
              onChange={(next) => useTab.setState({ tab: next })}
            />
          </div>
          {tab === 'functions' ? (
            source && (
              <FunctionList
                repo={repo}
                path={path}
                functions={functions}
                current={current}
                ccn={thresholdOf('complexity')}
              />
            )
          ) : tab === 'importers' ? (
            <Importers repo={repo} path={path} />
          ) : (
            <Await on={findings}>
              {(all) => (
                <FindingsList
                  repo={repo}
                  path={path}
                  findings={all}
                  cells={cells}
                  cycle={cycle}
                  thresholdOf={thresholdOf}
                  onCompare={setCompared}
                />
              )}
            </Await>
          )}
        </aside>
      )}
      {compared && <CopiesDialog run={compared} onClose={() => setCompared(undefined)} />}
    </>
  );
}
