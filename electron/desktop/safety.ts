import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { app, protocol, session } from 'electron';

const SCHEME = 'nornir';
export const PAGE_ORIGIN = `${SCHEME}://console`;

const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self' data:",
  "font-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

const CONTENT_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.woff2': 'font/woff2',
};

/** The URL parser has resolved every `..`, and nothing is decoded after it, so a path cannot leave `pageFolder`. */
async function servePage(pageFolder: string, { host, pathname }: URL): Promise<Response> {
  const type = CONTENT_TYPES[extname(pathname)];
  const served = `${SCHEME}://${host}` === PAGE_ORIGIN && type !== undefined;
  const body = served ? await readFile(join(pageFolder, pathname)).catch(() => null) : null;
  if (body === null || type === undefined) return new Response(null, { status: 404 });
  return new Response(body, {
    headers: {
      'content-type': type,
      'content-security-policy': CONTENT_SECURITY_POLICY,
      'x-content-type-options': 'nosniff',
    },
  });
}

/** Serves the page from `pageFolder` and denies it everything else. Call it before the app is ready. */
export function confinePages(pageFolder: string): void {
  protocol.registerSchemesAsPrivileged([{ scheme: SCHEME, privileges: { standard: true, secure: true } }]);
  app.on('web-contents-created', (_event, contents) => {
    contents.on('will-frame-navigate', (event) => event.preventDefault());
    contents.on('will-attach-webview', (event) => event.preventDefault());
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
  });
  app.once('ready', () => {
    protocol.handle(SCHEME, (request) => servePage(pageFolder, new URL(request.url)));
    const pages = session.defaultSession;
    pages.setPermissionRequestHandler((_contents, _permission, answer) => answer(false));
    pages.setPermissionCheckHandler(() => false);
    pages.on('will-download', (event) => event.preventDefault());
    // Chromium would download a dictionary.
    pages.setSpellCheckerLanguages([]);
    pages.setSpellCheckerEnabled(false);
  });
}
