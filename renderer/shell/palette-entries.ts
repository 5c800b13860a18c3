import { CloudDownload, FolderGit2, Grid3x3, Hash, RefreshCw, ScanSearch } from 'lucide-react';
import type { Ledger } from '../../shared/contract/ledger.ts';
import { failedCells, failingMembers } from '../../shared/describe.ts';
import { CHANGE_COMMANDS, findingCommands } from '../changes/commands.ts';
import { repopulate } from '../header/repopulate.ts';
import { fetchNow } from '../status/fetch-now.ts';
import { navigate } from '../store/index.ts';
import { STATE_LOOKS } from '../ui/index.ts';
import {
  CHAIN_COMMANDS,
  THEME_COMMANDS,
  WINDOW_COMMANDS,
  WORKSPACE_COMMANDS,
  type Command,
} from './commands.ts';
import { PANE_COMMANDS } from './pane-commands.ts';

/** Room for every pane. */
const MAX_IN_GROUP = PANE_COMMANDS.length;

function whatNeedsAttention(ledger: Ledger): Command[] {
  const { icon } = STATE_LOOKS.failed;
  return [
    ...failingMembers(ledger).map(({ name }) => ({
      label: `${name} has an error`,
      icon,
      run: () => navigate({ pane: 'status', repo: name }),
    })),
    ...failedCells(ledger).map(({ repo, name }) => ({
      label: `${name} of ${repo} failed`,
      icon,
      run: () => navigate({ pane: 'ledger', repo, name }),
    })),
  ];
}

/** Too many to list unasked. */
function foundByName({ members, cells }: Ledger, query: string): Record<string, Command[]> {
  const jobId = /^(?:job\s*)?#?(\d{1,15})$/i.exec(query.trim())?.[1];
  const lenses = new Set(cells.filter(({ kind }) => kind === 'lens').map(({ name }) => name));
  return {
    Jobs: (jobId === undefined ? [] : [Number(jobId)]).map((id) => ({
      label: `Job #${id}`,
      icon: Hash,
      run: () => navigate({ pane: 'jera', id }),
    })),
    Members: members.map(({ name }) => ({
      label: name,
      icon: FolderGit2,
      run: () => navigate({ pane: 'status', repo: name }),
    })),
    Lenses: [...lenses].map((name) => ({
      label: name,
      icon: ScanSearch,
      run: () => navigate({ pane: 'lenses', name }),
    })),
    Cells: cells.map(({ repo, name }) => ({
      label: `${name} of ${repo}`,
      icon: Grid3x3,
      run: () => navigate({ pane: 'ledger', repo, name }),
    })),
    Findings: findingCommands(members.map(({ name }) => name)),
    'One member': members.flatMap(({ name }) => [
      { label: `Fetch ${name}`, icon: CloudDownload, run: () => void fetchNow(name) },
      { label: `Repopulate ${name}`, icon: RefreshCw, run: () => void repopulate(name) },
    ]),
  };
}

/** By group, the commands whose label holds every word of the query; then those that are about it. */
export function paletteEntries(ledger: Ledger | null, query: string): [string, Command[]][] {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const { shortcuts, back, forward } = WINDOW_COMMANDS;
  const groups: Record<string, Command[]> = {
    ...(ledger && {
      'Needs attention': whatNeedsAttention(ledger),
      'Go to': PANE_COMMANDS,
      Changes: CHANGE_COMMANDS,
      Actions: Object.values(CHAIN_COMMANDS),
    }),
    Workspace: Object.values(WORKSPACE_COMMANDS),
    Window: [...THEME_COMMANDS, shortcuts, back, forward],
    ...(ledger && words.length > 0 && foundByName(ledger, query)),
  };
  const holdsAll = (text: string): boolean => words.every((word) => text.toLowerCase().includes(word));
  const byLabel = Object.entries(groups).map(([group, commands]): [string, Command[]] => [
    group,
    commands.filter(({ label }) => holdsAll(label)).slice(0, MAX_IN_GROUP),
  ]);
  // Last, so that Enter takes what was asked for by name.
  const related = Object.values(groups)
    .flat()
    .filter(({ label, about }) => about !== undefined && !holdsAll(label) && holdsAll(`${label} ${about}`));
  byLabel.push(['Related', related]);
  return byLabel.filter(([, commands]) => commands.length > 0);
}
