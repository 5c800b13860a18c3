import { z } from 'zod';
import { events, requests } from './contract.ts';
import { nothing, time } from './contract/define.ts';
import type { Outcome } from './errors.ts';
import { commitId, editor, fileLine, forgeKind, memberLinks } from './links.ts';
import { type Pane, place } from './place.ts';

/** What the window looks at. */
const session = z.object({
  /** `opening` and `failed` have never had a ledger; `disconnected` keeps its last one. */
  state: z.enum(['opening', 'connected', 'disconnected', 'failed']),
  /** `own`: this app hosts the engine. `attached`: another process here does. `remote`: over ssh. */
  engine: z.enum(['own', 'attached', 'remote']),
  demo: z.boolean(),
  workspaceFile: z.string().nullable(),
  host: z.string().nullable(),
  /** Why it failed or was disconnected. */
  error: z.string().nullable(),
  /** Set while the engine is of another version than the window, and names both. */
  warning: z.string().nullable(),
  /** By this machine's clock, as is `reconnectAt`. */
  disconnectedAt: time.nullable(),
  reconnectAt: time.nullable(),
  /** Add it to this machine's clock to get the engine's. */
  clockOffsetMs: z.number(),
  /** Rises with each connection made: whatever was read before must be read again. */
  serial: z.number(),
});
export type Session = z.infer<typeof session>;

export const theme = z.enum(['system', 'light', 'dark']);
export type Theme = z.infer<typeof theme>;

const ofMember = z.object({ repo: z.string() });

export const linkRequests = {
  'desktop.links': { params: ofMember, result: memberLinks },
  /** The editor is every member's, and the kind of forge that of every member on its host. */
  'desktop.setLinks': {
    params: ofMember.extend({
      forge: forgeKind.optional(),
      editor: editor.optional(),
      checkout: z.string().optional(),
    }),
    result: nothing,
  },
  'desktop.openOnForge': {
    params: ofMember.extend({ commit: commitId, at: fileLine.optional() }),
    result: nothing,
  },
  'desktop.openInEditor': { params: ofMember.extend({ at: fileLine }), result: nothing },
};

/** Requests that the main process answers itself. */
export const desktopRequests = {
  ...linkRequests,
  'desktop.session': { params: nothing, result: session },
  /** Asks for a workspace file and opens it. */
  'desktop.openWorkspace': { params: nothing, result: nothing },
  /** Asks for repository folders and for where to save their workspace file, and opens it. */
  'desktop.newWorkspace': { params: nothing, result: nothing },
  'desktop.openDemo': { params: nothing, result: nothing },
  'desktop.connect': {
    params: z.object({
      host: z.string(),
      workspaceFile: z.string().optional(),
      dataDir: z.string().optional(),
    }),
    result: nothing,
  },
  /** Tries a failed or disconnected session again now. */
  'desktop.reconnect': { params: nothing, result: nothing },
  'desktop.chooseFolder': { params: nothing, result: z.object({ path: z.string().nullable() }) },
  /** Asks where to save, on the operator's machine, and writes atomically. `path` is null if they cancel. */
  'desktop.save': {
    params: z.object({ suggestedName: z.string().max(255), content: z.string() }),
    result: z.object({ path: z.string().nullable() }),
  },
  'desktop.copy': { params: z.object({ text: z.string() }), result: nothing },
  /** The page follows through `prefers-color-scheme`. */
  'desktop.setTheme': { params: z.object({ theme }), result: nothing },
};

const desktopCommand = z.enum([
  'repopulate',
  'export',
  'fetch',
  'pause',
  'resume',
  'palette',
  'open',
  'create',
  'connect',
  'demo',
]);
export type DesktopCommand = z.infer<typeof desktopCommand>;

/** For both the page and the native menu. Mod is Command on a Mac and Control elsewhere. */
export const COMMAND_KEYS = {
  repopulate: 'Mod+Shift+R',
  export: 'Mod+E',
  fetch: 'Mod+Shift+F',
  pause: 'Mod+Shift+P',
  resume: 'Mod+Shift+G',
  palette: 'Mod+K',
  open: 'Mod+O',
  create: 'Mod+N',
  connect: 'Mod+Shift+O',
  demo: undefined,
} satisfies Record<DesktopCommand, string | undefined>;

/** A pane keeps its key wherever a new one is put in the navigation. */
export const PANE_KEYS: Record<Pane, string> = {
  ledger: 'Mod+1',
  jera: 'Mod+2',
  status: 'Mod+3',
  lenses: 'Mod+4',
  coderoom: 'Mod+5',
  dependencies: 'Mod+D',
  lag: 'Mod+6',
  snapshots: 'Mod+7',
  alerts: 'Mod+8',
  changes: 'Mod+9',
  binary: 'Mod+B',
};

const desktopEvents = {
  'desktop.session': session,
  /** From a notification, the menu or the tray. */
  'desktop.navigate': place,
  'desktop.command': z.object({ command: desktopCommand }),
};

export const windowRequests = { ...requests, ...desktopRequests };
export const windowEvents = { ...events, ...desktopEvents };

export type WindowMethod = keyof typeof windowRequests;
export type WindowParams<M extends WindowMethod> = z.input<(typeof windowRequests)[M]['params']>;
export type WindowResult<M extends WindowMethod> = z.output<(typeof windowRequests)[M]['result']>;
export type WindowEventName = keyof typeof windowEvents;
export type WindowEvent = {
  [E in WindowEventName]: { name: E; payload: z.output<(typeof windowEvents)[E]> };
}[WindowEventName];

/** All that the preload exposes, as `window.nornir`. */
export interface Bridge {
  request<M extends WindowMethod>(method: M, params: WindowParams<M>): Promise<Outcome<WindowResult<M>>>;
  subscribe(listener: (event: WindowEvent) => void): () => void;
}
