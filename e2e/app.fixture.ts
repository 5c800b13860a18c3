import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { dirname, join } from 'node:path';
import { _electron, type ElectronApplication, type Page } from '@playwright/test';
import { EVENT_CHANNEL, REQUEST_CHANNEL } from '../electron/desktop/channels.ts';
import { type Program, startProgram } from '../electron/engine/program.fixture.ts';
import type { Bridge, Theme, WindowMethod, WindowParams, WindowResult } from '../shared/desktop-contract.ts';
import { fromOutcome, type Outcome } from '../shared/errors.ts';
import type { Place } from '../shared/place.ts';

const root = join(import.meta.dirname, '..');
/** `npm run test:package` names a packaged app's program here, to be tested in place of the checkout's build. */
const packaged = process.env.NORNIR_TEST_APP;
const TIMEOUT_MS = 90_000;

export interface LaunchOptions {
  /** With neither this nor `host`, the app opens what it opened last, or else the demo. */
  workspaceFile?: string;
  dataDir?: string;
  host?: string;
  userDataDir: string;
  env?: Record<string, string>;
  /** Notifications go to the desktop that `env` names, and not to the stub. */
  realNotifications?: boolean;
}

/** What stands in for the desktop, inside the app's main process. */
interface Stubs {
  /** The next dialogs' answers. With none left, a dialog is cancelled. */
  answers: string[][];
  notifications: Electron.Notification[];
  /** While it is set, notifications fail with it. */
  notificationError?: string;
  requests: string[];
  /** The links that were handed to the desktop. None is followed. */
  opened: string[];
}
declare const stubs: Stubs;
declare const nornir: Bridge;

/** The program and first arguments that run the command line under test. */
export const cliCommand: [string, ...string[]] =
  packaged === undefined
    ? [process.execPath, join(root, 'out', 'main', 'cli.js')]
    : [join(dirname(packaged), 'bin', 'nornir-console')];

export function startCli(args: string[], env: Record<string, string> = {}): Program {
  return startProgram([...cliCommand, ...args], env);
}

export function appArguments({ workspaceFile, dataDir, host, userDataDir }: LaunchOptions): string[] {
  return [
    ...(packaged === undefined ? [root] : []),
    `--user-data-dir=${userDataDir}`,
    ...(workspaceFile === undefined ? [] : ['--workspace', workspaceFile]),
    ...(dataDir === undefined ? [] : ['--data', dataDir]),
    ...(host === undefined ? [] : ['--host', host]),
  ];
}

function installStubs(
  { app, dialog, ipcMain, Notification, shell }: typeof Electron.CrossProcessExports,
  { channel, realNotifications }: { channel: string; realNotifications?: boolean },
): void {
  const stubs: Stubs = { answers: [], notifications: [], requests: [], opened: [] };
  Object.assign(globalThis, { stubs });
  dialog.showOpenDialog = async () => {
    const filePaths = stubs.answers.shift() ?? [];
    return { canceled: filePaths.length === 0, filePaths };
  };
  dialog.showSaveDialog = async () => {
    const [filePath = ''] = stubs.answers.shift() ?? [];
    return { canceled: filePath === '', filePath };
  };
  shell.openExternal = async (link) => void stubs.opened.push(link);
  app.getApplicationNameForProtocol = (link) => (link.startsWith('vscode:') ? 'Code' : '');
  if (!realNotifications) {
    Notification.isSupported = () => true;
    Notification.prototype.show = function () {
      if (stubs.notificationError !== undefined) return void this.emit('failed', {}, stubs.notificationError);
      stubs.notifications.push(this);
      this.emit('show');
    };
  }
  // Electron has no public way to watch `invoke` calls.
  type Handler = (event: unknown, method: string, params: unknown) => unknown;
  const handlers = (ipcMain as unknown as { _invokeHandlers: Map<string, Handler> })._invokeHandlers;
  const answer = handlers.get(channel)!;
  handlers.set(channel, (event, method, params) => {
    stubs.requests.push(method);
    return answer(event, method, params);
  });
}

/** The built app, running on real Electron. */
export class App {
  electron!: ElectronApplication;
  /** A new one after `relaunch`. */
  page!: Page;
  /** What the page threw or logged as an error. */
  readonly errors: string[] = [];
  readonly options: LaunchOptions;
  #process!: ChildProcess;
  readonly #commands: Program[] = [];

  private constructor(options: LaunchOptions) {
    this.options = options;
  }

  static async launch(options: LaunchOptions): Promise<App> {
    const app = new App(options);
    await app.#start(options);
    return app;
  }

