import {
  ArrowLeft,
  ArrowRight,
  CloudDownload,
  Command as CommandIcon,
  Download,
  FlaskConical,
  FolderOpen,
  FolderPlus,
  Keyboard,
  type LucideIcon,
  Monitor,
  Moon,
  Pause,
  Play,
  Plus,
  RefreshCw,
  Search,
  Server,
  Sun,
} from 'lucide-react';
import { COMMAND_KEYS } from '../../shared/desktop-contract.ts';
import { repopulate } from '../header/repopulate.ts';
import { resumeChain } from '../jera/job-actions.ts';
import { fetchNow } from '../status/fetch-now.ts';
import { openDialog } from '../store/dialog.ts';
import { act } from '../store/index.ts';
import { goBack, goForward } from '../store/place.ts';

export interface Command {
  label: string;
  /** Stands beside the label in the palette, which finds the command by it too. */
  about?: string;
  icon: LucideIcon;
  /** As keys.ts reads them. */
  keys?: string;
  run(): void;
}

export const CHAIN_COMMANDS = {
  repopulate: {
    label: 'Repopulate the workspace',
    about: 'Compute everything again from scratch',
    icon: RefreshCw,
    keys: COMMAND_KEYS.repopulate,
    run: () => void repopulate(),
  },
  export: {
    label: 'Export the ledger',
    icon: Download,
    keys: COMMAND_KEYS.export,
    run: () => openDialog('export'),
  },
  fetch: {
    label: 'Fetch all members',
    icon: CloudDownload,
    keys: COMMAND_KEYS.fetch,
    run: () => void fetchNow(),
  },
  pause: { label: 'Pause the chain', icon: Pause, keys: COMMAND_KEYS.pause, run: () => openDialog('pause') },
  resume: { label: 'Resume the chain', icon: Play, keys: COMMAND_KEYS.resume, run: resumeChain },
  addMember: { label: 'Add a member', icon: Plus, run: () => openDialog('addMember') },
} satisfies Record<string, Command>;

export const WORKSPACE_COMMANDS = {
  open: {
    label: 'Open a workspace file',
    icon: FolderOpen,
    keys: COMMAND_KEYS.open,
    run: () => void act('desktop.openWorkspace', {}),
  },
  create: {
    label: 'Add repositories',
    icon: FolderPlus,
    keys: COMMAND_KEYS.create,
    run: () => void act('desktop.newWorkspace', {}),
  },
  connect: {
    label: 'Connect to host',
    icon: Server,
    keys: COMMAND_KEYS.connect,
    run: () => openDialog('connect'),
  },
  demo: { label: 'Open the demo', icon: FlaskConical, run: () => void act('desktop.openDemo', {}) },
} satisfies Record<string, Command>;

export const THEME_COMMANDS: Command[] = [
  { label: 'System theme', icon: Monitor, run: () => void act('desktop.setTheme', { theme: 'system' }) },
  { label: 'Light theme', icon: Sun, run: () => void act('desktop.setTheme', { theme: 'light' }) },
  { label: 'Dark theme', icon: Moon, run: () => void act('desktop.setTheme', { theme: 'dark' }) },
];

export const WINDOW_COMMANDS = {
  palette: {
    label: 'Command palette',
    icon: CommandIcon,
    keys: COMMAND_KEYS.palette,
    run: () => openDialog('palette'),
  },
  shortcuts: { label: 'Keyboard shortcuts', icon: Keyboard, keys: '?', run: () => openDialog('shortcuts') },
  filter: {
    label: 'Filter this pane',
    icon: Search,
    keys: '/',
    run: () => document.querySelector<HTMLElement>('main input[type=search]')?.focus(),
  },
  back: { label: 'Back', icon: ArrowLeft, keys: 'Alt+ArrowLeft', run: goBack },
  forward: { label: 'Forward', icon: ArrowRight, keys: 'Alt+ArrowRight', run: goForward },
} satisfies Record<string, Command>;
