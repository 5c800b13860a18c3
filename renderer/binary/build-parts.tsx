import { ChevronRight } from 'lucide-react';
import { Fragment, type ReactNode, useState } from 'react';
import type { Result } from '../../shared/contract.ts';
import type { Build, BuildPart } from '../../shared/contract/binaries.ts';
import type { BinaryView } from '../../shared/contract/binary-facts.ts';
import { describeGrowth, formatSize } from '../../shared/describe-size.ts';
import { formatCount, plural } from '../../shared/describe.ts';
import type { Place } from '../../shared/place.ts';
import { navigate, request, useLedger, useLoad } from '../store/index.ts';
import {
  Await,
  Callout,
  EmptyState,
  Link,
  SearchField,
  Segmented,
  StatusLine,
  Toolbar,
  useSettled,
  VirtualTable,
} from '../ui/index.ts';
import styles from './binary.module.css';
import { partColumns } from './part-columns.tsx';
import { PartsTreemap } from './parts-treemap.tsx';

const PARTS_LISTED = 2000;
const VIEWS: { value: BinaryView; label: string }[] = [
  { value: 'crate', label: 'Crates' },
  { value: 'generic', label: 'Generics' },
  { value: 'symbol', label: 'Symbols' },
  { value: 'section', label: 'Sections' },
];

interface Props {
  place: Place;
  build: Build;
  against: Build | undefined;
}

/** The table and the treemap of one build, or of how two differ: from crate to generic to copy, and on to the source. */
export function BuildParts({ place, build, against }: Props): ReactNode {
  const { crate, generic } = place;
  const [typed, setTyped] = useState('');
  const filter = useSettled(typed.trim());
  const level = generic !== undefined ? 'symbol' : crate !== undefined ? 'generic' : (place.by ?? 'crate');
  // Sources are those of the published head.
  const version = useLedger(({ members }) => members.find(({ name }) => name === build.repo)?.publishedHead);
  const asked = {
    id: build.id,
    against: against?.id,
    by: level,
    crate,
    generic,
    filter,
    limit: PARTS_LISTED,
  };
  const key = JSON.stringify(asked);
  // The last level stays on show until the next has come, so that the table keeps the focus.
  const answer = useLoad(key, async () => ({ asked, ...(await request('binaries.parts', asked)) }), {
    version,
    subject: `${asked.id} ${asked.against}`,
  });
  const { by } = answer.data?.asked ?? asked;

  function open({ name, copies, before, source }: BuildPart, piece?: string): void {
    const symbols = Math.max(copies, before?.copies ?? 0);
    if (source !== null && (by === 'symbol' || symbols === 1))
      navigate({ pane: 'coderoom', repo: build.repo, ...source });
    else if (symbols > 0 && by === 'crate') navigate({ ...place, crate: name, generic: piece });
    else if (symbols > 0 && by === 'generic') navigate({ ...place, generic: name });
  }

  const top = { ...place, crate: undefined, generic: undefined };
  const trail = [
    { label: 'All', to: top },
    ...(crate === undefined ? [] : [{ label: crate, to: { ...top, crate } }]),
    ...(generic === undefined ? [] : [{ label: generic, to: place }]),
  ];
  return (
    <>
      <Toolbar>
        <Segmented
          label="Divide by"
          value={place.by ?? 'crate'}
          options={VIEWS}
          onChange={(view) => navigate({ ...top, by: view })}
        />
        <Trail steps={trail.length > 1 ? trail : []} />
        <SearchField label="Filter symbols" value={typed} maxLength={500} onChange={setTyped} />
      </Toolbar>
      {answer.data?.note && (
        <div className={styles.note}>
          <Callout>{answer.data.note}</Callout>
        </div>
      )}
      <div className={styles.parts}>
        <PartsTreemap on={answer} by={by} onPick={open} />
        <div className={styles.table}>
          <Await on={answer}>
            {({ parts }) => (
              <VirtualTable
                label="Parts of the build"
                rowCount={parts.length}
                rowAt={(index) => parts[index]}
                identify={(part) => part.name}
                rowsKey={key}
                isOutdated={answer.loading}
                columns={partColumns(by, build, parts)}
                onOpen={(part) => open(part)}
                empty={
                  <EmptyState
                    title={against ? 'Nothing here changed in size' : 'Nothing here is in this build'}
                  />
                }
              />
            )}
          </Await>
        </div>
      </div>
      <StatusLine role="status">
        <span className="truncate">{answer.data && summaryOf(answer.data, by)}</span>
      </StatusLine>
    </>
  );
}

function Trail({ steps }: { steps: { label: string; to: Place }[] }): ReactNode {
  return (
    <div className={styles.trail} role="group" aria-label="Open part">
      {steps.map(({ label, to }, at) => (
        <Fragment key={`${at} ${label}`}>
          {at > 0 && <ChevronRight aria-hidden />}
          {at < steps.length - 1 ? (
            <Link to={to} className="truncate">
              {label}
            </Link>
          ) : (
            <strong className="truncate" title={label}>
              {label}
            </strong>
          )}
        </Fragment>
      ))}
    </div>
  );
}

function summaryOf({ parts, total, bytes, bytesBefore }: Result<'binaries.parts'>, by: BinaryView): string {
  const listed = parts.length < total ? `The first ${formatCount(parts.length)} of ` : '';
  const rows = `${listed}${plural(total, 'row')} by ${by}`;
  return bytesBefore === null
    ? `${rows} · ${formatSize(bytes)} in all. A symbol's size includes its name and table entries`
    : `${rows} that changed · ${describeGrowth(bytesBefore, bytes)} in all`;
}