  async #start(options: LaunchOptions): Promise<void> {
    this.electron = await _electron.launch({
      executablePath: packaged,
      args: appArguments(options),
      cwd: dirname(options.userDataDir),
      env: { ...(process.env as Record<string, string>), ...options.env },
      // Left to the app's own theme.
      colorScheme: null,
    });
    this.#process = this.electron.process();
    let said = '';
    this.#process.stderr?.on('data', (text) => (said += text));
    try {
      await this.#findPage();
    } catch (cause) {
      // Nobody holds this app yet, so nobody else would end it.
      await this.kill();
      throw new Error(`The page did not load. The app said:\n${said}`, { cause });
    }
  }

  async #findPage(): Promise<void> {
    const context = this.electron.context();
    context.setDefaultTimeout(TIMEOUT_MS);
    context.on('weberror', (error) => this.errors.push(String(error.error().stack)));
    context.on('console', (message) => {
      if (message.type() === 'error') this.errors.push(message.text());
    });
    this.page = await this.electron.firstWindow({ timeout: TIMEOUT_MS });
    await this.inMain(installStubs, {
      channel: REQUEST_CHANNEL,
      realNotifications: this.options.realNotifications,
    });
    // This asks at each animation frame, so a window that is never drawn fails here.
    await this.page.waitForFunction(() => 'nornir' in window && document.readyState === 'complete');
  }

  /**
   * Runs `work` in the main process, on a turn of its own. Use it in place of `electron.evaluate`, which interrupts a
   * busy engine, and then fails if the promise of its result is garbage collected before the engine yields.
   */
  inMain<Result, Arg = undefined>(
    work: (electron: typeof Electron.CrossProcessExports, arg: Arg) => Result | Promise<Result>,
    arg?: Arg,
  ): Promise<Result> {
    return this.electron.evaluate(
      (electron, { source, arg }) => {
        const result = new Promise((resolve) => setImmediate(resolve)).then(() =>
          (0, eval)(`(${source})`)(electron, arg),
        );
        // The inspector holds it only weakly.
        ((globalThis as { results?: unknown[] }).results ??= []).push(result);
        return result;
      },
      { source: String(work), arg: arg as unknown },
    );
  }

  /** Sends a request as the page does, through the preload. */
  async request<M extends WindowMethod>(method: M, params: WindowParams<M>): Promise<WindowResult<M>> {
    const outcome: unknown = await this.page.evaluate(
      (sent) => nornir.request(sent.method, sent.params as never) as Promise<unknown>,
      { method: method as WindowMethod, params: params as unknown },
    );
    return fromOutcome(outcome as Outcome<WindowResult<M>>);
  }

  /** The method of each request that the page has sent, oldest first. */
  requests(): Promise<string[]> {
    return this.inMain(() => stubs.requests);
  }

  /** Goes to a place as the menu or a notification does. Once it resolves, the last place is off the page. */
  async navigate(place: Place): Promise<void> {
    const arrival = await this.page.evaluateHandle(() => ({
      drawn: new Promise((resolve) => {
        // React draws a store's change in a microtask, and so before this timer.
        const stop = nornir.subscribe(
          ({ name }) => name === 'desktop.navigate' && (stop(), setTimeout(resolve)),
        );
      }),
    }));
    await this.inMain(
      ({ BrowserWindow }, { channel, payload }) =>
        BrowserWindow.getAllWindows()[0]!.webContents.send(channel, { name: 'desktop.navigate', payload }),
      { channel: EVENT_CHANNEL, payload: place },
    );
    await arrival.evaluate(({ drawn }) => drawn);
  }

  /** Clicks an item of the native menu. Ids are the panes', the commands' and the themes' names. */
  async clickMenu(id: string): Promise<void> {
    await this.inMain(({ Menu }, id) => void Menu.getApplicationMenu()!.getMenuItemById(id)!.click(), id);
  }

  /** Sets what the next open or save dialog answers. */
  async answerDialog(...paths: string[]): Promise<void> {
    await this.inMain((_, paths) => void stubs.answers.push(paths), paths);
  }

  opened(): Promise<string[]> {
    return this.inMain(() => stubs.opened);
  }

  notifications(): Promise<{ title: string; body: string }[]> {
    return this.inMain(() => stubs.notifications.map(({ title, body }) => ({ title, body })));
  }

  async failNotifications(error: string | undefined): Promise<void> {
    await this.inMain((_, error) => void (stubs.notificationError = error), error);
  }

  async clickNotification(index: number): Promise<void> {
    await this.inMain((_, index) => void stubs.notifications.at(index)!.emit('click'), index);
  }

  /** Gives the page this size. */
  async resize(width: number, height: number): Promise<void> {
    await this.inMain(
      ({ BrowserWindow }, size) => BrowserWindow.getAllWindows()[0]!.setContentSize(size.width, size.height),
      { width, height },
    );
    await this.page.waitForFunction((size) => innerWidth === size.width && innerHeight === size.height, {
      width,
      height,
    });
  }

  async setTheme(theme: Exclude<Theme, 'system'>): Promise<void> {
    await this.request('desktop.setTheme', { theme });
    await this.page.waitForFunction((theme) => matchMedia(`(prefers-color-scheme: ${theme})`).matches, theme);
  }

  /** Starts a verb on the app's workspace and data folder. `close` ends it, if it still runs. */
  startCli(verb: string, ...args: string[]): Program {
    const { workspaceFile, dataDir, env } = this.options;
    const run = startCli([verb, '--workspace', workspaceFile!, '--data', dataDir!, ...args], env);
    this.#commands.push(run);
    return run;
  }

  cli(verb: string, ...args: string[]): Program['ended'] {
    return this.startCli(verb, ...args).ended;
  }

  /** Signals the main process and resolves with its exit status. The default is a crash. */
  async kill(signal: NodeJS.Signals = 'SIGKILL'): Promise<number | null> {
    if (this.#process.exitCode === null && this.#process.signalCode === null) {
      const exited = once(this.#process, 'exit');
      // On Windows the child is a shell, and there are no signals.
      if (process.platform === 'win32') await this.electron.close();
      else this.#process.kill(signal);
      await exited;
    }
    return this.#process.exitCode;
  }

  /** Quits, if the app still runs, and starts it again on the same folders. */
  async relaunch(change: Partial<LaunchOptions> = {}): Promise<void> {
    await this.kill('SIGTERM');
    await this.#start({ ...this.options, ...change });
  }

  async close(): Promise<void> {
    for (const run of this.#commands) run.child.kill();
    await this.kill('SIGTERM');
  }
}
