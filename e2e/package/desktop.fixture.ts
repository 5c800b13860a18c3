import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test as base, expect } from '../console.fixture.ts';

const [WIDTH, HEIGHT] = [1280, 800];
const PANEL_PIXELS = 32;
const WATCHER = 'org.kde.StatusNotifierWatcher';

/** Only the panel's settings start on demand, so that a notification daemon which is ended stays away. */
const BUS = (folder: string) => `<busconfig>
  <type>session</type>
  <listen>unix:dir=${folder}</listen>
  <servicedir>${folder}/services</servicedir>
  <policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
</busconfig>`;

/** A panel in the top left corner, with nothing but a tray. */
const PANEL = `<channel name="xfce4-panel" version="1.0">
  <property name="configver" type="int" value="2"/>
  <property name="panels" type="array">
    <value type="int" value="1"/>
    <property name="panel-1" type="empty">
      <property name="position" type="string" value="p=6;x=0;y=0"/>
      <property name="position-locked" type="bool" value="true"/>
      <property name="size" type="uint" value="${PANEL_PIXELS}"/>
      <property name="plugin-ids" type="array"><value type="int" value="1"/></property>
    </property>
  </property>
  <property name="plugins" type="empty"><property name="plugin-1" type="string" value="systray"/></property>
</channel>`;

/** It acts on a click, as GNOME's and KDE's daemons do. */
const DUNST = (markup: string) => `[global]
markup = ${markup}
mouse_left_click = do_action, close_current
[urgency_normal]
timeout = 0
`;

/** A desktop of the test's own: an X server and a session bus, with Xfce's panel and Dunst on request. */
export class Desktop {
  readonly env: Record<string, string>;
  readonly #folder: string;
  readonly #programs: ChildProcess[] = [];

  constructor(folder: string) {
    this.#folder = folder;
    this.env = { XDG_CONFIG_HOME: folder, XDG_CACHE_HOME: folder, WAYLAND_DISPLAY: '', NO_AT_BRIDGE: '1' };
  }

  #write(path: string, text: string): string {
    const file = join(this.#folder, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
    return file;
  }

  #start(program: string, ...args: string[]) {
    const env = { ...process.env, ...this.env };
    const child = spawn(program, args, { env, stdio: ['ignore', 'pipe', 'ignore'] });
    this.#programs.push(child);
    return child;
  }

  run(program: string, ...args: string[]): string {
    return execFileSync(program, args, {
      env: { ...process.env, ...this.env },
      encoding: 'utf8',
      stdio: 'pipe',
    });
  }

  async open(): Promise<void> {
    const firstLine = async (child: ChildProcess) => String(await once(child.stdout!, 'data')).trim();
    const service = 'org.xfce.Xfconf.service';
    cpSync(`/usr/share/dbus-1/services/${service}`, join(this.#folder, 'services', service));
    const screen = ['-screen', '0', `${WIDTH}x${HEIGHT}x24`, '-fbdir', this.#folder, '-noreset'];
    this.env.DISPLAY = `:${await firstLine(this.#start('Xvfb', '-displayfd', '1', ...screen))}`;
    const config = `--config-file=${this.#write('bus.xml', BUS(this.#folder))}`;
    this.env.DBUS_SESSION_BUS_ADDRESS = await firstLine(
      this.#start('dbus-daemon', config, '--print-address'),
    );
  }

  #call(name: string, path: string, method: string, ...args: string[]): string {
    return this.run('dbus-send', '--session', '--print-reply', `--dest=${name}`, path, method, ...args);
  }

  async #untilOwned(name: string): Promise<void> {
    await expect
      .poll(() => this.#call('org.freedesktop.DBus', '/', 'org.freedesktop.DBus.ListNames'))
      .toContain(`"${name}"`);
  }

  async startPanel(): Promise<void> {
    this.#write('xfce4/xfconf/xfce-perchannel-xml/xfce4-panel.xml', PANEL);
    this.#start('xfce4-panel', '--disable-wm-check', '--sm-client-disable');
    await this.#untilOwned(WATCHER);
  }

  /** `received` is what Dunst prints of each notification. */
  async startDunst(markup: 'full' | 'no') {
    const dunst = this.#start('dunst', '-print', '-config', this.#write('dunstrc', DUNST(markup)));
    let printed = '';
    dunst.stdout.setEncoding('utf8').on('data', (text) => (printed += text));
    await this.#untilOwned('org.freedesktop.Notifications');
    return { received: () => printed, hang: () => dunst.kill('SIGSTOP'), stop: () => stop(dunst) };
  }

  /** The ids of the X windows on the screen whose class matches this pattern, in any case. */
  windowsOf(windowClass: string): string[] {
    try {
      return this.run('xdotool', 'search', '--onlyvisible', '--class', `^(${windowClass})$`)
        .trim()
        .split('\n');
    } catch {
      return [];
    }
  }

  /** The colours, as `#rrggbb`, that the screen shows where the tray's first icon is. */
  trayColours(): string[] {
    // The file ends with the screen's rows, at four bytes a pixel.
    const pixels = readFileSync(join(this.#folder, 'Xvfb_screen0')).subarray(-4 * WIDTH * HEIGHT);
    const colours = Array.from({ length: PANEL_PIXELS ** 2 }, (_, at) =>
      pixels.readUIntLE(4 * (Math.floor(at / PANEL_PIXELS) * WIDTH + (at % PANEL_PIXELS)), 3),
    );
    return [...new Set(colours)].map((colour) => `#${colour.toString(16).padStart(6, '0')}`);
  }

  /** The layout of the first icon's menu, as the panel gets it. */
  trayMenu(): string {
    const get = (name: string, path: string, face: string, property: string) =>
      /"(.*)"/.exec(
        this.#call(name, path, 'org.freedesktop.DBus.Properties.Get', `string:${face}`, `string:${property}`),
      )![1]!;
    const item = get(WATCHER, '/StatusNotifierWatcher', WATCHER, 'RegisteredStatusNotifierItems');
    const [name, path] = [item.slice(0, item.indexOf('/')), item.slice(item.indexOf('/'))];
    const menu = get(name, path, 'org.kde.StatusNotifierItem', 'Menu');
    return this.#call(
      name,
      menu,
      'com.canonical.dbusmenu.GetLayout',
      'int32:0',
      'int32:-1',
      'array:string:label',
    );
  }

  clickTray(button: 'left' | 'right'): void {
    const middle = String(PANEL_PIXELS / 2);
    this.run('xdotool', 'mousemove', middle, middle, 'click', button === 'left' ? '1' : '3');
  }

  async close(): Promise<void> {
    for (const program of this.#programs.toReversed()) await stop(program);
  }
}

async function stop(program: ChildProcess): Promise<void> {
  // A stopped program takes the signal once it runs again.
  if (program.kill() && program.kill('SIGCONT')) await once(program, 'exit');
}

export const test = base.extend<{ desktop: Desktop }>({
  async desktop({ folder }, use) {
    const desktop = new Desktop(join(folder, 'desktop'));
    try {
      await desktop.open();
      await use(desktop);
    } finally {
      await desktop.close();
    }
  },
});
