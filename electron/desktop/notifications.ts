import { type BrowserWindow, Notification } from 'electron';
import type { SessionKeeper } from './session.ts';
import { reveal } from './window.ts';

/** A notification that is collected loses its click, so the latest ones are held. */
const HELD = 100;

/** Linux notification servers read a body as markup. */
function asText(body: string): string {
  return process.platform === 'linux' ? body.replaceAll('&', '&amp;').replaceAll('<', '&lt;') : body;
}

export function showNotifications(window: BrowserWindow, session: SessionKeeper): void {
  const held = new Map<string, Notification>();
  session.subscribe((event) => {
    // Delivery is at least once, so an id can come twice.
    if (event.name !== 'alerts.notify' || held.has(event.payload.id)) return;
    const { id, title, body, place } = event.payload;
    const notification = new Notification({ title, body: asText(body) });
    notification.on('click', () => reveal(window, { name: 'desktop.navigate', payload: place }));
    notification.show();
    held.set(id, notification);
    for (const oldest of [...held.keys()].slice(0, -HELD)) held.delete(oldest);
  });
}
