import {
  Bell,
  Binary,
  Camera,
  ChartLine,
  FolderGit2,
  FolderTree,
  GitCommitVertical,
  Grid3x3,
  ListOrdered,
  type LucideIcon,
  Network,
  ScanSearch,
} from 'lucide-react';
import type { ComponentType } from 'react';
import type { Pane } from '../../shared/place.ts';
import { AlertsPane } from '../alerts/alerts-pane.tsx';
import { BinaryPane } from '../binary/binary-pane.tsx';
import { ChangesPane } from '../changes/changes-pane.tsx';
import { CoderoomPane } from '../coderoom/coderoom-pane.tsx';
import { DependenciesPane } from '../dependencies/dependencies-pane.tsx';
import { JeraPane } from '../jera/jera-pane.tsx';
import { LagPane } from '../lag/lag-pane.tsx';
import { LedgerPane } from '../ledger/ledger-pane.tsx';
import { LensesPane } from '../lenses/lenses-pane.tsx';
import { SnapshotsPane } from '../snapshots/snapshots-pane.tsx';
import { StatusPane } from '../status/status-pane.tsx';

interface PaneEntry {
  title: string;
  icon: LucideIcon;
  group: 'Freshness' | 'Code' | 'On call';
  /** What it is for, in words that need no glossary. */
  about: string;
  Component: ComponentType;
  /** It stays on show without an engine, and must then draw what was current as unknown. */
  showsLastLedger?: true;
}

export const PANES: Record<Pane, PaneEntry> = {
  ledger: {
    title: 'Ledger',
    about: 'Which analyses are up to date, and why not',
    icon: Grid3x3,
    group: 'Freshness',
    Component: LedgerPane,
    showsLastLedger: true,
  },
  jera: {
    title: 'Jera',
    about: 'The job queue, and the history of jobs',
    icon: ListOrdered,
    group: 'Freshness',
    Component: JeraPane,
  },
  status: {
    title: 'Status',
    about: 'The repositories, and their errors',
    icon: FolderGit2,
    group: 'Freshness',
    Component: StatusPane,
  },
  changes: {
    title: 'Changes',
    about: 'What each push did, and the open findings',
    icon: GitCommitVertical,
    group: 'Code',
    Component: ChangesPane,
  },
  lenses: {
    title: 'Lenses',
    about: 'Each analysis as a picture and a table',
    icon: ScanSearch,
    group: 'Code',
    Component: LensesPane,
  },
  coderoom: {
    title: 'Coderoom',
    about: 'Files, functions and their callers',
    icon: FolderTree,
    group: 'Code',
    Component: CoderoomPane,
  },
  dependencies: {
    title: 'Dependencies',
    about: 'Which repository requires which',
    icon: Network,
    group: 'Code',
    Component: DependenciesPane,
  },
  binary: {
    title: 'Binary',
    about: 'The size of builds, and what made them grow',
    icon: Binary,
    group: 'Code',
    Component: BinaryPane,
  },
  lag: {
    title: 'Lag',
    about: 'How long a push takes to be analysed',
    icon: ChartLine,
    group: 'On call',
    Component: LagPane,
  },
  snapshots: {
    title: 'Snapshots',
    about: 'The ledger as it stood earlier',
    icon: Camera,
    group: 'On call',
    Component: SnapshotsPane,
  },
  alerts: {
    title: 'Alerts',
    about: 'What fired, and who was told',
    icon: Bell,
    group: 'On call',
    Component: AlertsPane,
  },
};
