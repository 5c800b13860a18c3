import { app, type BrowserWindow, Menu, type MenuItemConstructorOptions, nativeTheme } from 'electron';
import { COMMAND_KEYS, type DesktopCommand, PANE_KEYS, theme } from '../../shared/desktop-contract.ts';
import { pane } from '../../shared/place.ts';
import type { DesktopHandlers } from './handlers.ts';
import { reveal } from './window.ts';

const separator = { type: 'separator' } as const;
const capitalized = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);

/** The page carries a command out, so that its answer shows as it does for a button. */
export function commandItem(
  window: BrowserWindow,
  label: string,
  command: DesktopCommand,
): MenuItemConstructorOptions {
  return {
    id: command,
    label,
    click: () => reveal(window, { name: 'desktop.command', payload: { command } }),
  };
}

export function installMenu(window: BrowserWindow, desktop: DesktopHandlers): void {
  const item = (label: string, command: DesktopCommand): MenuItemConstructorOptions => ({
    ...commandItem(window, label, command),
    accelerator: COMMAND_KEYS[command]?.replace('Mod', 'CmdOrCtrl'),
  });
  const mac = process.platform === 'darwin';

  const menu = Menu.buildFromTemplate([
    ...(mac ? [{ role: 'appMenu' } as const] : []),
    {
      label: '&File',
      submenu: [
        item('Open a Workspace File…', 'open'),
        item('New Workspace from Repositories…', 'create'),
        item('Connect to Host…', 'connect'),
        item('Open the Demo', 'demo'),
        separator,
        item('Export…', 'export'),
        separator,
        { role: 'close', label: 'Close Window' },
        ...(mac ? [] : [{ role: 'quit', accelerator: 'Ctrl+Q' } as const]),
      ],
    },
    { role: 'editMenu' },
    {
      label: '&View',
      submenu: [
        item('Command Palette…', 'palette'),
        separator,
        ...pane.options.map((name) => ({
          id: name,
          label: capitalized(name),
          accelerator: PANE_KEYS[name].replace('Mod', 'CmdOrCtrl'),
          click: () => reveal(window, { name: 'desktop.navigate', payload: { pane: name } }),
        })),
        separator,
        {
          label: 'Theme',
          submenu: theme.options.map((name) => ({
            id: name,
            type: 'radio',
            label: capitalized(name),
            click: () => void desktop['desktop.setTheme']({ theme: name }),
          })),
        },
        { role: 'resetZoom' },
        { role: 'zoomIn' },
        { role: 'zoomOut' },
        { role: 'togglefullscreen' },
        ...(app.isPackaged ? [] : [separator, { role: 'toggleDevTools' } as const]),
      ],
    },
    {
      label: '&Chain',
      submenu: [
        item('Repopulate', 'repopulate'),
        item('Fetch Now', 'fetch'),
        separator,
        item('Pause…', 'pause'),
        item('Resume', 'resume'),
      ],
    },
    mac ? { role: 'windowMenu' } : { label: '&Help', submenu: [{ role: 'about' }] },
  ]);

  function tickTheme(): void {
    const chosen = menu.getMenuItemById(nativeTheme.themeSource);
    if (chosen !== null) chosen.checked = true;
  }
  nativeTheme.on('updated', tickTheme);
  tickTheme();
  app.setAboutPanelOptions({ applicationName: app.name, applicationVersion: app.getVersion() });
  Menu.setApplicationMenu(menu);
}
