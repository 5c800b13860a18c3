import {
  app,
  type BrowserWindow,
  dialog,
  Menu,
  type MenuItemConstructorOptions,
  nativeTheme,
} from 'electron';
import { type DesktopCommand, theme } from '../../shared/desktop-contract.ts';
import { messageOf } from '../../shared/errors.ts';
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
  accelerator?: string,
): MenuItemConstructorOptions {
  return {
    id: command,
    label,
    accelerator,
    click: () => reveal(window, { name: 'desktop.command', payload: { command } }),
  };
}

export function installMenu(window: BrowserWindow, desktop: DesktopHandlers): void {
  const opener = (
    label: string,
    method: 'desktop.openWorkspace' | 'desktop.newWorkspace' | 'desktop.openDemo',
    accelerator?: string,
  ): MenuItemConstructorOptions => ({
    id: method,
    label,
    accelerator,
    click() {
      reveal(window);
      Promise.resolve(desktop[method]({})).catch((error: unknown) =>
        dialog.showMessageBox(window, { type: 'error', message: messageOf(error) }),
      );
    },
  });
  const mac = process.platform === 'darwin';

  const menu = Menu.buildFromTemplate([
    ...(mac ? [{ role: 'appMenu' } as const] : []),
    {
      label: '&File',
      submenu: [
        opener('Open a Workspace File…', 'desktop.openWorkspace', 'CmdOrCtrl+O'),
        opener('New Workspace from Repositories…', 'desktop.newWorkspace', 'CmdOrCtrl+N'),
        commandItem(window, 'Connect to Host…', 'connect', 'CmdOrCtrl+Shift+O'),
        opener('Open the Demo', 'desktop.openDemo'),
        separator,
        commandItem(window, 'Export…', 'export', 'CmdOrCtrl+E'),
        separator,
        { role: 'close', label: 'Close Window' },
        ...(mac ? [] : [{ role: 'quit', accelerator: 'Ctrl+Q' } as const]),
      ],
    },
    { role: 'editMenu' },
    {
      label: '&View',
      submenu: [
        commandItem(window, 'Command Palette…', 'palette', 'CmdOrCtrl+K'),
        separator,
        ...pane.options.map((name, index) => ({
          id: name,
          label: capitalized(name),
          accelerator: `CmdOrCtrl+${index + 1}`,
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
        commandItem(window, 'Repopulate', 'repopulate', 'CmdOrCtrl+Shift+R'),
        commandItem(window, 'Fetch Now', 'fetch', 'CmdOrCtrl+Shift+F'),
        separator,
        commandItem(window, 'Pause…', 'pause', 'CmdOrCtrl+Shift+P'),
        commandItem(window, 'Resume', 'resume', 'CmdOrCtrl+Shift+U'),
      ],
    },
    mac ? { role: 'windowMenu' } : { label: '&Help', submenu: [{ role: 'about' }] },
  ]);

  function tickTheme(): void {
    const item = menu.getMenuItemById(nativeTheme.themeSource);
    if (item !== null) item.checked = true;
  }
  nativeTheme.on('updated', tickTheme);
  tickTheme();
  app.setAboutPanelOptions({ applicationName: app.name, applicationVersion: app.getVersion() });
  Menu.setApplicationMenu(menu);
}
