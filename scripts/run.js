// Every npm script starts here, and sets up what it needs first. This file, the bin and setup/ have no
// dependencies and run on Node 20.
import { dirname, join } from 'node:path';
import { builderArguments, findElectron } from './setup/electron.js';
import { findNode } from './setup/node.js';
import { binOf, ensurePackages } from './setup/packages.js';
import { addToPath, demand, fail, isRoot, root, run, say } from './setup/programs.js';
import {
  ensureCompilers,
  ensureDesktop,
  ensureGit,
  ensureGo,
  ensureOpenssl,
  ensurePanel,
  ensurePromtool,
  ensureSsh,
  findDebianTools,
  findReftableGit,
  hasDisplay,
} from './setup/system.js';

const hostPath = process.env.PATH;
const node = findNode();
addToPath(dirname(node));
ensurePackages(node);

/** npm runs scripts in the package's folder, but paths in arguments are meant from the user's. */
const asTyped = { cwd: process.env.INIT_CWD };

const tool = (name, args, command) => run(node, [binOf(name, command), ...args], { cwd: root });

function build() {
  say('Building.');
  demand(node, [binOf('electron-vite'), 'build'], 'The build failed.', { cwd: root });
}

function setUpElectron() {
  const electron = findElectron(node);
  ensureDesktop(electron.program);
  return electron;
}

function onDisplay(args, options) {
  if (hasDisplay) return run(node, args, options);
  return run('xvfb-run', ['-a', '-s', '-screen 0 1600x1000x24', node, ...args], options);
}

const playwright = () => [binOf('@playwright/test', 'playwright'), 'test'];

const tasks = {
  start(args) {
    ensureGit();
    build();
    if (hasDisplay)
      return run(setUpElectron().program, [root, ...(isRoot ? ['--no-sandbox'] : []), ...args], asTyped);
    const has = (flag) => args.some((arg) => arg.startsWith(flag));
    if (has('--host')) fail('There is no display for a window. Try `nornir-console status --host HOST`.');
    const verb = has('--workspace') ? 'serve' : 'demo';
    say(
      `There is no display for a window, so this runs \`nornir-console ${verb}\` in the terminal. Ctrl+C ends it.`,
    );
    return run(
      node,
      [join(root, 'scripts', 'nornir-console.js'), verb, ...args.filter((arg) => arg !== '--demo')],
      asTyped,
    );
  },
  async test() {
    await tasks['test:unit']([]);
    await tasks['test:e2e']([]);
  },
  'test:unit'(args) {
    ensureGit();
    ensureSsh();
    ensureOpenssl();
    ensurePromtool();
    ensureCompilers();
    findReftableGit();
    return tool('vitest', ['run', ...args]);
  },
  'test:e2e'(args) {
    ensureGit();
    ensureSsh();
    setUpElectron();
    build();
    return onDisplay([...playwright(), ...args], { cwd: root });
  },
  async 'test:package'(args) {
    ensureGit();
    ensureSsh();
    ensurePanel();
    await tasks.package([]);
    const env = { ...process.env, NORNIR_TEST_HOST_PATH: hostPath };
    await onDisplay([...playwright(), '--config', 'e2e/package/playwright.config.ts', ...args], {
      cwd: root,
      env,
    });
  },
  build,
  async package(args) {
    // The .deb's Depends are read from the libraries that are installed.
    const electron = setUpElectron();
    build();
    await tool('electron-builder', ['--publish', 'never', ...builderArguments(electron), ...args]);
    // Arguments choose electron-builder's own targets instead.
    if (process.platform !== 'linux' || args.length > 0) return;
    await run(node, [join(root, 'scripts', 'package-linux.ts'), ...(findDebianTools() ? [] : ['--no-deb'])]);
  },
  lint: (args) => tool('eslint', ['.', ...args]),
  format: () => tool('prettier', ['--write', '--log-level', 'warn', '.']),
  'format:check': () => tool('prettier', ['--check', '.']),
  typecheck: () => tool('typescript', ['-p', '.'], 'tsc'),
  bench(args) {
    setUpElectron();
    build();
    return onDisplay([join(root, 'bench', 'main.ts'), ...args], asTyped);
  },
  'check-lenses': (args) => run(node, [join(root, 'scripts', 'check-lenses', 'main.ts'), ...args], asTyped),
  'check-binaries'(args) {
    ensureCompilers();
    ensureGo();
    return run(node, [join(root, 'scripts', 'check-binaries', 'main.ts'), ...args], asTyped);
  },
  'compare-check': (args) => run(node, [join(root, 'scripts', 'compare-check.ts'), ...args], asTyped),
  fuzz(args) {
    ensureCompilers();
    // A reader that needs more than this heap for a few kilobytes fails the run.
    return run(node, ['--max-old-space-size=256', join(root, 'scripts', 'fuzz.ts'), ...args], asTyped);
  },
  replay: (args) => run(node, [join(root, 'scripts', 'replay.ts'), ...args], asTyped),
  screenshot(args) {
    setUpElectron();
    build();
    return onDisplay([join(root, 'scripts', 'screenshot.ts'), ...args], asTyped);
  },
};

const [name, ...args] = process.argv.slice(2);
if (!Object.hasOwn(tasks, name)) fail(`Name one of these tasks: ${Object.keys(tasks).join(', ')}.`);
await tasks[name](args);
