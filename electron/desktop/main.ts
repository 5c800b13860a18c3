import { join } from 'node:path';
import { app, nativeTheme } from 'electron';
import { systemClock } from '../../shared/clock.ts';
import { desktopHandlers } from './handlers.ts';
import { answerWindow } from './ipc.ts';
import { installMenu } from './menu.ts';
import { showNotifications } from './notifications.ts';
import { openTarget } from './open-target.ts';
import { openPreferences } from './preferences.ts';
import { confinePages } from './safety.ts';
import { keepSession } from './session.ts';
import { target, type Target, targetOfArguments } from './target.ts';
import { showTray } from './tray.ts';
import { createWindow, firstDrawn, reveal, send } from './window.ts';

const built = join(import.meta.dirname, '..');

function run(asked: Target | null): void {
  const preferences = openPreferences(join(app.getPath('userData'), 'preferences.json'));
  const demoFolder = join(app.getPath('userData'), 'demo');
  nativeTheme.themeSource = preferences.get().theme;

  const window = createWindow(join(built, 'preload', 'preload.cjs'), preferences);
  // Where GL does not load, Chromium's GPU process dies and is started again before the first draw. If git is
  // spawned meanwhile, Chromium can miss that death, and the window then stays blank for good.
  const drawn = firstDrawn(window);
  const session = keepSession(asked ?? preferences.get().lastTarget, {
    clock: systemClock,
    openLink: (next, { attachOnly }) => drawn.then(() => openTarget(next, { attachOnly, demoFolder })),
    onConnected: (lastTarget) => preferences.set({ lastTarget }),
  });
  const handlers = desktopHandlers(window, session, preferences);
  answerWindow(window, handlers, session.request);
  session.subscribe((event) => send(window, event));
  installMenu(window, handlers);
  showTray(window, session);
  showNotifications(window, session);

  app.on('activate', () => reveal(window));
  app.on('second-instance', (_event, _args, _cwd, data) => {
    const next = target.safeParse((data as { asked?: unknown }).asked);
    if (next.success) session.open(next.data);
    reveal(window);
  });

  // Electron's own handlers would die at a second signal, which a launcher that passes on Ctrl+C sends.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => app.quit());
  app.on('before-quit', (event) => {
    event.preventDefault();
    window.hide();
    void session.close().finally(() => app.exit());
  });
}

const asked = targetOfArguments(process.argv.slice(1), process.cwd());
if (app.requestSingleInstanceLock({ asked })) {
  // Windows shows notifications only for the id that the installer registered.
  app.setAppUserModelId('org.nornir.console');
  confinePages(join(built, 'renderer'));
  app.once('ready', () => run(asked));
} else {
  console.error('Nornir Console is already running: showing its window.');
  app.exit();
}
