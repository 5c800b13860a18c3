import { PANE_KEYS } from '../../shared/desktop-contract.ts';
import { pane, type Pane } from '../../shared/place.ts';
import { navigate } from '../store/index.ts';
import type { Command } from './commands.ts';
import { PANES } from './panes.ts';

export const PANE_COMMANDS: (Command & { pane: Pane; keys: string })[] = pane.options.map((name) => ({
  pane: name,
  label: PANES[name].title,
  about: PANES[name].about,
  icon: PANES[name].icon,
  keys: PANE_KEYS[name],
  run: () => navigate({ pane: name }),
}));
