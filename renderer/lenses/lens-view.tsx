import { ChartNoAxesColumn, Download, Hourglass, TriangleAlert } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { type FoldInfo, MAX_FILTER_LENGTH, type Row, type Selection } from '../../shared/contract/lenses.ts';
import { plural } from '../../shared/describe.ts';
import { messageOf } from '../../shared/errors.ts';
import { useMeasuredColumns } from '../binary/measured-columns.tsx';
import { CopiesDialog, type RunAddress } from '../coderoom/copies-dialog.tsx';
import { navigate, request, useLedger, usePages } from '../store/index.ts';
import {
  Badge,
  Button,
  Chip,
  ErrorState,
  LoadingState,
  Pane,
  PaneHeader,
  SearchField,
  Select,
  splitPath,
  toast,
  Toolbar,
  useSettled,
  VirtualTable,
} from '../ui/index.ts';
import { CommitPanel } from './commit-panel.tsx';
import { CoverageLine } from './coverage.tsx';
import { exportCsv } from './export-csv.ts';
import { rangesOf } from './focus.ts';
import { cellsOf, rowsVersion } from './freshness.ts';
import { lensColumns } from './lens-columns.tsx';
import { FreshnessBadge, FreshnessLine, NoRows } from './lens-state.tsx';
import { type ViewState, showLens, useViewState } from './lens-view-state.ts';
import styles from './lenses.module.css';
import { periodFocus } from './pictures/periods.ts';
import { PictureBand } from './pictures/picture-band.tsx';
import { RELOAD_GAP_MS, subjectOf } from './pictures/picture-data.ts';
import { PICTURES } from './pictures/pictures.ts';
import { identityOf, placeOf } from './row-places.ts';
import { titleOf } from './wording.ts';

const HIDE_PICTURE_KEY = 'lenses.hidePicture';

const FILTER_HELP = `Each word must stand in the row. Also:
"a phrase", file.go:905, ccn>20, author:kim, product=yes`;

interface LensViewProps {
  fold: FoldInfo;
  repo: string | undefined;
  problems: number | undefined;
}

