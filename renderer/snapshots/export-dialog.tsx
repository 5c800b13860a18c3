import { Copy } from 'lucide-react';
import { useRef, useState, type ReactNode } from 'react';
import { MAX_NOTE_LENGTH, type Snapshot } from '../../shared/contract/snapshots.ts';
import { messageOf } from '../../shared/errors.ts';
import { parseTime } from '../../shared/parse-time.ts';
import {
  renderSnapshot,
  SNAPSHOT_FORMATS,
  snapshotFileName,
  type SnapshotFormat,
} from '../../shared/snapshot-formats.ts';
import { takeSnapshot } from '../../shared/take-snapshot.ts';
import { toIso } from '../../shared/time.ts';
import { engineNow, request } from '../store/index.ts';
import { Button, Callout, Dialog, formatTime, TextField, toast } from '../ui/index.ts';
import styles from './snapshots.module.css';

const FORMATS: Record<SnapshotFormat, { name: string; use: string }> = {
  json: { name: 'JSON', use: 'For scripts' },
  csv: { name: 'CSV', use: 'For a spreadsheet' },
  md: { name: 'Markdown', use: 'For an incident channel' },
  html: { name: 'HTML', use: 'One file, for a postmortem' },
};

interface ExportProps {
  /** Exports this one again, and takes none. */
  kept?: Snapshot;
  /** Fills in the time. */
  at?: string;
  onClose(): void;
}

function pastTime(text: string): string | undefined {
  return text.trim() === '' ? undefined : toIso(parseTime(text, engineNow(), 'past'));
}

export function ExportDialog({ kept, at = '', onClose }: ExportProps): ReactNode {
  const [format, setFormat] = useState<SnapshotFormat>('json');
  const [note, setNote] = useState(kept?.note ?? '');
  const [time, setTime] = useState(at);
  const [since, setSince] = useState('');
  const [copyError, setCopyError] = useState<string | null>(null);
  // After a cancelled or failed save, the next try exports the same instant and keeps no second snapshot.
  const taken = useRef(kept && { time, since, snapshot: kept });

  async function take(): Promise<Snapshot> {
    setCopyError(null);
    let snapshot =
      taken.current?.time === time && taken.current.since === since ? taken.current.snapshot : null;
    if (snapshot === null) {
      snapshot = await takeSnapshot(request, { note, at: pastTime(time), since: pastTime(since) });
    } else if (snapshot.note !== note.trim()) {
      await request('snapshots.annotate', { id: snapshot.id, note });
      snapshot = { ...snapshot, note: note.trim() };
    }
    taken.current = { time, since, snapshot };
    return snapshot;
  }

  async function save(): Promise<boolean> {
    const snapshot = await take();
    const { path } = await request('desktop.save', {
      suggestedName: snapshotFileName(snapshot, format),
      content: renderSnapshot(snapshot, format),
    });
    if (path !== null) toast(`Saved snapshot #${snapshot.id} to ${path}`);
    return path !== null;
  }

  async function copy(): Promise<void> {
    try {
      const snapshot = await take();
      await request('desktop.copy', { text: renderSnapshot(snapshot, 'md') });
      toast(`Copied snapshot #${snapshot.id} as Markdown`);
      onClose();
    } catch (error) {
      setCopyError(messageOf(error));
    }
  }

  return (
    <Dialog
      title={kept ? `Export snapshot #${kept.id}` : 'Export the ledger'}
      description={
        kept ? `The ledger at ${formatTime(kept.takenAt)}.` : 'Every export is also kept under Snapshots.'
      }
      width={480}
      onClose={onClose}
      submit={{ label: 'Save…', run: save }}
      footer={
        <Button icon={Copy} onClick={() => void copy()}>
          Copy Markdown
        </Button>
      }
    >
      <div role="radiogroup" aria-label="Format" className={styles.formats}>
        {SNAPSHOT_FORMATS.map((each) => (
          <label key={each}>
            <input type="radio" name="format" checked={each === format} onChange={() => setFormat(each)} />
            <strong>{FORMATS[each].name}</strong>
            <span className="muted">{FORMATS[each].use}</span>
          </label>
        ))}
      </div>
      <TextField
        label="Note"
        placeholder="What is going on? Optional"
        maxLength={MAX_NOTE_LENGTH}
        value={note}
        onChange={setNote}
      />
      {!kept && (
        <TextField
          label="As it stood at"
          placeholder="Now"
          hint="For a past ledger: 02:47, yesterday 23:10, 10m ago."
          value={time}
          onChange={setTime}
        />
      )}
      {!kept && (
        <TextField
          label="With a timeline since"
          placeholder="No timeline"
          hint="For a hand-over: alerts, pauses, Repopulates, errors and the worst lag since 22:00, or 12h ago."
          value={since}
          onChange={setSince}
        />
      )}
      {copyError !== null && <Callout tone="bad">{copyError}</Callout>}
    </Dialog>
  );
}
