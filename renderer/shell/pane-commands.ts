import { pane, type Pane } from '../../shared/place.ts';
import { navigate } from '../store/index.ts';
import type { Command } from './commands.ts';
import { PANES } from './panes.ts';

export const PANE_COMMANDS: (Command & { pane: Pane; keys: string })[] = pane.options.map((name, index) => ({
  pane: name,
  label: PANES[name].title,
  icon: PANES[name].icon,
  keys: `Mod+${index + 1}`,
  run: () => navigate({ pane: name }),
}));