/** One feed or lens, for one member or for all. */
export function LensView({ fold, repo, problems }: LensViewProps): ReactNode {
  const { name } = fold;
  const ledger = useLedger();
  const cells = cellsOf(ledger, name, repo);
  const version = rowsVersion(cells);
  const view = useViewState(name, repo);
  const { sort, focuses, problemsOnly, path, commit } = view;
  const filter = useSettled(view.filter.trim());
  const change = (changed: Partial<ViewState>): void => showLens(name, repo, { ...view, ...changed });
  const [compared, setCompared] = useState<RunAddress>();
  const [exporting, setExporting] = useState(false);
  const [hidePicture, setHidePicture] = useState(() => localStorage.getItem(HIDE_PICTURE_KEY) === 'true');

  const selection: Selection = useMemo(
    () => ({ name, repo, filter, ranges: rangesOf(focuses), problems: problemsOnly, path }),
    [name, repo, path, filter, focuses, problemsOnly],
  );
  const query = JSON.stringify([selection, sort]);
  const pages = usePages(
    query,
    (offset, limit) => request('lenses.rows', { ...selection, sort, offset, limit }),
    {
      version,
      gapMs: RELOAD_GAP_MS,
      subject: subjectOf(selection),
    },
  );
  const own = useMemo(() => lensColumns(fold, repo === undefined, setCompared), [fold, repo]);
  const columns = useMeasuredColumns(own, name, repo, version);
  const narrowed = filter !== '' || focuses.length > 0 || problemsOnly || path !== undefined;
  const hasPicture = name in PICTURES;

  function open(row: Row): void {
    const place = placeOf(fold.columns, row);
    if (place !== null) navigate(place);
    else if (typeof row.commit === 'string') change({ commit: row });
    else if (typeof row.week_start === 'string')
      showLens('change_risk', String(row.repo), {
        focuses: [periodFocus('committed_at', 'week', new Date(row.week_start))],
      });
  }

  function save(): void {
    if (exporting) return;
    setExporting(true);
    exportCsv(fold, selection, sort)
      .catch((error: unknown) => toast(messageOf(error), { tone: 'bad' }))
      .finally(() => setExporting(false));
  }

  function togglePicture(): void {
    localStorage.setItem(HIDE_PICTURE_KEY, String(!hidePicture));
    setHidePicture(!hidePicture);
  }

  return (
    <Pane
      panel={
        commit && (
          <CommitPanel
            key={`${String(commit.repo)} ${String(commit.commit)}`}
            row={commit}
            onClose={() => change({ commit: undefined })}
          />
        )
      }
    >
      <PaneHeader title={titleOf(name)} summary={fold.question}>
        {fold.estimate && (
          <Badge title="Estimated from the source and its history: nothing was built or run">Estimate</Badge>
        )}
        <FreshnessBadge cells={cells} />
      </PaneHeader>
      <p className={styles.howToRead}>{fold.howToRead}</p>
      <Toolbar>
        <Select
          label="Member"
          value={repo ?? ''}
          options={[{ value: '', label: 'All members' }, ...ledger.members.map((member) => member.name)]}
          onChange={(member) =>
            showLens(name, member === '' ? undefined : member, {
              ...view,
              focuses: focuses.filter((focus) => focus.repo === undefined),
              commit: undefined,
            })
          }
        />
        <span className={styles.filter}>
          <SearchField
            label="Filter rows"
            title={FILTER_HELP}
            value={view.filter}
            maxLength={MAX_FILTER_LENGTH}
            onChange={(text) => change({ filter: text })}
          />
        </span>
        {fold.problem && (
          <Button
            icon={TriangleAlert}

            aria-pressed={problemsOnly}
            title={`List only the ${fold.problem.means}`}
            onClick={() => change({ problemsOnly: !problemsOnly })}
          >
            {problems ? plural(problems, 'problem') : 'Problems'}
          </Button>
        )}
        {path !== undefined && (
          <Chip label={splitPath(path).name} onRemove={() => change({ path: undefined })} />
        )}
        {focuses.map((focus) => (
          <Chip
            key={focus.label}
            label={focus.label}
            onRemove={() => change({ focuses: focuses.filter((other) => other !== focus) })}
          />
        ))}
        <span className="spacer" />
        {hasPicture && (
          <Button
            variant="ghost"
            icon={ChartNoAxesColumn}
            aria-label={hidePicture ? 'Show picture' : 'Hide picture'}
            title={hidePicture ? 'Show picture' : 'Hide picture'}
            onClick={togglePicture}
          >
            <span className={styles.optional}>{hidePicture ? 'Show picture' : 'Hide picture'}</span>
          </Button>
        )}
        <Button
          icon={exporting ? Hourglass : Download}
          aria-label="Export CSV"
          title="Export every row of this table as CSV"
          aria-busy={exporting}
          disabled={!pages.total}
          onClick={save}
        >
          <span className={styles.optional}>Export CSV</span>
        </Button>
      </Toolbar>
      {/* Only after the first rows, which would otherwise wait behind its slower query. */}
      {hasPicture && !hidePicture && pages.total !== undefined && pages.total > 0 && (
        <PictureBand
          fold={fold}
          selection={selection}
          total={pages.total}
          version={version}
          focuses={focuses}
          onFocuses={(next) => change({ focuses: next })}
        />
      )}
      {pages.error !== null ? (
        <ErrorState error={pages.error} onRetry={pages.reload} />
      ) : pages.total === undefined ? (
        <LoadingState />
      ) : (
        <div className={styles.table}>
          <VirtualTable
            {...pages.source}
            label={titleOf(name)}
            columns={columns}
            identify={(row) => identityOf(fold.columns, row)}
            rowsKey={JSON.stringify([{ ...selection, filter: view.filter.trim() }, sort])}
            isOutdated={pages.loading || filter !== view.filter.trim()}
            sort={sort}
            onSort={(next) => change({ sort: next })}
            onOpen={open}
            isSelected={(row) =>
              commit !== undefined && row.commit === commit.commit && row.repo === commit.repo
            }
            empty={
              <NoRows
                cells={cells}
                remark={pages.remark}
                onClear={narrowed ? () => showLens(name, repo, { sort }) : undefined}
              />
            }
          />
        </div>
      )}
      <CoverageLine name={name} repo={repo} cells={cells} />
      <FreshnessLine cells={cells}>
        <span role="status" className="numeric">
          {pages.total !== undefined && `${plural(pages.total, narrowed ? 'matching row' : 'row')}`}
          {problemsOnly && ` · ${fold.problem?.means}`}
        </span>
      </FreshnessLine>
      {compared && <CopiesDialog run={compared} onClose={() => setCompared(undefined)} />}
    </Pane>
  );
}
