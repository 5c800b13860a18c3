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
  group: 'Chain' | 'Analysis' | 'On call';
  Component: ComponentType;
  /** It stays on show without an engine, and must then draw what was current as unknown. */
  showsLastLedger?: true;
}

export const PANES: Record<Pane, PaneEntry> = {
  ledger: { title: 'Ledger', icon: Grid3x3, group: 'Chain', Component: LedgerPane, showsLastLedger: true },
  jera: { title: 'Jera', icon: ListOrdered, group: 'Chain', Component: JeraPane },
  status: { title: 'Status', icon: FolderGit2, group: 'Chain', Component: StatusPane },
  changes: { title: 'Changes', icon: GitCommitVertical, group: 'Analysis', Component: ChangesPane },
  lenses: { title: 'Lenses', icon: ScanSearch, group: 'Analysis', Component: LensesPane },
  coderoom: { title: 'Coderoom', icon: FolderTree, group: 'Analysis', Component: CoderoomPane },
  dependencies: { title: 'Dependencies', icon: Network, group: 'Analysis', Component: DependenciesPane },
  binary: { title: 'Binary', icon: Binary, group: 'Analysis', Component: BinaryPane },
  lag: { title: 'Lag', icon: ChartLine, group: 'On call', Component: LagPane },
  snapshots: { title: 'Snapshots', icon: Camera, group: 'On call', Component: SnapshotsPane },
  alerts: { title: 'Alerts', icon: Bell, group: 'On call', Component: AlertsPane },
};
