import { app, type BrowserWindow, Menu, type NativeImage, nativeImage, Tray } from 'electron';
import { systemClock } from '../../shared/clock.ts';
import current from './icons/tray-current.png?inline';
import stale from './icons/tray-stale.png?inline';
import trouble from './icons/tray-trouble.png?inline';
import unknown from './icons/tray-unknown.png?inline';
import working from './icons/tray-working.png?inline';
import { commandItem } from './menu.ts';
import type { SessionKeeper } from './session.ts';
import { type TrayStatus, watchTrayStatus } from './tray-status.ts';
import { reveal } from './window.ts';

const ICONS: Record<TrayStatus['icon'], string> = { current, working, stale, trouble, unknown };

function iconOf(name: TrayStatus['icon']): NativeImage {
  const icon = nativeImage.createEmpty();
  icon.addRepresentation({ dataURL: ICONS[name], scaleFactor: 2 });
  return icon;
}

export function showTray(window: BrowserWindow, session: SessionKeeper): void {
  const tray = new Tray(iconOf('unknown'));
  tray.on('click', () => reveal(window));
  watchTrayStatus(session, systemClock, ({ icon, lines }) => {
    tray.setImage(iconOf(icon));
    tray.setToolTip(lines.join('\n'));
    tray.setContextMenu(
      Menu.buildFromTemplate([
        ...lines.map((label) => ({ label, enabled: false })),
        { type: 'separator' },
        { label: `Open ${app.name}`, click: () => reveal(window) },
        commandItem(window, 'Repopulate', 'repopulate'),
        commandItem(window, 'Export…', 'export'),
        { type: 'separator' },
        // The quit role brings an accelerator, of which GTK complains in a tray's menu.
        { label: 'Quit', click: () => app.quit() },
      ]),
    );
  });
}
