import { ArrowLeft, ChevronLeft, ChevronRight, Download, Pencil } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Cell, Ledger } from '../../shared/contract/ledger.ts';
import { MAX_NOTE_LENGTH, type Snapshot } from '../../shared/contract/snapshots.ts';
import { MINUTE_MS, toIso } from '../../shared/time.ts';
import { LedgerGrid } from '../ledger/ledger-grid.tsx';
import { engineNow, request, useRequest, type Loaded } from '../store/index.ts';
import {
  Await,
  Button,
  Dialog,
  formatTime,
  IconButton,
  Pane,
  PaneHeader,
  Select,
  TextField,
  Toolbar,
} from '../ui/index.ts';
import { ComparisonWithNow, ComparisonWithSnapshot } from './comparison.tsx';
import { ExportDialog } from './export-dialog.tsx';
import { LedgerSummary } from './ledger-summary.tsx';
import { PastCell } from './past-cell.tsx';
import { MOST_LISTED } from './snapshot-list.tsx';
import { showLedgerAt } from './viewed-time.ts';

type Source = { id: number; snapshot: Snapshot | undefined } | { at: string };

/** A snapshot that is open, or a ledger rebuilt from history. */
export function PastLedger({ source, loaded }: { source: Source; loaded: Loaded<Ledger> }): ReactNode {
  const [against, setAgainst] = useState('');
  const [selected, setSelected] = useState<Pick<Cell, 'repo' | 'name'>>();
  const [dialog, setDialog] = useState<'export' | 'note' | null>(null);
  const closeDialog = (): void => setDialog(null);
  const snapshot = 'id' in source ? source.snapshot : undefined;
  const cell = loaded.data?.cells.find(({ repo, name }) => repo === selected?.repo && name === selected.name);

  function show(ledger: Ledger): ReactNode {
    const name = `${snapshot ? `#${snapshot.id}` : 'History'} at ${formatTime(ledger.takenAt)}`;
    const side = { name, ledger, note: snapshot?.note };
    if (against === 'now') return <ComparisonWithNow side={side} />;
    if (against !== '') return <ComparisonWithSnapshot side={side} id={Number(against)} />;
    return (
      <>
        <LedgerSummary ledger={ledger} note={snapshot?.note} />
        <LedgerGrid
          ledger={ledger}
          nowMs={Date.parse(ledger.takenAt)}
          selected={selected}
          onSelect={setSelected}
        />
      </>
    );
  }

  return (
    <Pane panel={against === '' && cell && <PastCell cell={cell} onClose={() => setSelected(undefined)} />}>
      <PaneHeader
        title={
          'id' in source ? `Snapshot #${source.id}` : `The ledger as it stood at ${formatTime(source.at)}`
        }
        summary={'id' in source ? snapshot && describeTaking(snapshot) : 'Rebuilt from history'}
      >
        {snapshot && (
          <Button icon={Pencil} onClick={() => setDialog('note')}>
            {snapshot.note === '' ? 'Add note' : 'Edit note'}
          </Button>
        )}
        <Button icon={Download} disabled={!loaded.data} onClick={() => setDialog('export')}>
          Export this
        </Button>
      </PaneHeader>
      <Toolbar>
        <Button variant="ghost" icon={ArrowLeft} onClick={() => showLedgerAt(null)}>
          All snapshots
        </Button>
        <span className="spacer" />
        {'at' in source && <Stepper at={source.at} />}
        <AgainstSelect exceptId={snapshot?.id} value={against} onChange={setAgainst} />
      </Toolbar>
      <Await on={loaded}>{show}</Await>
      {dialog === 'export' && (
        <ExportDialog kept={snapshot} at={'at' in source ? source.at : ''} onClose={closeDialog} />
      )}
      {dialog === 'note' && snapshot && <NoteDialog snapshot={snapshot} onClose={closeDialog} />}
    </Pane>
  );
}

function describeTaking({ takenAt, origin, by }: Snapshot): string {
  const how = {
    live: `taken by ${by}`,
    rebuilt: `rebuilt from history by ${by}`,
    scheduled: 'taken on schedule',
  };
  return `The ledger at ${formatTime(takenAt)}, ${how[origin]}`;
}

function Stepper({ at }: { at: string }): ReactNode {
  const step = (byMs: number): void => showLedgerAt(toIso(Math.min(Date.parse(at) + byMs, engineNow())));
  return (
    <>
      <IconButton icon={ChevronLeft} label="A minute earlier" onClick={() => step(-MINUTE_MS)} />
      <span className="muted">1 min</span>
      <IconButton icon={ChevronRight} label="A minute later" onClick={() => step(MINUTE_MS)} />
    </>
  );
}

function AgainstSelect({
  exceptId,
  ...choice
}: {
  exceptId: number | undefined;
  value: string;
  onChange(value: string): void;
}): ReactNode {
  const { data = [] } = useRequest(
    'snapshots.list',
    { limit: MOST_LISTED },
    { reloadOn: ['snapshots.changed'] },
  );
  const others = data
    .filter(({ id }) => id !== exceptId)
    .map(({ id, takenAt, note }) => ({
      value: String(id),
      label: `Compare with #${id}, ${formatTime(takenAt)} ${note.slice(0, 24)}`,
    }));
  const options = [
    { value: '', label: 'No comparison' },
    { value: 'now', label: 'Compare with now' },
    ...others,
  ];
  return <Select label="Compare" options={options} {...choice} />;
}

function NoteDialog({
  snapshot: { id, note, origin },
  onClose,
}: {
  snapshot: Snapshot;
  onClose(): void;
}): ReactNode {
  const [text, setText] = useState(note);
  return (
    <Dialog
      title={`Note on snapshot #${id}`}
      onClose={onClose}
      submit={{ label: 'Save note', run: () => request('snapshots.annotate', { id, note: text }) }}
    >
      <TextField
        label="Note"
        hint={origin === 'scheduled' ? 'A scheduled snapshot with a note is never pruned.' : undefined}
        maxLength={MAX_NOTE_LENGTH}
        value={text}
        onChange={setText}
      />
    </Dialog>
  );
}
