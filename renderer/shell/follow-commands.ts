import { useOpenDialog, closeDialog } from '../store/dialog.ts';
import { navigate, onEvent } from '../store/index.ts';
import { goBack, goForward } from '../store/place.ts';
import { CHAIN_COMMANDS, WINDOW_COMMANDS, WORKSPACE_COMMANDS, type Command } from './commands.ts';
import { matchesKeys } from './keys.ts';
import { PANE_COMMANDS } from './pane-commands.ts';

const MOUSE_BACK = 3;
const MOUSE_FORWARD = 4;

const NAMED = { ...CHAIN_COMMANDS, ...WORKSPACE_COMMANDS, ...WINDOW_COMMANDS };
const ALL: Command[] = [...Object.values(NAMED), ...PANE_COMMANDS];

/** Where the down arrow would do nothing, it saves a long way by Tab. */
function enterGrid(event: KeyboardEvent): void {
  const outside = 'body, header *, nav[aria-label=Panes] *, main input[type=search]';
  if (event.key !== 'ArrowDown' || event.defaultPrevented || !(event.target as Element).matches(outside))
    return;
  event.preventDefault();
  document.querySelector<HTMLElement>('main [role=grid]')?.focus();
}

function onKeyDown(event: KeyboardEvent): void {
  const command = ALL.find(({ keys }) => keys !== undefined && matchesKeys(event, keys));
  if (command === undefined || event.defaultPrevented) return;
  const typing = event.target instanceof Element && event.target.matches('input, textarea, select');
  if (typing && !command.keys?.startsWith('Mod')) return;
  // Also keeps the native menu from acting on the same press.
  event.preventDefault();
  if (event.repeat) return;
  if (command === NAMED.palette && useOpenDialog.getState() === 'palette') closeDialog();
  else if (document.querySelector('[role=dialog]') === null) command.run();
}

/** Runs commands from the keyboard, the mouse's side buttons, the native menu, the tray and notifications. */
export function followCommands(): void {
  window.addEventListener('keydown', onKeyDown);
  window.addEventListener('keydown', enterGrid);
  window.addEventListener('mouseup', ({ button }) => {
    if (button === MOUSE_BACK) goBack();
    if (button === MOUSE_FORWARD) goForward();
  });
  onEvent('desktop.navigate', (place) => navigate(place));
  onEvent('desktop.command', ({ command }) => NAMED[command].run());
}
