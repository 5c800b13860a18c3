import { type BrowserWindow, Notification } from 'electron';
import { systemClock } from '../../shared/clock.ts';
import { type Notification as Notice, SHOW_LIMIT_MS } from '../../shared/contract/alerts.ts';
import { formatDuration } from '../../shared/time.ts';
import { askDaemon } from './notification-daemon.ts';
import type { SessionKeeper } from './session.ts';
import { reveal } from './window.ts';

/** A notification that is collected loses its click, so the latest ones are held. */
const HELD = 100;

const REMEDY =
  process.platform === 'darwin'
    ? 'macOS shows notifications only of a signed app that is allowed them in System Settings'
    : "Check the desktop's notification service and its settings";

const escapeMarkup = (text: string): string => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');

/** Shows each of the engine's notifications, and tells the engine whether the desktop took it. */
export function showNotifications(window: BrowserWindow, session: SessionKeeper): void {
  const held = new Map<string, { notification: Notification; problem: Promise<string | null> }>();

  async function show({ id, title, body, place }: Notice): Promise<string | null> {
    const daemon = process.platform === 'linux' ? await askDaemon(SHOW_LIMIT_MS / 2) : 'text';
    if (daemon === 'hung') return 'The notification service does not answer';
    if (!Notification.isSupported()) return 'This desktop has no notifications';
    // Delivery is at least once, so one can come twice. Under the same id, a retry may also tell of more alerts.
    const key = JSON.stringify([id, title, body]);
    const earlier = held.get(key);
    if (earlier !== undefined) return earlier.problem;

    const notification = new Notification({ title, body: daemon === 'markup' ? escapeMarkup(body) : body });
    const { promise: problem, resolve } = Promise.withResolvers<string | null>();
    notification.on('click', () => reveal(window, { name: 'desktop.navigate', payload: place }));
    notification.on('show', () => resolve(null));
    notification.on('failed', (_event, error) => {
      held.delete(key);
      resolve(error || 'The desktop refused it');
    });
    held.set(key, { notification, problem });
    for (const oldest of [...held.keys()].slice(0, -HELD)) held.delete(oldest);
    notification.show();
    return problem;
  }

  async function showAndReport(notice: Notice): Promise<void> {
    const silence = Promise.withResolvers<string>();
    const cancel = systemClock.after(SHOW_LIMIT_MS, () =>
      silence.resolve(`The desktop did not confirm it within ${formatDuration(SHOW_LIMIT_MS)}`),
    );
    const problem = await Promise.race([show(notice), silence.promise]).finally(cancel);
    if (problem !== null) window.flashFrame(true);
    await session.request('alerts.shown', {
      id: notice.id,
      problem: problem && `${problem.replace(/\.$/, '')}. ${REMEDY}`,
    });
  }

  // Either request fails only if the line is gone, or the engine is of a release that asks for no report.
  const ignore = (): void => undefined;
  session.subscribe((event) => {
    if (event.name === 'alerts.notify') showAndReport(event.payload).catch(ignore);
    if (event.name === 'desktop.session' && event.payload.state === 'connected')
      session.request('alerts.willReport', {}).catch(ignore);
  });
  window.on('focus', () => window.flashFrame(false));
}
